"""A golfer who allows for wind and slope, and then errs as people do."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from courtside_core.clock import MS
from courtside_core.state import Posture
from courtside_core.vectors import clamp
from courtside_sports.game import Game
from courtside_sports.golf.caddie import target_of
from courtside_sports.golf.clubs import CLUBS, Swing, gentlest_m_s
from courtside_sports.golf.golfer import joints_holding
from courtside_sports.golf.state import WIDEST_AIM_RAD
from courtside_sports.golf.swinger import Swinger


class Level(NamedTuple):
    strength: float
    """Its fullest swing, against the tour's."""
    wobble_rad: float
    unevenness: float


LEVELS = {
    "beginner": Level(0.72, 0.08, 0.1),
    "club": Level(0.88, 0.035, 0.045),
    "expert": Level(0.98, 0.012, 0.02),
}
_SETTLING_NS, _PRESS_NS, _AIMING_RAD = 1500 * MS, 200 * MS, 0.004  # the last is for each sample
_PAST_THE_CUP_M = 0.3
_TRIALS = 3


class Bot(Swinger):
    def __init__(self, game: Game, player: int) -> None:
        super().__init__(game, player)
        self._level, self._random = LEVELS[game.settings.level], game.random(1, player)
        self._plan: tuple[int, float, float] | None = None  # when it was made, the aim, the speed
        self._trials = 0

    def posture(self, stamp_ns: int) -> Posture:
        is_pressing = False
        if not self._may_swing:
            self._plan = None
        else:
            planned_ns, aim_rad, speed_m_s = self._plan = self._thought(stamp_ns)
            self._aim_rad += clamp(aim_rad - self._aim_rad, -_AIMING_RAD, _AIMING_RAD)
            waited_ns = stamp_ns - planned_ns - _SETTLING_NS
            is_pressing = waited_ns > 0 and waited_ns // _PRESS_NS % 2 == 0
            if self._play.turn.is_ready:
                face, path, force = self._random.normal(0.0, 1.0, 3).clip(-2.5, 2.5).tolist()
                _, wobble_rad, unevenness = self._level
                speed_m_s *= 1 + unevenness * force
                self._swing = stamp_ns, Swing(speed_m_s, wobble_rad * face, wobble_rad * path)
        club, at = self._club(stamp_ns), self._station_from_ball
        joints, head = joints_holding(club)
        return Posture(at @ head, at @ club, is_pressing, np.add(joints, at.position))

    def _thought(self, stamp_ns: int) -> tuple[int, float, float]:
        """Each thought plays the stroke in its mind, and corrects for where that ends."""
        turn, caddie = self._play.turn, self._caddie
        target = target_of(caddie.course.holes[turn.hole], turn.spot)
        wanted_m = math.dist(turn.spot, target) + _PAST_THE_CUP_M
        lie = caddie.lie(turn.hole, turn.spot)
        fullest_m_s = self._level.strength * CLUBS[turn.club].full_swing_m_s
        if self._plan is None:
            self._trials = 0
            return stamp_ns, 0.0, min(caddie.speed_m_s(turn.club, lie, wanted_m), fullest_m_s)
        planned_ns, aim_rad, speed_m_s = self._plan
        if self._trials == _TRIALS:
            return self._plan
        self._trials += 1
        aimed = replace(turn, aim_rad=aim_rad)
        flight = caddie.flight(caddie.stroke(aimed, Swing(speed_m_s), self._play.weather))
        if flight.touches[-1][1] == "cup":
            return self._plan
        went = complex(*flight.end) - complex(*turn.spot)
        aim_rad -= math.remainder(math.atan2(went.imag, went.real) - turn.heading_rad, math.tau)
        speed_m_s *= clamp(wanted_m / (abs(went) + 0.01), 0.5, 2.0) ** 0.5
        aim_rad = clamp(aim_rad, -WIDEST_AIM_RAD, WIDEST_AIM_RAD)
        return planned_ns, aim_rad, clamp(speed_m_s, gentlest_m_s(turn.club), fullest_m_s)
