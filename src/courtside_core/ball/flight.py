"""A ball in the air: gravity, buoyancy, drag, Magnus lift and the decay of spin."""

import math
from typing import Any

import numpy as np

from courtside_core.ball.model import Air, Ball
from courtside_core.compiled import step, vec3_at
from courtside_core.pose import Floats
from courtside_core.vectors import GRAVITY_M_S2, Vec3, add_scaled, cross, dot, norm, scale, sub

# Drag and lift are resampled on this grid, so knots that lie on it are kept exactly.
SPEED_STEP_M_S, SPEED_KNOTS = 0.5, 161
RATIO_STEP, RATIO_KNOTS = 0.05, 81

Motion = tuple[Vec3, Vec3, Vec3, Vec3]  # position, velocity, spin, acceleration
Flight = Any  # one record of this type:
FLIGHT = np.dtype(
    [
        ("radius_m", "f8"),
        ("inertia", "f8"),
        ("sinking_m_s2", "f8"),
        ("spin_decay_per_m", "f8"),
        ("wind_m_s", "f8", 3),
        ("drag_and_lift_per_m", "f8", (SPEED_KNOTS, RATIO_KNOTS, 4, 2)),
    ],
    align=True,
)
_STANDARD_AIR = Air()


def flight_record(ball: Ball, air: Air) -> Flight:
    tables = ball.aerodynamics
    area_m2 = math.pi * ball.radius_m**2
    displaced_kg = air.density_kg_m3 * area_m2 * ball.radius_m * 4 / 3
    record = np.zeros(1, FLIGHT)[0]
    record["radius_m"] = ball.radius_m
    record["inertia"] = ball.inertia
    record["sinking_m_s2"] = GRAVITY_M_S2 * (1 - displaced_kg / ball.mass_kg)
    thickness = air.density_kg_m3 / _STANDARD_AIR.density_kg_m3
    record["spin_decay_per_m"] = tables.spin_decay_per_m * thickness
    record["wind_m_s"] = air.wind_m_s
    speeds = np.arange(SPEED_KNOTS + 1) * SPEED_STEP_M_S
    ratios = np.arange(RATIO_KNOTS + 1) * RATIO_STEP
    for index, table in enumerate((tables.drag, tables.lift)):
        rows = np.array([np.interp(ratios, tables.spin_ratios, row) for row in table])
        grid = np.array([np.interp(speeds, tables.speeds_m_s, column) for column in rows.T]).T
        per_m = grid * air.density_kg_m3 * area_m2 / (2 * ball.mass_kg)
        record["drag_and_lift_per_m"][..., index] = _bilinear_terms(per_m)
    return record


@step
def acceleration(flight: Flight, velocity: Vec3, spin: Vec3) -> Vec3:
    return _acceleration(flight, sub(velocity, vec3_at(flight["wind_m_s"], 0)), spin, 0.0)


@step
def fly(flight: Flight, motion: Motion, seconds: float) -> Motion:
    """One step of velocity Verlet: second order, for one look at the tables."""
    position, velocity, spin, before = motion
    airflow = sub(velocity, vec3_at(flight["wind_m_s"], 0))
    decay_s_m = flight["spin_decay_per_m"] * seconds
    after = _acceleration(flight, add_scaled(airflow, before, seconds), spin, decay_s_m)
    decay = decay_s_m * norm(add_scaled(airflow, before, seconds / 2))
    spin = scale(spin, 1.0 - decay + decay * decay / 2)
    halfway = add_scaled(velocity, before, seconds / 2)
    position = add_scaled(position, halfway, seconds)
    return position, add_scaled(halfway, after, seconds / 2), spin, after


@step
def _acceleration(flight: Flight, airflow: Vec3, spin: Vec3, decay_s_m: float) -> Vec3:
    """With the spin less a share of `decay_s_m` times the air speed.

    A step costs its longest chain of operations, so here no root or division waits for another.
    """
    speed_squared, spin_rate = dot(airflow, airflow) + 1e-60, norm(spin) + 1e-30
    speed = math.sqrt(speed_squared)
    columns_m_s = flight["radius_m"] / RATIO_STEP * spin_rate
    along = abs(columns_m_s / speed_squared * speed - columns_m_s * decay_s_m)
    # In this order a NaN selects the last knot, so it cannot index outside the table.
    down, along = min(SPEED_KNOTS - 1.0, speed / SPEED_STEP_M_S), min(RATIO_KNOTS - 1.0, along)
    drag, lift = _between(flight, down, along, 0), _between(flight, down, along, 1)
    sideways = scale(cross(spin, airflow), speed * (1.0 / spin_rate))
    sinking = 0.0, 0.0, flight["sinking_m_s2"]
    return sub(scale(sideways, lift), add_scaled(sinking, scale(airflow, speed), drag))


@step
def _between(flight: Flight, down: float, along: float, which: int) -> float:
    table, row, column = flight["drag_and_lift_per_m"], np.uint32(down), np.uint32(along)
    return (table[row, column, 0, which] + table[row, column, 1, which] * down) + (
        table[row, column, 2, which] * along + table[row, column, 3, which] * (down * along)
    )


def _bilinear_terms(grid: Floats) -> Floats:
    """For each cell, the factors of 1, row, column and row times column."""
    row, column = np.indices((SPEED_KNOTS, RATIO_KNOTS))
    twist = np.diff(np.diff(grid, axis=0), axis=1)
    down = np.diff(grid, axis=0)[:, :-1] - twist * column
    along = np.diff(grid, axis=1)[:-1] - twist * row
    level = grid[:-1, :-1] - down * row - along * column - twist * row * column
    return np.dstack([level, down, along, twist])
