"""One impulse law for every surface: the ball slides, or it grips and springs back."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from courtside_core.ball.flight import Flight
from courtside_core.ball.model import Surface
from courtside_core.compiled import step
from courtside_core.vectors import (
    Vec3,
    across,
    add,
    add_scaled,
    clamp,
    cross,
    dot,
    limited,
    norm,
    scale,
    sub,
)

RESTING_M_S = 0.1  # slower than this, a ball stays down: its bounce would be under 0.5 mm
_LIVELIEST = 0.97

Material = Any  # one record of this type:
MATERIAL = np.dtype([(name, "f8") for name in Surface.model_fields], align=True)


def material_records(surfaces: Iterable[Surface]) -> NDArray[np.void]:
    return np.array([tuple(surface.model_dump().values()) for surface in surfaces], MATERIAL)


@step
def rebound(
    flight: Flight, material: Material, velocity: Vec3, spin: Vec3, normal: Vec3, surface_m_s: Vec3
) -> tuple[Vec3, Vec3]:
    """Velocity and spin just after meeting a surface that moves at `surface_m_s`."""
    radius, inertia = flight["radius_m"], flight["inertia"]
    relative = sub(velocity, surface_m_s)
    approach = max(0.0, -dot(relative, normal))
    arm = scale(normal, -radius)
    slip = add(across(relative, normal), cross(spin, arm))

    # The slopes were fitted to gentle blows, and must not be followed all the way to zero.
    restitution = material["restitution"] - material["restitution_slope"] * approach
    restitution = clamp(restitution, material["restitution"] / 2, _LIVELIEST)
    grip = max(0.0, material["grip"] - material["grip_slope"] * norm(slip))
    if approach < RESTING_M_S:
        restitution = grip = 0.0

    push = (1.0 + restitution) * approach
    gripping = scale(slip, -(1.0 + grip) * inertia / (1.0 + inertia))
    rub = limited(gripping, (material["friction"] + material["friction_slope"] * norm(slip)) * push)
    velocity = add_scaled(add(velocity, rub), normal, push)
    spin = add_scaled(spin, cross(arm, rub), 1.0 / (inertia * radius**2))
    if approach < RESTING_M_S:
        spin = sub(spin, limited(spin, material["rolling_friction"] * push / (inertia * radius)))
    else:
        spin = add_scaled(spin, normal, (material["twist_kept"] - 1.0) * dot(spin, normal))
    return velocity, spin
