"""From a receiver's late and noisy fixes to a racer who moves as a person could.

A Kalman filter follows the fixes, snapped to the route. Its estimate, carried on to now, is the
ghost. The ghost jumps at every fix, so the avatar chases it with bounded acceleration.
"""

import math
from typing import NamedTuple

import numpy as np

from courtside_core.clock import SECOND
from courtside_core.pose import Floats
from courtside_core.vectors import GRAVITY_M_S2, clamp
from courtside_sports.outdoors.course import Course
from courtside_sports.outdoors.weather import Spot

Pair = tuple[float, float]

LONGEST_COAST_S = 8.0  # with no fix for longer, the ghost stops
_OUTLIER_SIGMAS = 4.0
_SIDE_MEMORY_S = 3.0
_SEARCH_M = 60.0
_CATCH_UP_S = 0.6
_SURGE_S = 8.0
_RUN_UP_M = 40.0
_STANDING_M_S, _NEAR_ENOUGH_M = 0.5, 10.0


class Ghost(NamedTuple):
    along_m: float
    speed_m_s: float
    gaining_m_s2: float
    left_m: float

    def after(self, seconds: float) -> "Ghost":
        return self._replace(along_m=self.along_m + self.speed_m_s * seconds)


class Agility(NamedTuple):
    """How an activity's athletes move."""

    wander_m_s: float
    """The usual chance change of speed in a second."""
    surge_m_s2: float
    """The usual size of an acceleration that lasts."""
    coasting: float
    """The share of gravity's pull along the route with which they set off."""
    most_m_s2: float
    fastest_m_s: float


class RouteFilter:
    """Its state is a distance along the route, a speed, and an acceleration that dies away."""

    def __init__(self, course: Course, agility: Agility, stamp_ns: int) -> None:
        """For someone who sets off from the start at that stamp."""
        self._route, self._half_width_m, self._agility = course.route, course.width_m / 2, agility
        fall = -course.terrain.height(*course.route.at(_RUN_UP_M)[:2]) / _RUN_UP_M
        pull_m_s2 = GRAVITY_M_S2 * math.sin(math.atan(max(fall, 0.0)))
        self._state = np.array([0.0, 0.0, agility.coasting * pull_m_s2])
        self._doubt = np.diag([9.0, 4.0, agility.surge_m_s2**2])
        self._stamp_ns, self._left_m = stamp_ns, 0.0

    def add(self, stamp_ns: int, spot: Spot, accuracy_m: float) -> None:
        """A fix that is no newer than the last is dropped."""
        if (step_s := (stamp_ns - self._stamp_ns) / SECOND) <= 0:
            return
        onwards = _onwards(min(step_s, LONGEST_COAST_S))
        # What chance does in the step, summed over five moments of it.
        wander = np.diag(
            [0, self._agility.wander_m_s**2, 2 * self._agility.surge_m_s2**2 / _SURGE_S]
        )
        carried = (_onwards(step_s * share) for share in (0.1, 0.3, 0.5, 0.7, 0.9))
        chance = sum(each @ wander @ each.T for each in carried) * step_s / 5
        state, doubt = onwards @ self._state, onwards @ self._doubt @ onwards.T + chance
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
        age_s = max(now_ns - self._stamp_ns, 0) / SECOND
        along_m, speed_m_s, gaining = (_onwards(min(age_s, LONGEST_COAST_S)) @ self._state).tolist()
        is_moving = age_s < LONGEST_COAST_S and speed_m_s >= 0
        if speed_m_s < _STANDING_M_S and along_m > self._route.length_m - _NEAR_ENOUGH_M:
            along_m = self._route.length_m + 1  # or noise could leave them a step short for ever
        return Ghost(
            max(along_m, float(self._state[0])),
            min(speed_m_s, self._agility.fastest_m_s) * is_moving,
            gaining * is_moving,
            clamp(self._left_after(age_s), -self._half_width_m, self._half_width_m),
        )

    def _left_after(self, seconds: float) -> float:
        return self._left_m * math.exp(-seconds / _SIDE_MEMORY_S)


def chased(ghost: Ghost | None, place: Pair, speeds: Pair, agility: Agility, step_s: float) -> Pair:
    """An avatar's next speeds, along the route and to its left. With no ghost, it slows to rest."""
    (onwards_m_s, sideways_m_s), most_m_s2 = speeds, agility.most_m_s2
    onwards, sideways = (clamp(-2 * speed, -most_m_s2 / 2, most_m_s2 / 2) for speed in speeds)
    if ghost:
        gap_m, closing_m_s = ghost.along_m - place[0], onwards_m_s - ghost.speed_m_s
        onwards = _chasing_m_s2(gap_m, closing_m_s, ghost.gaining_m_s2, most_m_s2)
        sideways = _chasing_m_s2(ghost.left_m - place[1], sideways_m_s, 0.0, most_m_s2 / 3)
    onwards_m_s = clamp(onwards_m_s + step_s * onwards, 0.0, 1.3 * agility.fastest_m_s)
    return onwards_m_s, sideways_m_s + step_s * sideways


def _chasing_m_s2(gap_m: float, closing_m_s: float, fleeing_m_s2: float, most_m_s2: float) -> float:
    """Towards something that far ahead: never more than the bound, nor too fast to stop."""
    wanted_m_s = min(abs(gap_m) / _CATCH_UP_S, math.sqrt(1.5 * most_m_s2 * abs(gap_m)))
    change_m_s = math.copysign(wanted_m_s, gap_m) - closing_m_s
    return clamp(fleeing_m_s2 + 4 * change_m_s / _CATCH_UP_S, -most_m_s2, most_m_s2)


def _onwards(seconds: float) -> Floats:
    left = math.exp(-seconds / _SURGE_S)
    gained = _SURGE_S * (1 - left)
    return np.array([[1, seconds, _SURGE_S * (seconds - gained)], [0, 1, gained], [0, 0, left]])
