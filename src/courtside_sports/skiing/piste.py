"""The mountain's colours, and what lines the piste."""

import numpy as np

from courtside_core.pose import Floats
from courtside_sports.outdoors.builder import Builder
from courtside_sports.outdoors.course import Course, Mark
from courtside_sports.outdoors.noise import scatter, swell
from courtside_sports.outdoors.scene import STRETCH_M
from courtside_sports.pictures import fade, tinted

_SNOW, _ROCK, _FOREST = (0.95, 0.96, 0.97), (0.36, 0.35, 0.38), (0.2, 0.32, 0.3)
_RED, _BLUE, _DYE = (0.95, 0.13, 0.12), (0.1, 0.3, 0.95), (0.42, 0.66, 0.95)
_ORANGE, _BLACK, _TRACK = (1.0, 0.5, 0.08), (0.12, 0.12, 0.13), (0.84, 0.87, 0.93)
_TIMBER, _GLASS = (0.5, 0.3, 0.16), (1.0, 0.9, 0.55)
_STEP_M = 4.0


def snow_cover(points: Floats, normals: Floats, cell_m: float) -> Floats:
    """Bare rock where it is steep, and dark woods too far off for trees to be drawn."""
    x, y, z = np.moveaxis(points, 2, 0)
    drifts = scatter(x / cell_m, y / cell_m, 3)[..., None] * (0.075, 0.06, 0.03)
    colours = _SNOW - drifts
    if cell_m >= 32:
        woods = fade(swell(x, y, 260.0, 6) + 0.2, 0.3) * (1 - fade(z, 160.0))
        colours += 0.8 * woods[..., None] * (_FOREST - colours)
    rock = fade(0.84 - normals[..., 2] + 0.12 * swell(x, y, 90.0, 4), 0.1) * (cell_m > 8)
    return colours + tinted(rock, _ROCK) - rock[..., None] * colours


def furnish(builder: Builder, from_m: float) -> None:
    course = builder.course
    half_m, random = course.width_m / 2, np.random.default_rng(round(from_m + STRETCH_M))
    for along_m in np.arange(from_m, from_m + STRETCH_M, _STEP_M).tolist():
        for side in (-half_m, half_m):
            builder.strip(_DYE, (along_m, along_m + _STEP_M), (side - 0.2, side + 0.2), 0.08)
    for along_m in (from_m, from_m + STRETCH_M / 2):
        for side in (-half_m - 1, half_m + 1):
            builder.stand(along_m, side)
            builder.post(_BLACK, 0.07, 1.3)
            builder.post(_ORANGE, 0.09, 2.0, 1.3)
    for along_m, left_m in random.uniform(
        (from_m, -0.7 * half_m), (from_m + STRETCH_M, 0.7 * half_m), (14, 2)
    ).tolist():
        _old_track(builder, along_m, left_m, random.uniform(-0.35, 0.35))
    for mark in course.marks:
        if mark.kind == "gate" and from_m <= mark.along_m < from_m + STRETCH_M:
            _gate(builder, mark)
    if from_m <= course.route.length_m + 30 < from_m + STRETCH_M:
        _lodge(builder, course)


def _old_track(builder: Builder, along_m: float, left_m: float, slant: float) -> None:
    """Snow is so plain that speed would not show without them."""
    for step in range(4):
        for ski_m in (left_m, left_m + 0.3):
            start, end = (
                (along_m + 2 * n, ski_m + slant * n * (3 - 0.55 * n)) for n in (step, step + 1)
            )
            builder.streak(_TRACK, start, end, 0.07, 0.025)


def _gate(builder: Builder, gate: Mark) -> None:
    colour = _RED if gate.number % 2 else _BLUE
    for side in (-1, 1):
        inner_m = gate.left_m + side * gate.width_m / 2
        for left_m in (inner_m, inner_m + side * 0.8):
            builder.stand(gate.along_m, left_m)
            builder.post(colour, 0.06, 1.9)
        builder.stand(gate.along_m, inner_m + side * 0.4)
        builder.box(colour, (-0.01, -0.4, 1.15), (0.01, 0.4, 1.85))


def _lodge(builder: Builder, course: Course) -> None:
    builder.stand(course.route.length_m + 30, course.width_m / 2 + 9, 0.7)
    builder.house(_TIMBER, _SNOW, (9.0, 16.0, 5.5))
    for left_m in (-6.0, -3.0, 1.0, 4.0):
        for height_m in (1.0, 3.4):
            builder.sign(_GLASS, -0.05, (left_m, height_m), (left_m + 1.8, height_m + 1.3))
