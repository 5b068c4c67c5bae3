"""A hall 6 m long, 4 m wide and 3 m high. Its light and shadows are painted into its pictures."""

from functools import partial

import numpy as np

from courtside_core.pose import Pose
from courtside_core.scene import Item, Paint, Pixels
from courtside_core.vectors import FORWARD, UP, Vec3
from courtside_sports import pictures
from courtside_sports.pictures import fade, metres, tinted, to_pixels

LENGTH_M, WIDTH_M, HEIGHT_M = 6.0, 4.0, 3.0
_PER_M = 200
_DADO_M = 0.95
_MAPLE, _OAK, _BRICK = (0.86, 0.68, 0.45), (0.52, 0.36, 0.22), (0.63, 0.35, 0.27)
_FELT, _PLASTER = (0.13, 0.25, 0.27), (0.8, 0.79, 0.76)
_DARK = Paint((0.09, 0.09, 0.1))
_PRINTS = (
    ((0.2, 0.36, 0.6), (0.98, 0.74, 0.5), (0.14, 0.16, 0.3)),
    ((0.42, 0.68, 0.82), (0.9, 0.93, 0.8), (0.1, 0.33, 0.26)),
    ((0.45, 0.22, 0.42), (0.98, 0.6, 0.38), (0.25, 0.1, 0.18)),
    ((0.16, 0.45, 0.55), (0.85, 0.9, 0.88), (0.08, 0.2, 0.33)),
)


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
    plan = (0.0, WIDTH_M, LENGTH_M)
    floor = Paint(_MAPLE, partial(_floor, *shaded_half_size_m), lit=False)
    ceiling_pose = facing((0.0, 0.0, HEIGHT_M), (0.0, 0.0, -1.0))
    items = [
        Item("floor", "panel", plan, facing((0.0, 0.0, 0.0), UP), floor),
        Item(
            "ceiling",
            "panel",
            plan,
            ceiling_pose,
            Paint(_PLASTER, _ceiling, lit=False),
            encloses=True,
        ),
    ]
    prints = [
        Paint(c[1], partial(pictures.landscape, *c, n), lit=False) for n, c in enumerate(_PRINTS)
    ]
    end, side = (
        (WIDTH_M, _end_wall, (-1.62, 1.62), 0.5),
        (LENGTH_M, _side_wall, (-1.9, 0.0, 1.9), 0.8),
    )
    walls = {(1.0, 0.0): end, (-1.0, 0.0): end, (0.0, 1.0): side, (0.0, -1.0): side}
    for number, (normal, (width_m, picture, places_m, print_m)) in enumerate(walls.items()):
        wall, paint = wall_pose((*normal, 0.0)), Paint(_BRICK, picture, lit=False)
        middle = wall @ Pose((0.0, 0.0, HEIGHT_M / 2))
        items.append(
            Item(f"wall {number}", "panel", (0.0, width_m, HEIGHT_M), middle, paint, encloses=True)
        )
        for index, across_m in enumerate(places_m):
            name, hung = f"picture {number}.{index}", wall @ Pose((0.015, across_m, 1.75))
            print_pose, art = (
                hung @ Pose((0.002, 0.0, 0.0)),
                prints[(2 * number + index) % len(prints)],
            )
            items += [
                Item(
                    f"{name} frame",
                    "panel",
                    (0.0, print_m + 0.05, print_m + 0.05),
                    hung,
                    _DARK,
                    encloses=True,
                ),
                Item(name, "panel", (0.0, print_m, print_m), print_pose, art, encloses=True),
            ]
    return items


def _floor(shaded_x_m: float, shaded_y_m: float) -> Pixels:
    y, along = metres(WIDTH_M, LENGTH_M, _PER_M)
    x = along - LENGTH_M / 2
    corners = fade(WIDTH_M / 2 - np.abs(y) + 0.15, 0.7) * fade(LENGTH_M / 2 - np.abs(x) + 0.15, 0.7)
    shadow = fade(shaded_y_m + 0.3 - np.abs(y), 0.6) * fade(shaded_x_m + 0.3 - np.abs(x), 0.6)
    light = (0.72 + 0.28 * corners) * (1 - 0.55 * shadow) * (1.04 - 0.012 * x**2)
    return to_pixels(pictures.planks(y, along, 0.09, 1.3, _MAPLE) * light[..., None])


def _ceiling() -> Pixels:
    y, along = metres(WIDTH_M, LENGTH_M, _PER_M // 2)
    x = along - LENGTH_M / 2
    from_lamp = np.hypot(
        np.maximum(np.abs((x + 1) % 2 - 1) - 0.55, 0), np.maximum(np.abs(np.abs(y) - 1) - 0.09, 0)
    )
    corners = fade(WIDTH_M / 2 - np.abs(y) + 0.1, 0.6) * fade(LENGTH_M / 2 - np.abs(x) + 0.1, 0.6)
    light = (
        0.66
        + 0.18 * corners
        + 0.14 * (1 - fade(from_lamp, 0.5))
        + 0.6 * (1 - fade(from_lamp, 0.02))
    )
    return to_pixels(tinted(light, _PLASTER))


def _end_wall() -> Pixels:
    """Dark felt behind each player, so that the ball stands out."""
    return _wall(WIDTH_M, felt_half_width_m=1.2)


def _side_wall() -> Pixels:
    return _wall(LENGTH_M, felt_half_width_m=0.0)


def _wall(width_m: float, felt_half_width_m: float) -> Pixels:
    across, up = metres(width_m, HEIGHT_M, _PER_M)
    wall = pictures.bricks(across, up, _BRICK) * (0.7 + 0.3 * fade(up - _DADO_M, 0.04))[..., None]
    low = up[:, 0] < _DADO_M
    wall[low] = pictures.planks(across, up[low], 0.12, 50.0, _OAK)
    wall[np.abs(up[:, 0] - _DADO_M + 0.025) < 0.025] = (0.62, 0.45, 0.28)
    wall[up[:, 0] < 0.09] = (0.2, 0.14, 0.1)
    if felt_half_width_m:
        middle = np.abs(across[0]) < felt_half_width_m
        seams = 0.72 + 0.28 * fade(np.abs((across[:, middle] + 0.3) % 0.6 - 0.3), 0.012)
        weave = 1 + 0.04 * pictures.noise(wall[:, middle].shape, (2, 2), 5)
        wall[:, middle] = tinted(seams * weave, _FELT)
    below_lamp_m = HEIGHT_M - up + 0.15
    beside_lamp_m = (across + width_m / 2) % 2.0 - 1.0
    pool = np.exp(-((beside_lamp_m / (0.25 + 0.45 * below_lamp_m)) ** 2)) * fade(
        below_lamp_m - 0.15, 0.45
    )
    corners = fade(width_m / 2 - np.abs(across) + 0.1, 0.5) * fade(up + 0.2, 0.7)
    light = (0.74 + 0.5 * pool / (0.7 + 0.45 * below_lamp_m)) * (0.72 + 0.28 * corners)
    return to_pixels(wall * light[..., None])
