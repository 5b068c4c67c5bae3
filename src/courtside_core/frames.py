"""The TF tree: where any frame was, or will be, in the arena."""

import math

import numpy as np

from courtside_core.clock import NEVER_NS
from courtside_core.errors import CourtsideError
from courtside_core.history import History, Stamps
from courtside_core.names import ARENA
from courtside_core.pose import Floats, Pose, Transform

MOST_LINKS = 1024
FARTHEST_M = 1e7
_IDENTITY = np.array([[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]])

_Route = list[tuple[History, bool]]  # each link, and whether it is crossed towards its parent


class FrameTree:
    def __init__(self) -> None:
        self._links: dict[str, History] = {}
        self._routes: dict[str, _Route | None] = {}

    def add(self, transform: Transform, *, static: bool = False) -> None:
        stamp_ns, parent, child, (position, (x, y, z, w)) = transform
        parent, child = parent.lstrip("/"), child.lstrip("/")
        length = math.hypot(x, y, z, w)
        if not (math.hypot(*position) < FARTHEST_M and abs(length - 1.0) < 0.1):
            raise CourtsideError(f"'{child}' needs a finite position and a unit quaternion")
        link = self._links.get(child)
        if link is None or (link.parent, link.static) != (parent, static):
            if link is None and len(self._links) >= MOST_LINKS:
                raise CourtsideError(f"TF has more than {MOST_LINKS} frames")
            link = self._links[child] = History(parent, static=static)
            self._routes.clear()
        link.add(stamp_ns, Pose(position, (x / length, y / length, z / length, w / length)))

    def known_until_ns(self, frame: str) -> int | None:
        """The time up to which every link to the arena is measured; None if one is missing."""
        route = self._route(frame)
        if route is None:
            return None
        return min((link.newest_ns for link, _ in route), default=NEVER_NS)

    def track(self, frame: str, stamps: Stamps, *, predict: bool = False) -> Floats:
        """The frame's pose in the arena at each stamp, as x y z qx qy qz qw; NaN if unknown."""
        route = self._route(frame)
        if route is None:
            return unknown_track(stamps)
        track = _IDENTITY.repeat(len(stamps), axis=0)
        for link, to_parent in route:
            link.carry(track, stamps, to_parent=to_parent, predict=predict)
        return track

    def pose(self, frame: str, stamp_ns: int) -> Pose | None:
        """The best guess at the frame's pose in the arena, measured or predicted."""
        row = self.track(frame, np.array([stamp_ns]), predict=True)[0].tolist()
        return None if math.isnan(row[0]) else Pose.from_row(row)

    def _route(self, frame: str) -> _Route | None:
        if frame not in self._routes:
            up, down = self._ancestry(frame), self._ancestry(ARENA)
            if len(self._routes) > MOST_LINKS:
                self._routes.clear()
            self._routes[frame] = None
            for meeting in (name for name in up if name in down):
                rising = [(self._links[name], True) for name in up[: up.index(meeting)]]
                falling = [(self._links[name], False) for name in down[: down.index(meeting)]]
                self._routes[frame] = rising + falling[::-1]
                break
        return self._routes[frame]

    def _ancestry(self, frame: str) -> list[str]:
        names = [frame]
        while (link := self._links.get(names[-1])) and link.parent not in names:
            names.append(link.parent)
        return names


def unknown_track(stamps: Stamps) -> Floats:
    return np.full((len(stamps), 7), np.nan)
