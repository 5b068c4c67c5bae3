"""A hall 6 m long, 4 m wide and 3 m high. Its light and shadows are painted on."""

import itertools
from dataclasses import replace
from functools import cache, partial

import numpy as np

from courtside_core.pose import Pose
from courtside_core.scene import Geometry, Item, Paint, Pixels
from courtside_core.shapes import sheet
from courtside_core.vectors import FORWARD, UP, ZERO, Vec3
from courtside_sports import pictures
from courtside_sports.pictures import Field, fade, metres, softened, tinted, to_pixels

LENGTH_M, WIDTH_M, HEIGHT_M = 6.0, 4.0, 3.0
_PER_M = 240  # before softening, which keeps least along the hall: players see that at a slant
_DADO_M = 0.95
_MAPLE, _OAK, _BRICK = (0.86, 0.68, 0.45), (0.52, 0.36, 0.22), (0.63, 0.35, 0.27)
_FELT, _PLASTER = (0.13, 0.25, 0.27), (0.8, 0.79, 0.76)
_DARK, _AS_SHADED = Paint((0.07, 0.07, 0.08), lit=False), Paint((1.0, 1.0, 1.0), lit=False)
_PRINTS = (
    ((0.2, 0.36, 0.6), (0.98, 0.74, 0.5), (0.14, 0.16, 0.3)),
    ((0.42, 0.68, 0.82), (0.9, 0.93, 0.8), (0.1, 0.33, 0.26)),
    ((0.45, 0.22, 0.42), (0.98, 0.6, 0.38), (0.25, 0.1, 0.18)),
    ((0.16, 0.45, 0.55), (0.85, 0.9, 0.88), (0.08, 0.2, 0.33)),
)
_ART = [
    Paint(c[1], partial(pictures.landscape, *c, n), lit=False, is_soft=True)
    for n, c in enumerate(_PRINTS)
]


def facing(position: Vec3, normal: Vec3) -> Pose:
    """For a panel: upright, or with its top towards +x if it lies flat."""
    return Pose.from_axes(position, normal, FORWARD if abs(normal[2]) > 0.99 else UP)


FLAT = facing((0.0, 0.0, 0.0), UP).orientation


def contact_shadow(name: str, position: Vec3, ground_m: float, across_m: float) -> Item:
    """Dark and tight where the thing touches the ground, and fainter and wider as it rises."""
    x, y, z = position
    height_m = max(0.0, z - ground_m)
    wide_m = 1.4 * across_m + 0.08 * height_m
    paint = Paint((0.0, 0.0, 0.0), pictures.soft_spot, tints=True, opacity=0.7 / (1 + 2 * height_m))
    return Item(name, "panel", (0.0, wide_m, wide_m), Pose((x, y, ground_m + 0.002), FLAT), paint)


def wall_pose(normal: Vec3) -> Pose:
    """At the foot of the wall that faces this way, in its middle."""
    return facing((-normal[0] * LENGTH_M / 2, -normal[1] * WIDTH_M / 2, 0.0), normal)


def hall(shaded_half_size_m: tuple[float, float]) -> list[Item]:
    """The shadow is that of a table in the middle."""
    wood = Paint(_MAPLE, partial(_floor, *shaded_half_size_m), lit=False, is_soft=True)
    shell = _ceiling()
    for number, normal in enumerate([(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)]):
        shell += _wall(number, wall_pose((*normal, 0.0)), is_end=bool(normal[0]))
    floor = Item("floor", "panel", (0.0, WIDTH_M, LENGTH_M), facing(ZERO, UP), wood)
    return [floor, *(replace(item, encloses=True) for item in shell)]


def _wall(number: int, foot: Pose, *, is_end: bool) -> list[Item]:
    width_m = WIDTH_M if is_end else LENGTH_M

    def band(name: str, low_m: float, high_m: float, out_m: float, paint: Paint) -> Item:
        pose = foot @ Pose((out_m, 0.0, (low_m + high_m) / 2))
        return Item(f"{name} {number}", "panel", (0.0, width_m, high_m - low_m), pose, paint)

    items = [
        band("wall", _DADO_M, HEIGHT_M, 0.0, _bricks(width_m)),
        band("dado", 0.0, _DADO_M, 0.0, _boards(width_m)),
        band("rail", _DADO_M - 0.04, _DADO_M + 0.01, 0.004, Paint((0.5, 0.36, 0.22), lit=False)),
        band("skirting", 0.0, 0.09, 0.004, Paint((0.15, 0.1, 0.07), lit=False)),
    ]
    if is_end:  # dark felt behind each player, so that the ball stands out
        across, up = np.meshgrid(np.linspace(-1.2, 1.2, 9), np.linspace(HEIGHT_M, 0.0, 7))
        felt = _shaded(across, up, tinted(_wall_light(width_m, across, up), _FELT))
        items.append(
            Item(f"felt {number}", felt, (1, 1, 1), foot @ Pose((0.008, 0, 0)), _AS_SHADED)
        )
    side_m, places_m = (0.5, (-1.62, 1.62)) if is_end else (0.8, (-1.9, 0.0, 1.9))
    for index, across_m in enumerate(places_m):
        name, art = f"picture {number}.{index}", _ART[(2 * number + index) % len(_ART)]
        for part, margin_m, out_m, paint in ((" frame", 0.05, 0.012, _DARK), ("", 0.0, 0.016, art)):
            size, pose = (
                (0.0, side_m + margin_m, side_m + margin_m),
                foot @ Pose((out_m, across_m, 1.75)),
            )
            items.append(Item(name + part, "panel", size, pose, paint))
    return items


