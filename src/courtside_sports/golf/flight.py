"""A ball's whole way to rest: through the air on the shared kernel, and then over the turf."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from courtside_core.ball.court import Court, unpack
from courtside_core.ball.impact import rebound
from courtside_core.ball.model import Air
from courtside_core.clock import MS, SECOND, TICK_NS
from courtside_core.pose import Floats
from courtside_core.vectors import (
    GRAVITY_M_S2,
    ZERO,
    Vec3,
    across,
    add_scaled,
    clamp,
    dot,
    limited,
    norm,
    scale,
    unit,
)
from courtside_sports.golf.course import Lie
from courtside_sports.golf.settings import Coefficients, Turf
from courtside_sports.outdoors.terrain import Terrain
from courtside_sports.outdoors.weather import Spot, Weather

STEP_NS = 10 * MS
CUP_RADIUS_M = 0.054
_STEP_S, _TICKS = STEP_NS / SECOND, STEP_NS // TICK_NS
_MOST_STEPS, _STEPS_A_HOP, _STEPS_A_LIE = 4000, 100, 5
_ROLLS_BELOW_M_S = 0.6  # off the ground, which would be a hop of 2 cm
_CAPTURE_M_S = 1.63  # the fastest that drops, over the cup's middle
_PITCH_RAD_PER_M_S, _STEEPEST_PITCH_RAD = math.radians(15) / 20, 0.7
_WETTEST_MM_H = 4.0

Motion = tuple[Vec3, Vec3, Vec3]  # position, velocity and spin


class Ground(NamedTuple):
    terrain: Terrain
    lie: Callable[[Spot], Lie]
    pin: Spot


class Flight(NamedTuple):
    rows: Floats
    """Position, velocity and spin at every STEP_NS."""
    touches: list[tuple[int, str]]
    """The row of each bounce, with its lie. The last is where it stopped, perhaps the `cup`."""

    def at(self, after_ns: int) -> Motion:
        row, share = divmod(min(max(after_ns, 0) / STEP_NS, len(self.rows) - 1), 1)
        first, second = self.rows[int(row)], self.rows[math.ceil(row + share)]
        return unpack((first + share * (second - first)).tolist())

    @property
    def end(self) -> Spot:
        return float(self.rows[-1, 0]), float(self.rows[-1, 1])


def air_in(weather: Weather) -> Air:
    return Air(density_kg_m3=weather.air_density_kg_m3, wind_m_s=limited(weather.wind_m_s, 49.0))


class Flier:
    def __init__(self, coefficients: Coefficients) -> None:
        self._given, self._radius_m = coefficients, coefficients.ball.radius_m
        self._court = lru_cache(maxsize=4)(lambda each: Court(coefficients.ball, air_in(each)))
        self.fly = lru_cache(maxsize=64)(self._fly)
        self._court(Weather()).trace(ZERO, ZERO, ZERO, 1)  # loads the kernel now, not in play

    def turf(self, lie: Lie) -> Turf:
        return getattr(self._given, lie, self._given.rough)

    def _fly(self, start: Motion, weather: Weather, ground: Ground) -> Flight:
        """Rain or snow softens the turf, and slows a rolling ball."""
        court, wetness = self._court(weather), min(weather.precipitation_mm_h / _WETTEST_MM_H, 1.0)
        rows, touches = [[*start[0], *start[1], *start[2]]], []
        while len(rows) < _MOST_STEPS and not self._is_rolling(rows[-1], ground.terrain):
            path = court.trace(*unpack(rows[-1]), _STEPS_A_HOP * _TICKS)[0][_TICKS::_TICKS]
            for row in path.tolist():
                rows.append(row)
                if self._height_m(row, ground.terrain) <= 0.0:
                    lie = ground.lie((row[0], row[1]))
                    rows[-1] = self._bounced(court, row, ground.terrain, self.turf(lie), wetness)
                    touches.append((len(rows) - 1, str(lie)))
                    break
        is_holed = self._roll(rows, ground, 1.0 + 0.3 * wetness)
        rows[-1][3:] = [0.0] * 6
        ending = "cup" if is_holed else ground.lie((rows[-1][0], rows[-1][1]))
        return Flight(np.array(rows), [*touches, (len(rows) - 1, ending)])

    def _height_m(self, row: list[float], terrain: Terrain) -> float:
        return row[2] - self._radius_m - terrain.height(row[0], row[1])

    def _is_rolling(self, row: list[float], terrain: Terrain) -> bool:
        rising_m_s = dot(unpack(row)[1], terrain.normal(row[0], row[1]))
        return self._height_m(row, terrain) < 0.001 and abs(rising_m_s) < _ROLLS_BELOW_M_S

    def _bounced(
        self, court: Court, row: list[float], terrain: Terrain, turf: Turf, wetness: float
    ) -> list[float]:
        """The ball digs in, and rebounds from the far side of its own pitch mark."""
        (x, y, _), velocity, spin = unpack(row)
        normal = terrain.normal(x, y)
        along, sinking_m_s = across(velocity, normal), max(-dot(velocity, normal), 0.0)
        pitch_rad = turf.give * (1 + wetness) * _PITCH_RAD_PER_M_S * sinking_m_s
        steepest_rad = min(_STEEPEST_PITCH_RAD, math.atan2(norm(along), norm(velocity)))
        wall = add_scaled(normal, unit(along), -math.tan(min(pitch_rad, steepest_rad)))
        velocity, spin = rebound(court.flight, vars(turf), velocity, spin, unit(wall), ZERO)
        velocity = add_scaled(velocity, normal, max(0.0, -dot(velocity, normal)))
        return list(map(float, (x, y, terrain.height(x, y) + self._radius_m, *velocity, *spin)))

    def _roll(self, rows: list[list[float]], ground: Ground, slowing: float) -> bool:
        """Adds rows until the ball rests or drops. A solid ball feels 5/7 of a slope."""
        x, y, _, east, north, *_ = rows[-1]
        pull_m_s2 = GRAVITY_M_S2 / (1 + self._given.ball.inertia)
        for step in range(_MOST_STEPS - len(rows)):
            if step % _STEPS_A_LIE == 0:
                turf = self.turf(ground.lie((x, y)))
            ploughing_m_s2 = turf.ploughing_per_m * min(east**2 + north**2, 400.0)
            braking_m_s2 = slowing * (GRAVITY_M_S2 * turf.rolling_friction + ploughing_m_s2)
            height_m, rise_x, rise_y = ground.terrain.ground(x, y)
            free = east - pull_m_s2 * rise_x * _STEP_S, north - pull_m_s2 * rise_y * _STEP_S, 0.0
            if norm(free) <= braking_m_s2 * _STEP_S:
                break
            after = scale(free, 1 - braking_m_s2 * _STEP_S / norm(free))
            move = (east + after[0]) * _STEP_S / 2, (north + after[1]) * _STEP_S / 2, 0.0
            east, north, _ = after
            if _drops((ground.pin[0] - x, ground.pin[1] - y, 0.0), move):
                rows.append([*ground.pin, height_m - 0.08, *ZERO, *ZERO])
                return True
            x, y = x + move[0], y + move[1]
            spin = -north / self._radius_m, east / self._radius_m, 0.0
            height_m += rise_x * move[0] + rise_y * move[1]
            rows.append([x, y, height_m + self._radius_m, *after, *spin])
        return math.dist((x, y), ground.pin) < CUP_RADIUS_M


def _drops(to_cup: Vec3, move: Vec3) -> bool:
    """As it passes nearest to the cup's middle. The further off, the slower it must be."""
    share = dot(to_cup, move) / (dot(move, move) + 1e-18)
    off = norm(add_scaled(to_cup, move, -clamp(share, 0.0, 1.0))) / CUP_RADIUS_M
    return share <= 1.0 and norm(move) / _STEP_S < _CAPTURE_M_S * (1 - off**2)
