"""The referee in the chair, who follows the ball with its head and tosses it for the server."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from courtside_core.body.skeleton import FEET, HIPS, KNEES
from courtside_core.names import PLAYERS, frame_of, opponent_of
from courtside_core.pose import Pose
from courtside_core.scene import Item
from courtside_core.state import MatchState, Snapshot
from courtside_core.vectors import FORWARD, UP, Vec3, add, clamp, sub, unit
from courtside_sports.avatar import LOOKS, avatar
from courtside_sports.figure import joints_of
from courtside_sports.tennis.stadium import CHAIR, SEAT_M

_EYES: Vec3 = (0.15, 0.0, SEAT_M + 0.83)
_SEEN_FROM_M = 9.0


def gaze(world: Snapshot, match: MatchState) -> Vec3:
    """At the ball in play; before a point at the receiver, and then at the server."""
    if world.balls and match.phase == "rally":
        return world.balls[0].position
    player = match.turn if match.phase == "serve" else opponent_of(match.turn or PLAYERS[0])
    head = world.bodies.get(frame_of(player, "head"))
    return head.position if head else (0.0, 0.0, 1.0)


def umpire(world: Snapshot, match: MatchState) -> Item:
    x, y, z = unit(sub(CHAIR.inverse().apply(gaze(world, match)), _EYES))
    looking = round(max(x, 0.1), 2), round(y, 2), round(clamp(z, -0.7, 0.7), 2)
    return _posed(looking, is_tossing=match.phase == "rally" and not match.streak)


@lru_cache(maxsize=2)
def _posed(looking: Vec3, *, is_tossing: bool) -> Item:
    lap = 0.3, 0.16, SEAT_M + 0.22
    right_hand = (0.35, -0.3, _EYES[2] + 0.15) if is_tossing else add(lap, (0.0, -0.32, 0.0))
    joints = joints_of(Pose.from_axes(_EYES, FORWARD, UP), right_hand, lap)
    joints[list(KNEES)] = joints[list(HIPS)] + np.array([0.43, 0.0, -0.02])
    joints[list(FEET)] = joints[list(KNEES)] * (1, 1, 0) + (0.02, 0.0, 0.09)
    head = Pose.from_axes(_EYES, looking, UP)
    return replace(avatar("umpire", joints, LOOKS[0], _SEEN_FROM_M, head), pose=CHAIR)
