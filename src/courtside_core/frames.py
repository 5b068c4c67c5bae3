"""The TF tree: where any frame was, or will be, in the arena."""

import math
from collections.abc import Iterable

import numpy as np

from courtside_core.clock import FARTHEST_AHEAD_NS, NEVER_NS
from courtside_core.errors import CourtsideError
from courtside_core.history import SAMPLES_KEPT, History, Stamps
from courtside_core.names import ARENA
from courtside_core.pose import Floats, Pose, Transform

MOST_LINKS = 1024
_IDENTITY = np.array([[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]])

_Route = list[tuple[History, bool]]  # each link, and whether it is crossed towards its parent


class FrameTree:
    def __init__(self, samples_kept: int = SAMPLES_KEPT) -> None:
        self._samples_kept = samples_kept
        self._links: dict[str, History] = {}
        self._routes: dict[tuple[str, str], _Route | None] = {}

    def add(self, transform: Transform, *, static: bool = False) -> None:
        stamp_ns, parent, child, pose = transform
        if (sound := pose.if_sound()) is None:
            raise CourtsideError(f"'{child}' needs a finite position and a unit quaternion")
        link = self._links.get(child)
        if link is None or link.parent != parent or link.static != static:
            link = self._link(parent.lstrip("/"), child.lstrip("/"), static)
        link.add(stamp_ns, sound)

    def add_received(
        self, transforms: Iterable[Transform], now_ns: int, *, static: bool
    ) -> list[str]:
        """Adds those that are sound, and says why each of the others is not."""
        refusals, latest_ns = [], NEVER_NS if static else now_ns + FARTHEST_AHEAD_NS
        for transform in transforms:
            try:
                if transform.stamp_ns > latest_ns:
                    raise CourtsideError(f"'{transform.child}' is stamped in the future")
                self.add(transform, static=static)
            except CourtsideError as error:
                refusals.append(str(error))
        return refusals

    def forget_motion(self) -> None:
        """After time has jumped back, every new sample would be dropped as an old one."""
        self._links = {name: link for name, link in self._links.items() if link.static}
        self._routes.clear()

    @staticmethod
    def warm_up() -> None:
        """Load the kernel now, rather than in play."""
        tree = FrameTree()
        tree.add(Transform(0, ARENA, "trial", Pose()))
        tree.pose("trial", 0)

    def known_until_ns(self, frame: str, base: str = ARENA) -> int | None:
        """The time up to which every link to `base` is measured; None if one is missing."""
        route = self._route(frame, base)
        if route is None:
            return None
        known_ns = NEVER_NS
        for link, _ in route:
            known_ns = min(known_ns, link.newest_ns)
        return known_ns

    def moving_links(self, frame: str, base: str = ARENA) -> list[str]:
        """The child frame of each moving link between the two."""
        on_route = {link for link, _ in self._route(frame, base) or []}
        return [name for name, link in self._links.items() if link in on_route and not link.static]

    def track(
        self, frame: str, stamps: Stamps, *, predict: bool = False, base: str = ARENA
    ) -> Floats:
        """The frame's pose in `base` at each stamp, as x y z qx qy qz qw; NaN if unknown."""
        route = self._route(frame, base)
        if route is None:
            return unknown_track(stamps)
        track = _IDENTITY.repeat(len(stamps), axis=0)
        for link, to_parent in route:
            link.carry(track, stamps, to_parent=to_parent, predict=predict)
        return track

    def pose(self, frame: str, stamp_ns: int, base: str = ARENA) -> Pose | None:
        """The best guess at the frame's pose in `base`, measured or predicted."""
        row = self.track(frame, np.array([stamp_ns]), predict=True, base=base)[0].tolist()
        return None if math.isnan(row[0]) else Pose.from_row(row)

    def _link(self, parent: str, child: str, static: bool) -> History:
        if not parent or not child or parent == child:
            raise CourtsideError(f"a link needs two frames (got '{parent}' and '{child}')")
        link = self._links.get(child)
        if link is None or (link.parent, link.static) != (parent, static):
            if link is None and len(self._links) >= MOST_LINKS:
                raise CourtsideError(f"TF has more than {MOST_LINKS} frames")
            link = self._links[child] = History(parent, static=static, kept=self._samples_kept)
            self._routes.clear()
        return link

    def _route(self, frame: str, base: str = ARENA) -> _Route | None:
        if (frame, base) not in self._routes:
            up, down = self._ancestry(frame), self._ancestry(base)
            if len(self._routes) > MOST_LINKS:
                self._routes.clear()
            self._routes[frame, base] = None
            for meeting in (name for name in up if name in down):
                rising = [(self._links[name], True) for name in up[: up.index(meeting)]]
                falling = [(self._links[name], False) for name in down[: down.index(meeting)]]
                self._routes[frame, base] = rising + falling[::-1]
                break
        return self._routes[frame, base]

    def _ancestry(self, frame: str) -> list[str]:
        names = [frame]
        while (link := self._links.get(names[-1])) and link.parent not in names:
            names.append(link.parent)
        return names


def unknown_track(stamps: Stamps) -> Floats:
    return np.full((len(stamps), 7), np.nan)
