"""Everyone whose body is acted, for a camera that films a whole room."""

from functools import partial
from typing import Any

import numpy as np

from courtside_core.body.skeleton import HEAD, NECK
from courtside_core.names import PLAYERS
from courtside_core.pose import Floats, Pose
from courtside_core.vectors import LEFT, add, cross, sub
from courtside_ros import messages, topics
from courtside_ros.node import Node
from courtside_sports.figure import capsules


class Crowd:
    def __init__(self, node: Node) -> None:
        self._game = node.game
        self._joints: dict[int, Floats] = {}
        for player in PLAYERS:
            node.subscribe(topics.ACTED_SKELETON.of(player), partial(self._on_skeleton, player))

    def capsules(self) -> Floats:
        """In the arena."""
        people = [
            in_arena(joints, player, self._game.arena_from_station(player))
            for player, joints in self._joints.items()
        ]
        return np.vstack([np.empty((0, 10)), *people])

    def _on_skeleton(self, player: int, message: Any) -> None:
        self._joints[player] = messages.from_skeleton(message).joints


def in_arena(joints: Floats, player: int, arena_from_station: Pose) -> Floats:
    """A skeleton's capsules."""
    neck, crown = (tuple(joints[joint].tolist()) for joint in (NECK, HEAD))
    upwards = sub(crown, neck)
    head = Pose.from_axes(add(crown, (0.075, 0.0, 0.0)), cross(LEFT, upwards), upwards)
    parts, matrix = capsules(head, joints, player), arena_from_station.matrix()
    for end in (slice(0, 3), slice(3, 6)):
        parts[:, end] = parts[:, end] @ matrix[:3, :3].T + matrix[:3, 3]
    return parts