def _ceiling() -> list[Item]:
    middle = facing((0.0, 0.0, HEIGHT_M), (0.0, 0.0, -1.0))
    y, x = np.meshgrid(np.linspace(-0.5, 0.5, 9) * WIDTH_M, np.linspace(0.5, -0.5, 13) * LENGTH_M)
    corners = fade(WIDTH_M / 2 - np.abs(y) + 0.1, 0.6) * fade(LENGTH_M / 2 - np.abs(x) + 0.1, 0.6)
    glow = (np.abs(y) == 1) * np.cos(np.pi * x / 2) ** 2
    plaster = _shaded(y, x, tinted(0.66 + 0.18 * corners + 0.14 * glow, _PLASTER))
    lamps = [
        Item(f"lamp {x} {y}", "panel", (0.0, 0.2, 1.1), middle @ Pose((0.02, y, x)), _AS_SHADED)
        for x, y in itertools.product((-2, 0, 2), (-1, 1))
    ]
    return [Item("ceiling", plaster, (1, 1, 1), middle, _AS_SHADED), *lamps]


def _shaded(across: Field, up: Field, colours: Field) -> Geometry:
    """Colours on vertices cost a software rasteriser a quarter as much as a picture does."""
    return sheet(np.dstack([0 * up, across, up]), np.array(FORWARD), np.zeros(2), colours)


def _floor(shaded_x_m: float, shaded_y_m: float) -> Pixels:
    y, along = metres(WIDTH_M, LENGTH_M, _PER_M)
    x = along - LENGTH_M / 2
    corners = fade(WIDTH_M / 2 - np.abs(y) + 0.15, 0.7) * fade(LENGTH_M / 2 - np.abs(x) + 0.15, 0.7)
    shadow = fade(shaded_y_m + 0.3 - np.abs(y), 0.6) * fade(shaded_x_m + 0.3 - np.abs(x), 0.6)
    light = (0.72 + 0.28 * corners) * (1 - 0.55 * shadow) * (1.04 - 0.012 * x**2)
    # No fringe smooths a concave edge, so the floor fades into the skirting.
    light *= 0.15 + 0.85 * fade(np.minimum(WIDTH_M / 2 - np.abs(y), LENGTH_M / 2 - np.abs(x)), 0.04)
    return softened(pictures.planks(y, along, 0.09, 1.3, _MAPLE) * light[..., None], 6, 2)


@cache
def _bricks(width_m: float) -> Paint:
    def picture() -> Pixels:
        across, above = metres(width_m, HEIGHT_M - _DADO_M, _PER_M)
        light = _wall_light(width_m, across, above + _DADO_M) * (0.7 + 0.3 * fade(above, 0.05))
        wall = pictures.bricks(across, above, _BRICK) * light[..., None]
        return softened(wall, 2, 3)

    return Paint(_BRICK, picture, lit=False, is_soft=True)


@cache
def _boards(width_m: float) -> Paint:
    def picture() -> Pixels:
        across, up = metres(width_m, _DADO_M, 50)
        wood = pictures.planks(across, up[::4], 0.12, 50.0, _OAK)
        return to_pixels(wood * _wall_light(width_m, across, up[::4])[..., None])

    return Paint(_OAK, picture, lit=False, is_soft=True)


def _wall_light(width_m: float, across: Field, up: Field) -> Field:
    below_lamp_m = HEIGHT_M - up + 0.15
    beside_lamp_m = (across + width_m / 2) % 2.0 - 1.0
    beam = np.exp(-((beside_lamp_m / (0.25 + 0.45 * below_lamp_m)) ** 2))
    pool = beam * fade(below_lamp_m - 0.15, 0.45) / (0.7 + 0.45 * below_lamp_m)
    corners = fade(width_m / 2 - np.abs(across) + 0.1, 0.5) * fade(up + 0.2, 0.7)
    return (0.74 + 0.5 * pool) * (0.72 + 0.28 * corners)
