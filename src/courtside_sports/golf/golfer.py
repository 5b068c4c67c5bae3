"""A right-handed golfer's club and body. Places are from the ball, with x towards the target."""

import math

import numpy as np

from courtside_core.pose import Floats, Pose
from courtside_core.vectors import (
    FORWARD,
    UP,
    add,
    add_scaled,
    clamp,
    from_rotation_vector,
    lerp,
    limited,
    norm,
    scale,
    sub,
    unit,
)
from courtside_sports.figure import bend
from courtside_sports.golf.clubs import GRIP, LENGTH_M

_HANDS, _CHEST = (0.0, 0.66, 0.751), (0.0, 0.74, 1.31)  # at the address
_ARMS = sub(_HANDS, _CHEST)
_SHAFT = unit(scale(_HANDS, -1.0))
_COCK = 0.75  # the wrists turn by this much of what the arms do
HEAD_M_PER_RAD = norm(_ARMS) + LENGTH_M * (1 + _COCK)
WIDEST_ARC_RAD = 2.3
AT_ADDRESS = Pose.from_axes((0.0, 0.0, 0.0), FORWARD, _SHAFT)
_FOREARM_M, _SHIN_M = 0.29, 0.44


def club_at(arc_rad: float, path_rad: float = 0.0, face_rad: float = 0.0) -> Pose:
    """The arms have swung that far past the ball; less than 0 is the backswing."""
    wrists_rad = (1 + _COCK) * arc_rad
    plane = unit(add_scaled(unit(_ARMS), _SHAFT, 0.9 * min(abs(arc_rad), 1.0)))
    arms = add_scaled(scale(plane, math.cos(arc_rad)), FORWARD, math.sin(arc_rad))
    shaft = add_scaled(scale(_SHAFT, math.cos(wrists_rad)), FORWARD, math.sin(wrists_rad))
    face = add_scaled(scale(FORWARD, math.cos(wrists_rad)), _SHAFT, -math.sin(wrists_rad))
    head = add_scaled(add_scaled(_CHEST, arms, norm(_ARMS)), shaft, LENGTH_M)
    twist = from_rotation_vector((0.0, 0.0, (face_rad - path_rad) / _SHAFT[2]))
    swung = Pose.from_axes(head, face, shaft) @ Pose(orientation=twist)
    return Pose(orientation=from_rotation_vector((0.0, 0.0, path_rad))) @ swung


def joints_holding(club: Pose) -> tuple[Floats, Pose]:
    """A skeleton that has turned after its hands, and its head."""
    hands = add(_CHEST, limited(sub(club.apply(GRIP), _CHEST), 0.62))
    turn = clamp(math.atan2(hands[0], _CHEST[2] - hands[2]) / WIDEST_ARC_RAD, -1.0, 1.0)
    finish = max(turn, 0.0) ** 2
    pelvis = 0.14 * finish + 0.03 * turn, 1.04 - 0.06 * finish, 0.91
    neck = lerp(add(_CHEST, (0.0, 0.0, 0.01)), add(pelvis, (-0.04, -0.1, 0.49)), finish)
    spine, head = (
        unit(sub(neck, pelvis)),
        add(neck, (0.0, -0.13 * (1 - finish), 0.17 + 0.04 * finish)),
    )
    joints = [head, neck, lerp(neck, pelvis, 0.5)]
    for side in (1, -1):
        shoulders = Pose(neck, from_rotation_vector(scale(spine, 1.5 * turn)))
        hips = Pose(pelvis, from_rotation_vector(scale(UP, 0.5 * turn + 0.9 * finish)))
        shoulder, hip = shoulders.apply((0.18 * side, 0.0, -0.01)), hips.apply((0.09 * side, 0, 0))
        ankle = 0.22 * side, 0.98, 0.08 + 0.08 * finish * (side < 0)
        hand = add(hands, club.turn((0.0, 0.0, -0.04 * side)))
        elbow = bend(shoulder, hand, _FOREARM_M, (0.4 * side, 0.5, -1.0))
        joints += [
            shoulder,
            elbow,
            hand,
            hip,
            bend(hip, ankle, _SHIN_M, hips.turn((0, -1, 0))),
            ankle,
        ]
    looking = lerp((0.0, -0.75, -0.65), (1.0, -0.2, 0.1), finish)
    return np.array(joints), Pose.from_axes(head, looking, UP)
