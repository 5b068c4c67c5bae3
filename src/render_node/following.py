"""Follows frames on TF for the picture: one that is lost stays put, and then blends back."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from courtside_core.clock import MS
from courtside_core.frames import FrameTree
from courtside_core.names import frame_of
from courtside_core.pose import Pose
from courtside_core.vectors import lerp, turn_between, turned

_LOST_NS = 200 * MS  # physics' longest gap, and the time by which a frame is drawn ahead
_BLEND_NS = 50 * MS
GONE_NS = 1000 * MS  # after which a silent frame is not drawn, unless it is a racquet


class Sighting(NamedTuple):
    pose: Pose
    lost_for_ns: int
    """0 while it is tracked."""


class Follower:
    def __init__(self, lateness_ns: int) -> None:
        self._patience_ns = _LOST_NS + lateness_ns
        self._lost: dict[str, tuple[int, Pose]] = {}  # when last drawn as lost, and where

    def sight(self, frames: FrameTree, frame: str, now_ns: int, seen_ns: int) -> Sighting | None:
        pose = frames.pose(frame, seen_ns)
        if pose is None:
            return None
        silent_ns = now_ns - (frames.known_until_ns(frame) or 0)
        if silent_ns > self._patience_ns:
            self._lost[frame] = now_ns, pose
            return Sighting(pose, silent_ns)
        if frame in self._lost:
            lost_ns, was = self._lost[frame]
            share = math.exp(-abs(now_ns - lost_ns) / _BLEND_NS)
            if share < 0.01:
                del self._lost[frame]
            turn = turn_between(pose.orientation, was.orientation)
            pose = Pose(
                lerp(pose.position, was.position, share), turned(pose.orientation, turn, share)
            )
        return Sighting(pose, 0)


class Sightings(dict[str, Sighting | None]):
    """Each frame is looked up once for a picture.

    A body named `playerN/station` stands in for that frame, and carries the player's others along.
    """

    def __init__(
        self, sight: Callable[[str], Sighting | None], bodies: Mapping[str, Pose] = {}
    ) -> None:
        self._sight = sight
        self._moved_from_placed = {
            name: pose @ placed.pose.inverse()
            for name, pose in bodies.items()
            if name.endswith("/station") and (placed := sight(name))
        }

    def __missing__(self, frame: str) -> Sighting | None:
        seen = self._sight(frame)
        move = self._moved_from_placed.get(f"{frame.partition('/')[0]}/station")
        self[frame] = seen._replace(pose=move @ seen.pose) if seen and move else seen
        return self[frame]

    def recent(self, frame: str) -> Pose | None:
        seen = self[frame]
        return seen.pose if seen and seen.lost_for_ns < GONE_NS else None

    def station(self, player: int) -> Pose:
        return self.recent(frame_of(player, "station")) or Pose()
