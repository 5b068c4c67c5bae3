"""Picks a window's quality from the time that its frames take."""

from statistics import median
from typing import get_args

from render_node.painter import Level

_LEVELS: tuple[Level, ...] = get_args(Level)
_FRAMES = 45
# As shares of the monitor's period: a level is left above the first, and the next tried below the
# second. Only a picture slower than every other refresh is worth its antialiasing.
_LIMITS = {"low": (float("inf"), 1.2), "medium": (2.2, 0.35), "high": (0.9, 0.0)}
_FIRST_WAIT_S = 20.0


class Governor:
    def __init__(self, period_s: float) -> None:
        self.level: Level = "medium"
        self._period_s = period_s
        self._times_s: list[float] = []
        self._wait_s, self._retry_s = _FIRST_WAIT_S, 0.0

    def note(self, now_s: float, frame_s: float) -> None:
        self._times_s.append(frame_s)
        if len(self._times_s) < _FRAMES:
            return
        share, self._times_s = median(self._times_s) / self._period_s, []
        too_slow, has_room = _LIMITS[self.level]
        if share > too_slow:
            # Each failure doubles the wait, so that the picture does not keep changing.
            self._retry_s, self._wait_s = now_s + self._wait_s, 2 * self._wait_s
            self.level = _LEVELS[_LEVELS.index(self.level) - 1]
        elif share < has_room and now_s >= self._retry_s:
            self.level = _LEVELS[_LEVELS.index(self.level) + 1]
