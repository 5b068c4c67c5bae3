"""Many shots at once, on the live kernel and every core."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from courtside_core.ball import kernel as live
from courtside_core.ball.court import NO_BLADES, NO_PATH, Court
from courtside_core.ball.flight import Flight
from courtside_core.ball.solids import TOUCHING_M
from courtside_core.clock import TICK_S
from courtside_core.compiled import kernel, routine, step, store, vec3_at
from courtside_core.errors import CourtsideError
from courtside_core.pose import Floats
from courtside_core.state import BALL_LIMITS
from courtside_core.vectors import Vec3, dot, lerp, norm

LONGEST_S = 60.0
_SHOTS_A_TASK = 256  # few enough that the cores finish together, and that Ctrl-C is prompt
_LONGEST_RUN_S = 0.1  # in which gravity adds less than 1 m/s

# Ball, a spare one, hits, and the empty blades and path. Kernels cannot allocate their own.
_Workspace = tuple[Floats, Floats, Floats, Floats, Floats]


class Prediction(NamedTuple):
    """NaN where a ball never lands, or has no time."""

    landing_t: Floats
    landing_xy: Floats
    position: Floats


class ShotError(CourtsideError):
    def __init__(self, row: int, column: int, reason: str) -> None:
        """Columns count through x y z vx vy vz wx wy wz t."""
        super().__init__(f"shot {row}: {reason}")
        self.row, self.column, self.reason = row, column, reason


def predict(
    court: Court, starts: ArrayLike, t: ArrayLike = math.nan, *, tick_s: float = TICK_S
) -> Prediction:
    """Where each ball first comes down to z = 0, and where its centre is `t` seconds on.

    `starts` is x y z vx vy vz wx wy wz, or rows of them. `t` is one time, one for each shot, or
    a row of times for each; the positions have its shape, and then x y z.
    """
    try:
        starts, times = np.asarray(starts, float), np.asarray(t, float)
    except (TypeError, ValueError) as error:
        raise CourtsideError(f"shots and times should be arrays of numbers: {error}") from None
    if starts.shape[-1:] != (9,):
        raise CourtsideError(f"a shot is x y z vx vy vz wx wy wz, but the shape is {starts.shape}")
    if not 1e-6 <= tick_s <= _LONGEST_RUN_S:
        raise CourtsideError(f"tick_s must be from 1e-06 to {_LONGEST_RUN_S:g}")
    shots = starts.shape[:-1]
    if times.ndim == 0:
        times = np.full(shots, times)
    if times.shape[: len(shots)] != shots:
        raise CourtsideError(f"times of shape {times.shape} do not fit shots of shape {shots}")
    rows = np.array(starts.reshape(-1, 9), order="C")
    row_times = np.array(times.reshape(len(rows), math.prod(times.shape[len(shots) :])), order="C")
    _check(rows, row_times)
    landings = np.full((len(rows), 3), np.nan)
    positions = np.full((*row_times.shape, 3), np.nan)

    def fly_from(first: int) -> None:
        part = slice(first, first + _SHOTS_A_TASK)
        balls, hits = np.empty((2, live.BALL_WIDTH)), np.empty((live.MOST_SOLIDS, live.HIT_WIDTH))
        workspace = balls[0], balls[1], hits, NO_BLADES, NO_PATH
        shares = rows[part], row_times[part], landings[part], positions[part]
        _fly_all(court.flight, court.fixed, float(tick_s), workspace, *shares)

    if len(rows) <= _SHOTS_A_TASK:
        fly_from(0)
    else:
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            list(pool.map(fly_from, range(0, len(rows), _SHOTS_A_TASK)))
    landings = landings.reshape(*shots, 3)
    return Prediction(landings[..., 0], landings[..., 1:], positions.reshape(*times.shape, 3))


def _check(starts: Floats, times: Floats) -> None:
    vectors = starts.reshape(-1, 3, 3)
    allowed = np.einsum("nij,nij->ni", vectors, vectors) <= np.square([*BALL_LIMITS.values()])
    if not allowed.all():
        row, which = np.argwhere(~allowed)[0].tolist()
        name, limit = list(BALL_LIMITS.items())[which]
        column = 3 * which + int(np.abs(vectors[row, which]).argmax())
        raise ShotError(row, column, f"the {name} must be finite and at most {limit:g} in SI units")
    wrong = (times < np.fmax.accumulate(times, axis=1)) | (times < 0) | (times > LONGEST_S)
    if wrong.any():
        order = ", in rising order" if times.shape[1] > 1 else ""
        reason = f"t must be from 0 to {LONGEST_S:g} s after the start{order}"
        raise ShotError(int(wrong.any(axis=1).argmax()), 9, reason)


@kernel
def _fly_all(
    flight: Flight,
    court: live.Court,
    tick_s: float,
    workspace: _Workspace,
    starts: Floats,
    times: Floats,
    landings: Floats,
    positions: Floats,
) -> None:
    ball, spare, hits, no_blades, no_path = workspace
    for shot in range(len(starts)):
        for index in range(9):
            ball[index] = starts[shot, index]
        live.launch(flight, ball)
        tick, sample, watching = 0, 0, True
        while watching or sample < times.shape[1]:
            due_s = times[shot, sample] if sample < times.shape[1] else 2 * LONGEST_S
            if math.isnan(due_s):
                sample += 1
                continue
            ticks = int(due_s / tick_s) - tick
            if ticks == 0:
                for index in range(live.BALL_WIDTH):
                    spare[index] = ball[index]
                rest_s = max(0.0, due_s - tick * tick_s)
                live.advance(flight, court, no_blades, spare, ticks + 1, rest_s, hits, no_path)
                store(positions[shot, sample], 0, vec3_at(spare, live.POSITION))
                sample += 1
                continue
            if watching:
                ticks = min(ticks, max(1, int(_surely_no_landing_s(flight, ball) / tick_s)))
                live.forget_contacts(ball)
            before = vec3_at(ball, live.POSITION)
            found = live.advance(flight, court, no_blades, ball, ticks, tick_s, hits, no_path)
            if watching:
                after_s, where = _landing(flight, before, hits[:found], ball, ticks, tick_s)
                if after_s >= 0.0:
                    store(landings[shot], 0, (tick * tick_s + after_s, where[0], where[1]))
                watching = after_s < 0.0 and tick * tick_s < LONGEST_S and _may_land(flight, ball)
            tick += ticks


@step
def _twice_kinetic(flight: Flight, ball: Floats) -> float:
    """Twice the kinetic energy for each kilogram: a bounce can turn all the spin into speed."""
    velocity, spin = vec3_at(ball, live.VELOCITY), vec3_at(ball, live.SPIN)
    return dot(velocity, velocity) + flight["inertia"] * flight["radius_m"] ** 2 * dot(spin, spin)


@step
def _surely_no_landing_s(flight: Flight, ball: Floats) -> float:
    wind_m_s = norm(vec3_at(flight["wind_m_s"], 0))
    fastest_m_s = math.sqrt(_twice_kinetic(flight, ball)) + 2.0 * wind_m_s + 1.0
    return min(_LONGEST_RUN_S, abs(ball[2] - flight["radius_m"]) / fastest_m_s)


@step
def _may_land(flight: Flight, ball: Floats) -> bool:
    """In still air, a ball that lacks the energy to get back up never will."""
    lacking = 2.0 * flight["sinking_m_s2"] * -ball[2] - _twice_kinetic(flight, ball)
    return lacking < 0.0 or norm(vec3_at(flight["wind_m_s"], 0)) > 0.0


@routine
def _landing(
    flight: Flight, start: Vec3, hits: Floats, ball: Floats, ticks: int, tick_s: float
) -> tuple[float, Vec3]:
    """When and where the ball came down on its way from `start` through `hits`; -1 if it didn't."""
    level_m, start_s = flight["radius_m"], 0.0
    for corner in range(len(hits) + 1):
        end, end_s = vec3_at(ball, live.POSITION), ticks * tick_s
        if corner < len(hits):
            hit = hits[corner]
            end, end_s = vec3_at(hit, 0), hit[live.TICK] * tick_s + hit[live.SECONDS_INTO_TICK]
            if abs(end[2] - level_m) <= 2 * TOUCHING_M and hit[live.NORMAL + 2] > 0.99:
                return end_s, end
        if start[2] >= level_m > end[2]:
            share = (start[2] - level_m) / (start[2] - end[2])
            return start_s + share * (end_s - start_s), lerp(start, end, share)
        start, start_s = end, end_s
    return -1.0, start
