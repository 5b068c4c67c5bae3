"""The coefficients of a ball and of what it meets. A sport supplies them as data."""

from itertools import pairwise
from typing import Annotated, NamedTuple

from pydantic import Field, model_validator

from courtside_core.documents import Section, fault
from courtside_core.vectors import ZERO, Vec3

_Share = Annotated[float, Field(ge=0.0, le=1.0)]
_Slope = Annotated[float, Field(ge=0.0)]


class Surface(Section):
    """How a ball rebounds. Within these ranges, no bounce off a still surface gains energy."""

    restitution: _Share
    restitution_slope: _Slope = 0.0
    """Lost for each m/s of approach speed."""
    friction: float = Field(ge=0.0, le=10.0)
    friction_slope: _Slope = 0.0
    """Gained for each m/s of slip."""
    grip: _Share = 0.0
    """Restitution along the surface: 0 leaves the ball rolling, and rubber springs back."""
    grip_slope: _Slope = 0.0
    """Lost for each m/s of slip."""
    twist_kept: _Share = 1.0
    """The share of the spin about the surface's normal that survives."""
    rolling_friction: _Share = 0.01


class Aerodynamics(Section):
    """Drag and lift coefficients: a row for each air speed, a column for each spin ratio."""

    speeds_m_s: list[Annotated[float, Field(ge=0.0, le=80.0)]]
    spin_ratios: list[Annotated[float, Field(ge=0.0, le=4.0)]]
    drag: list[list[Annotated[float, Field(ge=0.0, le=2.0)]]]
    lift: list[list[Annotated[float, Field(ge=-2.0, le=2.0)]]]
    spin_decay_per_m: float = Field(ge=0.0, le=1.0)

    @model_validator(mode="after")
    def _is_a_table(self) -> "Aerodynamics":
        for key in ("speeds_m_s", "spin_ratios"):
            knots = getattr(self, key)
            if not knots or any(low >= high for low, high in pairwise(knots)):
                raise fault("must be a list of rising numbers", key)
        for key in ("drag", "lift"):
            shape = [len(row) for row in getattr(self, key)]
            if shape != [len(self.spin_ratios)] * len(self.speeds_m_s):
                raise fault("needs a row for each speed and a column for each spin ratio", key)
        return self


class Ball(Section):
    radius_m: float = Field(ge=0.005, le=0.5)
    mass_kg: float = Field(ge=0.001, le=10.0)
    inertia: float = Field(gt=0.0, le=1.0)
    """The moment of inertia over mass times radius squared."""
    aerodynamics: Aerodynamics


_WindSpeed = Annotated[float, Field(ge=-50.0, le=50.0)]


class Air(Section):
    density_kg_m3: float = Field(1.204, ge=0.0, le=5.0)
    wind_m_s: tuple[_WindSpeed, _WindSpeed, _WindSpeed] = ZERO


class Box(NamedTuple):
    """A fixed solid between two corners. With no height it is a plane, felt only from above."""

    name: str
    low: Vec3
    high: Vec3
    surface: Surface


class Blade(NamedTuple):
    """A disc whose x axis points out of its front face."""

    radius_m: float
    thickness_m: float
    front: Surface
    back: Surface
    rim: Surface
