"""Runners on a route. Besides a race's events there is each `step` of a player."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from pydantic import with_config

from courtside_core.names import PLAYERS
from courtside_core.state import Event
from courtside_core.vectors import clamp
from courtside_sports.game import Game
from courtside_sports.jogging.gait import AGILITY, KM_H, strides_hz
from courtside_sports.outdoors.controls import pointer_on, screen_of
from courtside_sports.outdoors.race import FINITE, Racer
from courtside_sports.outdoors.world import STEP_S, RaceWorld, Worn

AREA_SPACING_M = 25.0
APART_M = 0.85
_POINTED_M_S = 9.0 * KM_H  # at the middle of the picture; the foot is rest, and the top twice it


@with_config(FINITE)
@dataclass
class Runner(Racer):
    strides: float = 0.0


def pace_m_s(game: Game, number: int, seconds: float) -> float:
    """A bot's or a rival's: near the set pace, with surges of its own."""
    talent, phase = _character(game.seed, number)
    return game.settings.pace_km_h * KM_H * (talent + 0.06 * math.sin(seconds / 5 + phase))


class World(RaceWorld[Runner]):
    racer, agility = Runner, AGILITY

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._game = game
        self._screens = {
            number: screen_of(game, number)
            for number, player in game.rig.players.items()
            if player.seat == "mouse" or (player.seat == "tracked" and not player.skeletons)
        }
        self._spots_m = lru_cache(maxsize=64)(self._share_out)

    def _move(self, racer: Runner, worn: Worn) -> list[Event]:
        wanted_m_s = self._fresh_order(racer).get("speed_m_s", 0.0)
        if racer.number not in PLAYERS:
            wanted_m_s = pace_m_s(self._game, racer.number, self.race.clock_s)
        elif worn and (screen := self._screens.get(racer.number)):
            wanted_m_s = _POINTED_M_S * (1 + pointer_on(screen, *worn).y)
        wanted_m_s = clamp(wanted_m_s, 0.0, AGILITY.fastest_m_s) * (racer.status == "racing")
        most_m_s = AGILITY.most_m_s2 * STEP_S
        speed_m_s = racer.pursuit[0] + clamp(wanted_m_s - racer.pursuit[0], -most_m_s, most_m_s)
        racer.pursuit, along_m = (speed_m_s, 0.0), racer.along_m + speed_m_s * STEP_S
        self._put(racer, along_m, self._line_m(racer.number, along_m))
        return []

    def _outdoor_line_m(self, racer: Runner, ghost_m: float) -> float:
        return self._line_m(racer.number, racer.along_m + 0.6 * racer.pursuit[0])

    def _line_m(self, number: int, along_m: float) -> float:
        area, share = divmod(max(along_m, 0.0) / AREA_SPACING_M, 1)
        from_m, to_m = (self._spots_m(int(area) + n)[number] for n in (0, 1))
        return from_m + (to_m - from_m) * share * share * (3 - 2 * share)

    def _share_out(self, area: int) -> dict[int, float]:
        """Each runner's own random spot in a check area. Their order holds, so no paths cross."""
        numbers = sorted(self._numbers, key=self.lane_m)
        if not area:
            return {number: self.lane_m(number) for number in numbers}
        span_m = 0.8 * self.course.width_m
        apart_m = min(APART_M, span_m / (len(numbers) - 1))
        spare_m = span_m - apart_m * (len(numbers) - 1)
        shifts_m = sorted(self._game.random(8, area).uniform(0, spare_m, len(numbers)).tolist())
        return {n: rank * apart_m + shifts_m[rank] - span_m / 2 for rank, n in enumerate(numbers)}

    def _show(self, racer: Runner, before: float) -> list[Event]:
        speed_m_s, steps = racer.pursuit[0], int(2 * racer.strides)
        racer.strides += STEP_S * strides_hz(speed_m_s) * (speed_m_s > 0.05)
        is_heard = racer.number in PLAYERS and int(2 * racer.strides) > steps
        return [self._event(racer, "step")] if is_heard else []


@lru_cache(maxsize=16)
def _character(seed: int, number: int) -> tuple[float, float]:
    """The first rival sets the pace."""
    random = np.random.default_rng([seed, 7, number])
    return random.uniform(0.97, 1.03) + 0.05 * (number == len(PLAYERS) + 1), random.uniform(
        0, math.tau
    )
