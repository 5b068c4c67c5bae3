"""One hand: the handle that it is near, the one that it holds, and how it lets go."""

import math

from courtside_core.vectors import UP, ZERO, Vec3, add, add_scaled, limited, scale, sub
from courtside_sports.workbench.simulation import STRIDE_S

LOWERING_M_S = 0.25
_LONGEST_STRETCH_M = 0.05  # the spring pulls no harder beyond this, so it cannot tear a joint
_SLIPS_AT_M = 0.4
_SUPPORTED_M = 0.06  # a lowered thing that lags the spring by this much has come to rest
_CLOSING = 0.97  # of the gap that was left at the grab, each stride
_STILL_M = 0.03
_BLINK_S = 0.5  # a hand that is unseen for less is taken to be where it was


class Hand:
    def __init__(self, reach_m: float, dwell_s: float) -> None:
        self._reach_m, self._dwell_s = reach_m, dwell_s
        self.at: Vec3 | None = None
        self.near: int | None = None
        self.held: int | None = None
        self._lowered: int | None = None
        self._gap = self._spring_end = self._still_at = ZERO
        self._still_s = self._unseen_s = 0.0

    def follow(self, at: Vec3 | None, handles: list[Vec3]) -> str:
        """Once a stride. Says if the hand now wants to `grab` or `release`, or must `drop`."""
        self._unseen_s = 0.0 if at else self._unseen_s + STRIDE_S
        if at is None and self._unseen_s < _BLINK_S:
            return ""
        self.at, self.near = at, None
        if at is None:
            self._still_s = 0.0
            return "drop"
        nearest = min(range(len(handles)), key=lambda n: math.dist(at, handles[n]), default=None)
        if nearest is not None and math.dist(at, handles[nearest]) <= self._reach_m:
            self.near = nearest
        if self.held is not None and math.dist(at, handles[self.held]) > _SLIPS_AT_M:
            return "drop"
        if math.dist(at, self._still_at) > _STILL_M or self.near is None:
            self._still_at, self._still_s = at, 0.0
        self._still_s += STRIDE_S
        if self._dwell_s and self._still_s >= self._dwell_s * (1 if self.held is None else 2):
            return "grab" if self.held is None else "release"
        return ""

    def grab(self, handles: list[Vec3]) -> int | None:
        """The handle, if it took one."""
        if self.held is not None or self.near is None or self.at is None:
            return None
        self.held, self._lowered, self._spring_end = self.near, None, handles[self.near]
        self._gap = sub(self._spring_end, self.at)
        self._still_s = -math.inf  # until it has moved
        return self.held

    def let_go(self, *, gently: bool) -> int | None:
        """The handle, if it had one. Let go gently, a thing is lowered until it is supported."""
        handle, self.held = self.held, None
        if handle is not None:
            self._lowered, self._still_s = handle if gently else None, -math.inf
        return handle

    def pull(self, handles: list[Vec3]) -> tuple[int, Vec3, Vec3] | None:
        """The handle on the spring, and where its other end begins and ends this stride."""
        start = self._spring_end
        if self.held is not None and self.at is not None:
            handle, self._gap = handles[self.held], scale(self._gap, _CLOSING)
            stretch = sub(add(self.at, self._gap), handle)
            self._spring_end = add(handle, limited(stretch, _LONGEST_STRETCH_M))
            return self.held, start, self._spring_end
        if self._lowered is not None:
            x, y, z = handles[self._lowered]
            if z - start[2] < _SUPPORTED_M:
                start = x, y, min(start[2], z)
                self._spring_end = add_scaled(start, UP, -LOWERING_M_S * STRIDE_S)
                return self._lowered, start, self._spring_end
        self._lowered = None
        return None
