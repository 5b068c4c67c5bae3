"""The ball machine: turns a wish for placement, speed and spin into a launch."""

import itertools

import numpy as np

from courtside_core.ball.aiming import aim_throw
from courtside_core.state import BallState
from courtside_core.vectors import UP, Vec3, add_scaled, cross, norm, scale, sub, unit
from courtside_sports.table_tennis.equipment import make_court
from courtside_sports.table_tennis.layout import HALF_LENGTH, OWN_FRAME, TABLE_HEIGHT
from courtside_sports.table_tennis.settings import Settings, Shot

MUZZLE_X, MUZZLE_Z = HALF_LENGTH + 0.1, TABLE_HEIGHT + 0.35
_LONGEST_FLIGHT_S = 1.5


class BallMachine:
    """Feeds one player from the far end."""

    def __init__(self, settings: Settings, player: int, random: np.random.Generator) -> None:
        self._settings = settings.machine
        self._own_frame = OWN_FRAME[player]
        self._court = make_court(settings, self._own_frame)
        self._random = random
        self._script = itertools.cycle(self._settings.shots)

    def feed(self, stamp_ns: int, ball_id: int, owner: int) -> BallState:
        shots = self._settings.shots
        scripted = self._settings.order == "scripted"
        shot = next(self._script) if scripted else shots[self._random.integers(len(shots))]
        return BallState(stamp_ns, ball_id, *self._aim(shot), owner).moved(self._own_frame)

    def _aim(self, shot: Shot) -> tuple[Vec3, Vec3, Vec3]:
        if shot.recorded:
            return shot.recorded.position, shot.recorded.velocity, shot.recorded.spin
        drawn = {key: self._random.uniform(*span) for key, span in shot if span}
        start = (MUZZLE_X, drawn["from_left_m"], MUZZLE_Z)
        target = (-drawn["depth_m"], drawn["left_m"], TABLE_HEIGHT + self._court.radius_m)
        topspin_axis = unit(cross(UP, sub(target, start)))
        spin = add_scaled(scale(topspin_axis, drawn["topspin_rad_s"]), UP, -drawn["sidespin_rad_s"])

        def throw(seconds: float) -> Vec3:
            return aim_throw(self._court.flight, start, spin, target, seconds)

        too_fast_s, seconds = 0.05, 0.8
        for _ in range(14):
            middle = (too_fast_s + seconds) / 2
            if norm(throw(middle)) > drawn["speed_m_s"]:
                too_fast_s = middle
            else:
                seconds = middle
        while seconds < _LONGEST_FLIGHT_S and self._is_stopped(
            start, throw(seconds), spin, seconds
        ):
            seconds += 0.01
        return start, throw(seconds), spin

    def _is_stopped(self, start: Vec3, velocity: Vec3, spin: Vec3, seconds: float) -> bool:
        ball = self._court.launch(start, velocity, spin)
        return bool(self._court.advance(ball, round(seconds * 1000) - 10))
