"""A whole body, guessed from a head and a hand."""

import math

import numpy as np

from courtside_core.body.skeleton import ELBOWS, FEET, HANDS, HIPS, KNEES, NECK, SHOULDERS
from courtside_core.pose import Floats, Pose
from courtside_core.scene import Colour
from courtside_core.state import Posture
from courtside_core.vectors import (
    LEFT,
    UP,
    Vec3,
    across,
    add,
    add_scaled,
    clamp,
    lerp,
    norm,
    sub,
    unit,
)
from courtside_sports.avatar import HAIR, LOOKS, WHITE

_GLASSES, _LIPS = (0.05, 0.05, 0.07), (0.6, 0.3, 0.27)
GRIP = (0.0, 0.0, -0.13)  # the wrist, in the racquet's frame

_Capsule = tuple[Vec3, Vec3, float, Colour]


def joints_of(head: Pose, right_hand: Vec3 | None, left_hand: Vec3 | None = None) -> Floats:
    """A skeleton's joints, for someone who stands on z = 0 and faces +x."""
    neck = head.apply((-0.1, 0.0, -0.23))
    right_hand = right_hand or add(neck, (0.1, -0.28, -0.52))
    hips = (neck[0] - 0.16, neck[1] - 0.25 * (right_hand[1] - neck[1]), neck[2] - 0.5)
    twist = clamp(1.2 * (right_hand[0] - neck[0] - 0.25), -0.6, 0.6)
    leftwards = (-math.sin(twist), math.cos(twist), 0.0)
    left_hand = left_hand or add(lerp(neck, hips, 0.62), (0.33 - 0.15 * twist, 0.3, 0.0))
    joints = [head.apply((-0.075, 0.0, -0.005)), neck, lerp(neck, hips, 0.5)]
    for side, hand in ((1, left_hand), (-1, right_hand)):
        shoulder = add_scaled(add_scaled(neck, leftwards, 0.18 * side), UP, -0.02)
        hip = add(hips, (0.0, 0.085 * side, 0.0))
        ankle = (hip[0] + 0.03, hip[1] + 0.18 * side, 0.09)
        elbow = bend(shoulder, hand, 0.29, (-0.4, 0.6 * side, -1.0))
        joints += [
            shoulder,
            elbow,
            hand,
            hip,
            bend(hip, ankle, 0.43, (1.0, 0.3 * side, 0.0)),
            ankle,
        ]
    return np.array(joints)


def joints_playing(posture: Posture, grip: Vec3 = GRIP) -> Floats:
    """Those that the posture has, and a guess at the rest."""
    guess = joints_of(posture.head, posture.racquet.apply(grip))
    joints = guess if posture.joints is None else posture.joints
    return np.where(np.isnan(joints), guess, joints)


def bend(root: Vec3, tip: Vec3, bone_m: float, towards: Vec3) -> Vec3:
    """The elbow or knee between two bones of one length."""
    span = sub(tip, root)
    bulge_m = math.sqrt(max(0.0, bone_m**2 - norm(span) ** 2 / 4))
    return add_scaled(lerp(root, tip, 0.5), unit(across(towards, unit(span))), bulge_m)


def capsules(head: Pose, joints: Floats, player: int) -> Floats:
    """For a simulated camera to see: rows of both ends, the radius and the colour."""
    shirt, shorts, skin = LOOKS[player][:3]
    at, on_head = [tuple(row) for row in joints.tolist()], head.apply
    parts: list[_Capsule] = [
        (on_head((-0.075, 0, 0.015)), on_head((-0.06, 0, -0.045)), 0.08, skin),
        (on_head((-0.1, 0, 0.005)), on_head((-0.08, 0, 0.045)), 0.086, HAIR),
        (on_head((-0.005, 0.05, 0)), on_head((-0.005, -0.05, 0)), 0.021, _GLASSES),
        (on_head((0.008, 0, -0.02)), on_head((0.018, 0, -0.04)), 0.013, skin),
        (on_head((0.008, 0.018, -0.074)), on_head((0.008, -0.018, -0.074)), 0.008, _LIPS),
        (on_head((-0.09, 0, -0.08)), at[NECK], 0.048, skin),
    ]
    pelvis = add_scaled(lerp(at[HIPS[0]], at[HIPS[1]], 0.5), UP, 0.04)
    for share in np.linspace(-1, 1, 5).tolist():
        top = add_scaled(lerp(at[SHOULDERS[1]], at[SHOULDERS[0]], 0.5 + share / 4), UP, -0.05)
        parts.append((top, add_scaled(pelvis, LEFT, 0.055 * share), 0.108, shirt))
    for side, sign in enumerate((1, -1)):
        shoulder, elbow, hand, hip, knee, ankle = (
            at[pair[side]] for pair in (SHOULDERS, ELBOWS, HANDS, HIPS, KNEES, FEET)
        )
        parts += [
            (at[NECK], shoulder, 0.055, shirt),
            (shoulder, lerp(shoulder, elbow, 0.45), 0.056, shirt),
            (shoulder, elbow, 0.044, skin),
            (elbow, hand, 0.035, skin),
            (hand, lerp(hand, elbow, 0.1), 0.043, skin),
            (hip, lerp(hip, knee, 0.55), 0.094, shorts),
            (hip, knee, 0.068, skin),
            (knee, ankle, 0.05, skin),
            (add(ankle, (-0.02, 0, -0.01)), add(ankle, (0.14, 0.03 * sign, -0.03)), 0.055, WHITE),
        ]
    return np.array([(*start, *end, radius, *colour) for start, end, radius, colour in parts])
