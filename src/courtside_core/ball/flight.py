"""A ball in the air: gravity, buoyancy, drag, Magnus lift and the decay of spin."""

import math
from typing import Any

import numpy as np

from courtside_core.ball.model import Air, Ball
from courtside_core.compiled import step, vec3_at
from courtside_core.vectors import Vec3, add, add_scaled, cross, norm, scale, sub

GRAVITY_M_S2 = 9.81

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
        ("drag_and_lift_per_m", "f8", (SPEED_KNOTS + 1, RATIO_KNOTS + 1, 2)),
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
        record["drag_and_lift_per_m"][:, :, index] = per_m
    return record


@step
def acceleration(flight: Flight, velocity: Vec3, spin: Vec3) -> Vec3:
    airflow = sub(velocity, vec3_at(flight["wind_m_s"], 0))
    speed, spin_rate = norm(airflow) + 1e-30, norm(spin) + 1e-30
    drag, lift = _drag_and_lift(flight, speed, flight["radius_m"] * spin_rate / speed)
    sideways = scale(cross(spin, airflow), speed / spin_rate)
    x, y, z = add_scaled(scale(sideways, lift), scale(airflow, speed), -drag)
    return x, y, z - flight["sinking_m_s2"]


@step
def fly(flight: Flight, motion: Motion, seconds: float) -> Motion:
    """One step of velocity Verlet: second order, for one look at the tables."""
    position, velocity, spin, before = motion
    guess = add_scaled(velocity, before, seconds)
    air_speed = norm(sub(velocity, vec3_at(flight["wind_m_s"], 0)))
    spin = scale(spin, 1.0 - flight["spin_decay_per_m"] * air_speed * seconds)
    after = acceleration(flight, guess, spin)
    position = add_scaled(position, add_scaled(velocity, before, seconds / 2), seconds)
    return position, add_scaled(velocity, add(before, after), seconds / 2), spin, after


@step
def _drag_and_lift(flight: Flight, speed: float, spin_ratio: float) -> tuple[float, float]:
    # In this order a NaN selects the last knot, so it cannot index outside the table.
    down = min(SPEED_KNOTS - 1.0, speed * (1 / SPEED_STEP_M_S))
    along = min(RATIO_KNOTS - 1.0, spin_ratio * (1 / RATIO_STEP))
    return _between(flight, down, along, 0), _between(flight, down, along, 1)


@step
def _between(flight: Flight, down: float, along: float, which: int) -> float:
    table = flight["drag_and_lift_per_m"]
    row, column = np.uint32(down), np.uint32(along)
    below, right = down - row, along - column
    left_value = table[row, column, which] * (1 - below) + table[row + 1, column, which] * below
    right_value = (
        table[row, column + 1, which] * (1 - below) + table[row + 1, column + 1, which] * below
    )
    return left_value + (right_value - left_value) * right
