"""A treadmill's speed from the feet alone: a foot that is down moves back with the belt."""

from collections import deque
from itertools import pairwise

import numpy as np

from courtside_core.body.skeleton import FEET, SURE, Skeleton
from courtside_core.clock import SECOND
from courtside_core.pose import Floats

WINDOW_NS = 4 * SECOND
CALIBRATION_NS = 8 * SECOND
_LEAST_SWEEP_M = 0.12  # a foot that moves less is standing, and only noise moves it
_ENDS = 0.14  # of a sweep, where the foot is landing or lifting
_STEADY = 0.08  # the spread of the readings that calibrate, as a share of them


class Treadmill:
    def __init__(self, known_m_s: float = 0.0) -> None:
        """With `known_m_s`, it first calibrates on a belt that runs steadily at that speed."""
        self.gain: float | None = None if known_m_s else 1.0
        self._known_m_s = known_m_s
        self._feet: deque[tuple[int, Floats]] = deque(maxlen=1000)
        self._readings: deque[tuple[int, float]] = deque(maxlen=1000)

    def see(self, skeleton: Skeleton) -> None:
        is_new = not self._feet or skeleton.stamp_ns > self._feet[-1][0]
        if is_new and (skeleton.confidences[FEET] >= SURE).all():
            self._feet.append((skeleton.stamp_ns, skeleton.joints[FEET, 0]))

    def speed_m_s(self, now_ns: int) -> float | None:
        """None while the feet are not seen, or it is calibrating."""
        while self._feet and now_ns - self._feet[0][0] > WINDOW_NS:
            self._feet.popleft()
        if len(self._feet) < 10:
            return None
        seconds = np.array([stamp_ns - now_ns for stamp_ns, _ in self._feet]) / SECOND
        belt_m_s = _belt_m_s(seconds, np.array([feet for _, feet in self._feet]))
        if self.gain is None:
            self._calibrate(now_ns, belt_m_s)
        return None if self.gain is None else self.gain * belt_m_s

    def _calibrate(self, now_ns: int, belt_m_s: float) -> None:
        self._readings.append((now_ns, belt_m_s))
        if now_ns - self._readings[0][0] >= CALIBRATION_NS:
            speeds = np.array([speed for _, speed in self._readings])
            if speeds.std() < _STEADY * speeds.mean() and 0.5 < speeds.mean() / self._known_m_s < 2:
                self.gain = self._known_m_s / float(speeds.mean())
            self._readings.popleft()


def _belt_m_s(seconds: Floats, feet_m: Floats) -> float:
    """One slope, fitted through the middle of every backward sweep of either foot."""
    moved = spread = 0.0
    last_s = -np.inf
    for ahead_m in feet_m.T:
        back_m, front_m = np.percentile(ahead_m, (4, 96))
        if (sweep_m := front_m - back_m) < _LEAST_SWEEP_M:
            continue
        zones = np.digitize(ahead_m, (back_m + _ENDS * sweep_m, front_m - _ENDS * sweep_m))
        ends = np.flatnonzero(zones != 1)
        for first, last in pairwise(ends):
            if (zones[first], zones[last]) == (2, 0):
                time_s = seconds[first : last + 1] - seconds[first : last + 1].mean()
                moved, spread = moved - time_s @ ahead_m[first : last + 1], spread + time_s @ time_s
                last_s = max(last_s, seconds[last])
    return moved / spread if last_s > -1.5 else 0.0
