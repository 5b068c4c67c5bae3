"""From a receiver's late and noisy fixes to a racer who moves as a person could.

A Kalman filter follows the fixes, snapped to the route. Its estimate, carried on to now, is the
ghost. The ghost jumps at every fix, so the avatar chases it with bounded acceleration.
"""

import math
from typing import NamedTuple

import numpy as np

from courtside_core.clock import SECOND
from courtside_core.vectors import clamp
from courtside_sports.outdoors.route import Route
from courtside_sports.outdoors.weather import Spot

LONGEST_COAST_S = 8.0  # with no fix for longer, the ghost stops
_OUTLIER_SIGMAS = 4.0
_SIDE_MEMORY_S = 3.0
_SEARCH_M = 60.0
_CATCH_UP_S = 0.6


class Ghost(NamedTuple):
    along_m: float
    speed_m_s: float
    left_m: float


class Agility(NamedTuple):
    """How an activity's athletes move."""

    wander_m_s: float
    """The usual change of speed in a second."""
    most_m_s2: float
    fastest_m_s: float


class RouteFilter:
    def __init__(self, route: Route, width_m: float, agility: Agility, stamp_ns: int) -> None:
        """For someone who is standing at the start."""
        self._route, self._half_width_m, self._agility = route, width_m / 2, agility
        self._stamp_ns = stamp_ns
        self._state, self._doubt = np.zeros(2), np.diag([9.0, 1.0])
        self._left_m = 0.0

    def add(self, stamp_ns: int, spot: Spot, accuracy_m: float) -> None:
        """A fix that is no newer than the last is dropped."""
        if (step_s := (stamp_ns - self._stamp_ns) / SECOND) <= 0:
            return
        onwards = np.array([[1.0, min(step_s, LONGEST_COAST_S)], [0.0, 1.0]])
        wander = np.array([[step_s**3 / 3, step_s**2 / 2], [step_s**2 / 2, step_s]])
        state = onwards @ self._state
        doubt = onwards @ self._doubt @ onwards.T + self._agility.wander_m_s**2 * wander
        reach_m = _SEARCH_M + _OUTLIER_SIGMAS * math.sqrt(doubt[0, 0])
        along_m, left_m = self._route.snap(spot, state[0], reach_m)

        surprise_m, astray_m = along_m - state[0], max(abs(left_m) - self._half_width_m, 0.0)
        sigmas = math.hypot(surprise_m, astray_m) / math.sqrt(doubt[0, 0] + accuracy_m**2)
        noise = accuracy_m**2 * max(1.0, sigmas / _OUTLIER_SIGMAS) ** 6
        gain = doubt[:, 0] / (doubt[0, 0] + noise)
        self._state, self._doubt = state + gain * surprise_m, doubt - np.outer(gain, doubt[0])
        self._stamp_ns = stamp_ns

        # People keep to the route, so a fix to one side of it is mostly noise.
        spread, expected_m = (self._half_width_m / 3) ** 2, self._left_after(step_s)
        self._left_m = expected_m + spread / (spread + noise) * (left_m - expected_m)

    def ghost(self, now_ns: int) -> Ghost:
        along_m, speed_m_s = self._state.tolist()
        speed_m_s = clamp(speed_m_s, 0.0, self._agility.fastest_m_s)
        age_s = max(now_ns - self._stamp_ns, 0) / SECOND
        return Ghost(
            along_m + speed_m_s * min(age_s, LONGEST_COAST_S),
            speed_m_s * (age_s < LONGEST_COAST_S),
            clamp(self._left_after(age_s), -self._half_width_m, self._half_width_m),
        )

    def _left_after(self, seconds: float) -> float:
        return self._left_m * math.exp(-seconds / _SIDE_MEMORY_S)


def chasing_m_s2(gap_m: float, closing_m_s: float, most_m_s2: float) -> float:
    """Towards something that far ahead: never more than the bound, nor too fast to stop."""
    wanted_m_s = min(abs(gap_m) / _CATCH_UP_S, math.sqrt(1.4 * most_m_s2 * abs(gap_m)))
    change_m_s = math.copysign(wanted_m_s, gap_m) - closing_m_s
    return clamp(3 * change_m_s / _CATCH_UP_S, -most_m_s2, most_m_s2)
