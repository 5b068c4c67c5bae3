"""A button for those who have none: hold the racquet still."""

import math

from courtside_core.clock import MS, SECOND
from courtside_core.state import DWELL, PAUSE_BUTTON
from courtside_core.vectors import ZERO, Vec3

DWELL_NS = 1200 * MS
_STILL_M = 0.03
_PRESSES_BEFORE_REST = 5  # after these, the racquet has been put down
_RAISED_M = 0.15  # above the eyes
_STANDING_EYES_M = 1.7


class Dwell:
    def __init__(self) -> None:
        self.eyes_height_m = _STANDING_EYES_M
        self._spot: Vec3 = ZERO
        self._since_ns = self._seen_ns = self._presses = 0

    def press(self, stamp_ns: int, racquet: Vec3) -> int | None:
        """The button that this sample completes: pause if the racquet is above the head."""
        if math.dist(racquet, self._spot) > _STILL_M or abs(stamp_ns - self._seen_ns) > SECOND / 2:
            self._spot, self._since_ns, self._presses = racquet, stamp_ns, 0
        self._seen_ns = stamp_ns
        if stamp_ns - self._since_ns < DWELL_NS or self._presses == _PRESSES_BEFORE_REST:
            return None
        is_raised = racquet[2] > self.eyes_height_m + _RAISED_M
        self._since_ns = stamp_ns
        self._presses = _PRESSES_BEFORE_REST if is_raised else self._presses + 1
        return PAUSE_BUTTON if is_raised else DWELL
