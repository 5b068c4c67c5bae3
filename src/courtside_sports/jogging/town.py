"""A town that grows along any route: a street, its pavements, houses, lamps and trees."""

import math

import numpy as np

from courtside_core.pose import Floats
from courtside_core.vectors import scale
from courtside_sports.outdoors.builder import Builder
from courtside_sports.outdoors.course import Course
from courtside_sports.outdoors.noise import scatter, swell
from courtside_sports.outdoors.route import LEAD_M
from courtside_sports.outdoors.scene import STRETCH_M
from courtside_sports.outdoors.trees import Woods
from courtside_sports.pictures import Field, fade, tinted

_ASPHALT, _PAVING, _PAINT = (0.33, 0.33, 0.34), (0.7, 0.66, 0.6), (0.92, 0.92, 0.88)
_KERB, _IRON, _GRASS = (0.52, 0.51, 0.49), (0.14, 0.18, 0.17), (0.36, 0.55, 0.22)
_GLASS, _LAMP = (0.2, 0.29, 0.38), (1.0, 0.97, 0.8)
_WALLS = [
    *((0.93, 0.8, 0.5), (0.74, 0.36, 0.27), (0.94, 0.9, 0.82)),
    *((0.6, 0.72, 0.76), (0.88, 0.62, 0.5), (0.68, 0.74, 0.58)),
]
_ROOFS = [(0.58, 0.24, 0.17), (0.27, 0.29, 0.33)]
_AWNINGS = [(0.75, 0.13, 0.13), (0.1, 0.4, 0.28), (0.14, 0.25, 0.55)]
_STEP_M, _PAVEMENT_M = 2.0, 2.6
_FRONT_M, _DEPTH_M, _STOREY_M = 10.0, 9.0, 3.1


def lawns(points: Floats, normals: Floats, cell_m: float) -> Floats:
    x, y, _ = np.moveaxis(points, 2, 0)
    tufts = 0.9 + 0.16 * scatter(x / cell_m, y / cell_m, 3)
    return tinted(tufts * (1 - 0.35 * fade(swell(x, y, 200.0, 6), 0.3) * (cell_m > 16)), _GRASS)


def gardens(course: Course) -> Woods:
    kerb_m = course.width_m / 2 + _PAVEMENT_M

    def density(x: Floats, y: Floats) -> Floats:
        beyond_m = course.route.distance_m(x, y, kerb_m + 90) - kerb_m
        nearest_m = np.where(_is_park(x, y), 1.5, _DEPTH_M + 4)
        return np.select([beyond_m < nearest_m, beyond_m < 26], [0.0, 0.55], 0.02)

    return Woods(course.terrain, density, "broadleaf")


def furnish(builder: Builder, from_m: float) -> None:
    half_m = builder.course.width_m / 2
    until_m = min(from_m + STRETCH_M, builder.course.route.length_m + LEAD_M)
    for along_m in np.arange(from_m, until_m, _STEP_M).tolist():
        step, tone = (along_m, along_m + _STEP_M), 1 + 0.03 * math.sin(7.3 * along_m)
        builder.strip(scale(_ASPHALT, tone), step, (-half_m, half_m), 0.045)
        if not along_m % (3 * _STEP_M):
            builder.strip(_PAINT, step, (-0.07, 0.07), 0.06)
        for side in (-1, 1):
            for colour, near_m, far_m in (
                (_KERB, 0.0, 0.25),
                (scale(_PAVING, tone), 0.25, _PAVEMENT_M),
            ):
                right_m, left_m = sorted((side * (half_m + near_m), side * (half_m + far_m)))
                builder.strip(colour, step, (right_m, left_m), 0.03)
    random = np.random.default_rng(round(from_m + STRETCH_M))
    for side in (-1, 1):
        builder.stand(from_m + 10 * (2 + side), side * (half_m + 0.5))
        builder.post(_IRON, 0.11, 4.2)
        builder.post(_LAMP, 0.34, 4.65, 4.2)
        for along_m in np.arange(from_m, until_m, _FRONT_M).tolist():
            if _has_room(builder.course, along_m, side):
                builder.stand(along_m, side * (half_m + _PAVEMENT_M), side * math.pi / 2)
                _house(builder, random)


def _is_park(x: Floats, y: Floats) -> Field:
    return swell(x, y, 60.0, 14) > 0.55


def _has_room(course: Course, along_m: float, side: int) -> bool:
    """Not in a park, nor on the inside of a corner, nor across another street."""
    kerb_m = course.width_m / 2 + _PAVEMENT_M
    x, y, heading = course.route.at(along_m, side * kerb_m)
    ahead, out = np.meshgrid((-_FRONT_M / 2, 0, _FRONT_M / 2), (0, side * _DEPTH_M))
    cos, sin = math.cos(heading), math.sin(heading)
    xs, ys = x + ahead * cos - out * sin, y + ahead * sin + out * cos
    is_clear = course.route.distance_m(xs, ys, kerb_m).min() > kerb_m - 0.8
    return is_clear and not _is_park(xs, ys).any()


def _house(builder: Builder, random: np.random.Generator) -> None:
    storeys, wall = int(random.integers(2, 5)), _WALLS[random.integers(len(_WALLS))]
    builder.house(
        wall, _ROOFS[random.integers(len(_ROOFS))], (_DEPTH_M, _FRONT_M, storeys * _STOREY_M + 0.4)
    )
    for storey in range(1, storeys):
        sill_m = storey * _STOREY_M + 0.9
        for left_m in (-3.6, -1.2, 1.2, 3.6):
            builder.sign(
                _PAINT, -0.04, (left_m - 0.7, sill_m - 0.12), (left_m + 0.7, sill_m + 1.72)
            )
            builder.sign(_GLASS, -0.08, (left_m - 0.57, sill_m), (left_m + 0.57, sill_m + 1.6))
    awning = _AWNINGS[random.integers(len(_AWNINGS))]
    builder.sign(awning, -0.05, (2.7, 0.0), (3.9, 2.3))
    builder.sign(_GLASS, -0.05, (-4.1, 0.6), (1.8, 2.5))
    if random.random() < 0.6:
        cloth = (-1.2, 2.0, 2.35), (-1.2, -4.3, 2.35), (0.0, -4.3, 3.0), (0.0, 2.0, 3.0)
        builder.face(awning, *cloth)
        builder.face(awning, *reversed(cloth))
