"""The TF tree: where any frame was, or will be, in the arena."""

import math
from typing import NamedTuple

import numpy as np

from courtside_core.batch import Batch, Links
from courtside_core.clock import FARTHEST_AHEAD_NS, NEVER_NS
from courtside_core.errors import CourtsideError
from courtside_core.history import SAMPLES_KEPT, Histories, Route, Slots, Stamps
from courtside_core.names import ARENA
from courtside_core.pose import Floats, Pose, Transform

MOST_LINKS = 1024


class _Link(NamedTuple):
    parent: str
    static: bool
    slot: int


class FrameTree:
    def __init__(self, samples_kept: int = SAMPLES_KEPT) -> None:
        self._histories = Histories(samples_kept)
        self._links: dict[str, _Link] = {}
        self._slots: dict[tuple[str, bool], int] = {}
        self._routes: dict[tuple[str, str], Route | None] = {}
        self._batches: dict[tuple[Links, bool], Slots] = {}

    def add(self, transform: Transform, *, static: bool = False) -> None:
        links, rows = Batch.of([transform])
        slots = self._batches.get((links, static))
        if slots is None or not self._histories.add(slots, rows):
            self._join(transform, static)
            self._histories.add(self._remember(links, static), rows)

    def add_received(self, batch: Batch, now_ns: int, *, static: bool) -> list[str]:
        """Adds those that are sound, and says why each of the others is not."""
        (links, rows), latest_ns = batch, NEVER_NS if static else now_ns + FARTHEST_AHEAD_NS
        slots = self._batches.get((links, static))
        if slots is not None and self._histories.add(slots, rows, latest_ns):
            return []
        refusals = []
        for transform in batch.transforms():
            try:
                if transform.stamp_ns > latest_ns:
                    raise CourtsideError(f"'{transform.child}' is stamped in the future")
                self.add(transform, static=static)
            except CourtsideError as error:
                refusals.append(str(error))
        # One message that gives a frame two parents must go the long way each time.
        if not refusals and len({child.lstrip("/") for _, child in set(links)}) == len(set(links)):
            self._remember(links, static)
        return refusals

    def forget_motion(self) -> None:
        """After time has jumped back, every new sample would be dropped as an old one."""
        self._links = {name: link for name, link in self._links.items() if link.static}
        self._routes.clear()
        self._batches.clear()

    @staticmethod
    def warm_up() -> None:
        """Load the kernels now, rather than in play."""
        tree = FrameTree(1)
        tree.add(Transform(0, ARENA, "trial", Pose()))
        tree.pose("trial", tree.known_until_ns("trial") or 0)
        tree.track("trial", np.zeros(1, np.int64))

    def known_until_ns(self, frame: str, base: str = ARENA) -> int | None:
        """The time up to which every link to `base` is measured; None if one is missing."""
        route = self._route(frame, base)
        return None if route is None else self._histories.known_until_ns(route)

    def moving_links(self, frame: str, base: str = ARENA) -> list[str]:
        """The child frame of each moving link between the two."""
        route = self._route(frame, base)
        on_route = [] if route is None else route[:, 0].tolist()
        return [n for n, link in self._links.items() if link.slot in on_route and not link.static]

    def track(
        self, frame: str, stamps: Stamps, *, predict: bool = False, base: str = ARENA
    ) -> Floats:
        """The frame's pose in `base` at each stamp, as x y z qx qy qz qw; NaN if unknown."""
        route = self._route(frame, base)
        if route is None:
            return unknown_track(stamps)
        return self._histories.track(route, stamps, predict)

    def pose(self, frame: str, stamp_ns: int, base: str = ARENA) -> Pose | None:
        """The best guess at the frame's pose in `base`, measured or predicted."""
        route = self._route(frame, base)
        if route is None:
            return None
        position, orientation = self._histories.pose(route, stamp_ns)
        return None if math.isnan(position[0]) else Pose(position, orientation)

    def _join(self, transform: Transform, static: bool) -> None:
        parent, child = transform.parent.lstrip("/"), transform.child.lstrip("/")
        if not parent or not child or parent == child:
            raise CourtsideError(f"a link needs two frames (got '{parent}' and '{child}')")
        if not transform.parent_from_child.is_sound():
            raise CourtsideError(f"'{child}' needs a finite position and a unit quaternion")
        link = self._links.get(child)
        if link and (link.parent, link.static) == (parent, static):
            return
        if (child, static) not in self._slots:
            if len(self._slots) >= MOST_LINKS:
                raise CourtsideError(f"TF has more than {MOST_LINKS} frames")
            self._slots[child, static] = self._histories.new_slot(static=static)
        self._links[child] = _Link(parent, static, self._slots[child, static])
        self._histories.clear(self._links[child].slot)
        self._routes.clear()
        if link:
            self._batches.clear()

    def _remember(self, links: Links, static: bool) -> Slots:
        if len(self._batches) > 2 * MOST_LINKS:
            self._batches.clear()
        slots = [self._links[child.lstrip("/")].slot for _, child in links]
        self._batches[links, static] = np.array(slots, np.int64)
        return self._batches[links, static]

    def _route(self, frame: str, base: str = ARENA) -> Route | None:
        if (frame, base) not in self._routes:
            up, down = self._ancestry(frame), self._ancestry(base)
            if len(self._routes) > MOST_LINKS:
                self._routes.clear()
            self._routes[frame, base] = None
            for meeting in (name for name in up if name in down):
                rising = [(self._links[name].slot, True) for name in up[: up.index(meeting)]]
                falling = [(self._links[name].slot, False) for name in down[: down.index(meeting)]]
                self._routes[frame, base] = np.array(rising + falling[::-1], int).reshape(-1, 2)
                break
        return self._routes[frame, base]

    def _ancestry(self, frame: str) -> list[str]:
        names = [frame]
        while (link := self._links.get(names[-1])) and link.parent not in names:
            names.append(link.parent)
        return names


def unknown_track(stamps: Stamps) -> Floats:
    return np.full((len(stamps), 7), np.nan)
