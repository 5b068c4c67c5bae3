"""A skier's state, and the forces of one step."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import with_config

from courtside_core.vectors import (
    GRAVITY_M_S2,
    Vec3,
    across,
    add_scaled,
    clamp,
    cross,
    dot,
    norm,
    sub,
    unit,
)
from courtside_sports.outdoors.ghost import Agility
from courtside_sports.outdoors.race import FINITE, Racer
from courtside_sports.outdoors.terrain import Terrain
from courtside_sports.outdoors.weather import Weather

STANDING_M2, TUCKED_M2 = 0.84, 0.46  # drag area, after Hoerner (1965)
FULL_EDGE_RAD = math.radians(55)
SIDECUT_M = 13.0
AGILITY = Agility(wander_m_s=1.4, surge_m_s2=1.1, coasting=0.8, most_m_s2=14.0, fastest_m_s=40.0)

_FLAT_GRIP, _EDGE_GRIP = 0.3, 1.1  # the edge pressure that holds, as a share of the normal force
_PLOUGH_FRICTION = 0.45
_DEEP_SNOW_KG_M = 1.2  # snow resistance over speed squared
_FRESH_SNOW_KG_M = 0.04  # the same, for each mm/h
_PUSH_N, _PUSH_W = 220.0, 600.0
_STEPPING_RAD_S = 1.2  # how fast a skier can turn at a standstill
_WEATHERVANE_S = 0.4
_TURNING_EDGE = 0.15


class Stance(NamedTuple):
    """What a skier does. Each is from 0 to 1 or, with two sides, from -1 to 1."""

    edge: float = 0.0
    """To the left."""
    tuck: float = 0.0
    plough: float = 0.0
    push: float = 0.0
    pressure: float = 1.0
    """On the skis, as a share of the skier's weight; up to 2."""
    weight_forward: float = 0.0
    weight_left: float = 0.0

    @property
    def balance(self) -> str:
        """In a turn, the weight belongs over the front of the feet, and to the inside."""
        if abs(self.edge) < _TURNING_EDGE:
            return "straight"
        if self.weight_forward <= 0:
            return "back"
        return "good" if self.weight_left * self.edge > 0 else "outside"

    def limited(self) -> "Stance":
        return Stance(*map(clamp, self, (-1, 0, 0, 0, 0, -1, -1), (1, 1, 1, 1, 2, 1, 1)))


@with_config(FINITE)
@dataclass
class Skier(Racer):
    stance: Stance = field(default_factory=Stance)
    skid_m_s: float = 0.0
    fallen_s: float = 0.0
    """How much longer."""
    in_danger: bool = False
    pushing_s: float = 0.0
    upright: tuple[float, float, float] | None = None
    """Where the head is when the player stands straight."""
    hand_ahead_m: float = 0.0
    balance: str = "straight"
    turning_s: float = 0.0
    balanced_s: float = 0.0
    """Of `turning_s`, with the weight forward and to the inside."""


def snow_friction(weather: Weather) -> float:
    """Least just below freezing: colder snow is like sand, and wet snow sucks."""
    cold, warm = max(-3.0 - weather.temperature_c, 0.0), max(weather.temperature_c, 0.0)
    wet = min(0.006 * warm + 0.005 * weather.rain_mm_h, 0.07)
    return 0.05 + min(0.002 * cold, 0.06) + wet + min(0.01 * weather.snow_mm_h, 0.04)


def glide(
    skier: Skier, terrain: Terrain, weather: Weather, mass_kg: float, depth: float, step_s: float
) -> None:
    """`depth` is 0 on the piste, and 1 in deep snow."""
    stance, up = skier.stance, terrain.normal(*skier.position[:2])
    velocity, normal_m_s2 = across(skier.velocity, up), GRAVITY_M_S2 * up[2]
    speed_m_s, edging = norm(velocity), math.tan(stance.edge * FULL_EDGE_RAD)

    ahead = _along_the_snow(skier.heading, up)
    slip = math.atan2(dot(velocity, cross(up, ahead)), abs(dot(velocity, ahead)) + 0.5)
    stepping = _STEPPING_RAD_S * stance.edge / (1 + speed_m_s)
    skier.heading += step_s * (speed_m_s * edging / SIDECUT_M + stepping + slip / _WEATHERVANE_S)
    ahead = _along_the_snow(skier.heading, up)
    left = cross(up, ahead)

    air = sub(velocity, weather.wind_m_s)
    area_m2 = STANDING_M2 + stance.tuck * (TUCKED_M2 - STANDING_M2)
    drag = 0.5 * weather.air_density_kg_m3 * area_m2 * norm(air) / mass_kg
    pull = across(add_scaled((0.0, 0.0, -GRAVITY_M_S2), air, -drag), up)
    push_n = stance.push * min(_PUSH_N, _PUSH_W / max(speed_m_s, 0.1))
    velocity = add_scaled(velocity, add_scaled(pull, ahead, push_n / mass_kg), step_s)

    # The edges cancel what motion across the skis they can hold, and the rest is a skid.
    hold_m_s = step_s * normal_m_s2 * (_FLAT_GRIP + _EDGE_GRIP * abs(edging) * stance.pressure)
    across_m_s = dot(velocity, left)
    velocity = add_scaled(velocity, left, -clamp(across_m_s, -hold_m_s, hold_m_s))
    skier.skid_m_s = max(abs(across_m_s) - hold_m_s, 0.0)

    friction = (snow_friction(weather) + _PLOUGH_FRICTION * stance.plough) * normal_m_s2
    snow_kg_m = _DEEP_SNOW_KG_M * depth + _FRESH_SNOW_KG_M * min(weather.snow_mm_h, 10.0)
    slowing_m_s = step_s * (friction + snow_kg_m * speed_m_s**2 / mass_kg)
    skier.velocity = add_scaled(velocity, unit(velocity), -min(slowing_m_s, norm(velocity)))
    x, y, _ = add_scaled(skier.position, skier.velocity, step_s)
    skier.position = x, y, terrain.height(x, y)


def _along_the_snow(heading: float, up: Vec3) -> Vec3:
    east, north = math.cos(heading), math.sin(heading)
    return unit((east, north, -(east * up[0] + north * up[1]) / up[2]))
