"""The court, net, stands and sky, as they look. Large areas are coloured on their vertices."""

import itertools
from dataclasses import replace

import numpy as np

from courtside_core.pose import Floats, Pose
from courtside_core.scene import Colour, Geometry, Item, Paint
from courtside_core.shapes import joined, sheet
from courtside_core.vectors import FORWARD, UP, Vec3
from courtside_sports.hall import facing
from courtside_sports.pictures import fade, tinted
from courtside_sports.tennis import layout
from courtside_sports.tennis.layout import (
    DOUBLES_HALF_WIDTH,
    FENCE_HEIGHT,
    FENCE_X,
    FENCE_Y,
    HALF_LENGTH,
    HALF_WIDTH,
    NET_HALF_WIDTH,
    POST_HEIGHT,
    SERVICE_LINE,
)

CHAIR = Pose.from_rpy_deg((0.0, 6.6, 1.35), (0.0, 0.0, -90.0))  # at the umpire's feet
SEAT_M = 0.46

# Inside the lines, and around them.
_GROUNDS: dict[str, tuple[Colour, Colour]] = {
    "hard": ((0.17, 0.35, 0.6), (0.26, 0.48, 0.36)),
    "clay": ((0.76, 0.38, 0.21), (0.73, 0.36, 0.2)),
    "grass": ((0.36, 0.56, 0.24), (0.33, 0.52, 0.22)),
}
_SHADED, _WHITE = Paint((1.0, 1.0, 1.0), lit=False), Paint((0.96, 0.96, 0.94), lit=False)
_GREEN = Paint((0.1, 0.27, 0.2))
_SHIRTS = np.array(
    [
        (0.9, 0.9, 0.88),
        (0.7, 0.25, 0.22),
        (0.22, 0.33, 0.58),
        (0.85, 0.72, 0.35),
        (0.2, 0.2, 0.25),
        (0.55, 0.7, 0.8),
    ]
)
_SKINS = np.array([(0.93, 0.74, 0.6), (0.76, 0.55, 0.4), (0.45, 0.3, 0.22)])
_ROWS, _ROW_M, _RISE_M = 7, 0.9, 0.55


def stadium(surface: str) -> list[Item]:
    around = [replace(item, encloses=True) for item in (*_stands(), _sky())]
    return [*_ground(surface), *_lines(), *_net(), *_chair(), *around]


def _sheet(name: str, shape: Geometry, pose: Pose, paint: Paint = _SHADED) -> Item:
    return Item(name, shape, (1, 1, 1), pose, paint)


def _grid(x: Floats | float, y: Floats, z: Floats | float, colours: Floats | Colour) -> Geometry:
    return sheet(np.dstack(np.broadcast_arrays(x, y, z)), np.array(FORWARD), np.zeros(2), colours)


def _ground(surface: str) -> list[Item]:
    """Patches that abut, so that no pixel is drawn twice. Grass is mown in stripes."""
    inside, outside = _GROUNDS[surface]
    xs = FENCE_X, HALF_LENGTH, -HALF_LENGTH, -FENCE_X
    ys = [FENCE_Y, *np.linspace(DOUBLES_HALF_WIDTH, -DOUBLES_HALF_WIDTH, 9).tolist(), -FENCE_Y]
    patches = []
    for (row, along), (column, across) in itertools.product(
        *(enumerate(itertools.pairwise(v)) for v in (xs, ys))
    ):
        y, x = np.meshgrid(np.array(across), np.linspace(*along, 5))
        light = 1.05 - 0.14 * (x / FENCE_X) ** 2 + 0.07 * (surface == "grass") * (-1) ** column
        colour = inside if row == 1 and 0 < column < len(ys) - 2 else outside
        patches.append(_grid(x, y, 0.0, tinted(light, colour)))
    return [_sheet("ground", joined(patches), Pose())]


def _lines() -> list[Item]:
    """A court is measured to the outside of its lines."""
    line, base = 0.05, 0.1
    marks = [(0.0, 0.0, 2 * SERVICE_LINE, line)]
    for sign in (1, -1):
        marks += [
            (sign * (HALF_LENGTH - base / 2), 0.0, base, 2 * DOUBLES_HALF_WIDTH),
            (sign * (SERVICE_LINE - line / 2), 0.0, line, 2 * HALF_WIDTH),
            (sign * (HALF_LENGTH - base - 0.05), 0.0, 0.1, line),
            (0.0, sign * (HALF_WIDTH - line / 2), 2 * HALF_LENGTH, line),
            (0.0, sign * (DOUBLES_HALF_WIDTH - line / 2), 2 * HALF_LENGTH, line),
        ]
    # As thin boxes, far lines keep a face that is wide enough to see.
    return [
        Item(
            f"line {n}",
            "box",
            (long, wide, 0.0015 + 0.012 * (wide > 1)),
            Pose((x, y, 0.001)),
            _WHITE,
        )
        for n, (x, y, long, wide) in enumerate(marks)
    ]


def _net() -> list[Item]:
    y = np.array([[-NET_HALF_WIDTH, 0.0, NET_HALF_WIDTH]])
    top = np.array([[POST_HEIGHT, layout.NET_HEIGHT, POST_HEIGHT]])
    tape = _grid(0.004, y, np.vstack([top, top - 0.06]), (1.0, 1.0, 1.0))
    mesh = _grid(0.0, y, np.vstack([top - 0.06, 0 * top]), (1.0, 1.0, 1.0))
    veil, post = Paint((0.04, 0.05, 0.06), lit=False, opacity=0.42), layout.POST_WIDTH
    items = [
        _box("net strap", (0.012, 0.05, layout.NET_HEIGHT), (0, 0, layout.NET_HEIGHT / 2), _WHITE)
    ]
    for end, turn in layout.ENDS.items():
        pose = turn @ Pose((0.0, NET_HALF_WIDTH, POST_HEIGHT / 2))
        items += [
            _sheet(f"net tape {end}", tape, turn, _WHITE),
            _sheet(f"net {end}", mesh, turn, veil),
            Item(f"post {end}", "cylinder", (post, post, POST_HEIGHT + 0.02), pose, _GREEN),
        ]
    return items


def _box(name: str, size: Vec3, centre: Vec3, paint: Paint) -> Item:
    return Item(name, "box", size, Pose(centre), paint)


def _chair() -> list[Item]:
    floor_m = CHAIR.position[2]
    parts: list[tuple[Vec3, Vec3]] = [
        ((0.95, 0.7, 0.05), (0.1, 0.0, -0.025)),
        ((0.5, 0.6, 0.05), (-0.08, 0.0, SEAT_M - 0.025)),
        ((0.05, 0.6, 1.0), (-0.35, 0.0, 0.5)),
    ]
    for x, y in itertools.product((-0.35, 0.5), (-0.32, 0.32)):
        parts.append(((0.05, 0.05, floor_m), (x, y, -floor_m / 2)))
    parts += [((0.04, 0.64, 0.04), (0.5, 0.0, -floor_m * n / 4)) for n in (1, 2, 3)]
    return [
        Item(f"chair {n}", "box", size, CHAIR @ Pose(at), _GREEN)
        for n, (size, at) in enumerate(parts)
    ]


def _stands() -> list[Item]:
    """Each side is a fence, with terraces behind it that meet the next side's at the corner."""
    items, random = [], np.random.default_rng(0)
    for number, (x, y) in enumerate([(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)]):
        foot, half_m = (
            facing((-x * FENCE_X, -y * FENCE_Y, 0.0), (x, y, 0.0)),
            FENCE_Y if x else FENCE_X,
        )
        sides, shade = np.array([[-1.0, 1.0]]), 0.85 if x else 1.0
        wall = tinted(shade * np.array([[1.1], [0.85]]), (0.07, 0.21, 0.17))
        parts = [_grid(0.0, half_m * sides, np.array([[FENCE_HEIGHT], [0.0]]), wall)]
        for row in range(_ROWS):
            back = _ROW_M * np.array([[row + 1], [row + 1], [row]])
            height = FENCE_HEIGHT + _RISE_M * np.array([[row + 1], [row], [row]])
            steps = tinted(shade * np.array([[0.95], [0.6], [0.9]]), (0.3, 0.38, 0.42))
            parts.append(_grid(-back, (half_m + back) * sides, height, steps))
            # Nobody sits low behind a player, where the ball must stand out.
            seats = np.arange(-half_m, half_m, 0.62)
            for seat in seats[random.random(len(seats)) < 0.6 * (row > 0 or not x)].tolist():
                shirt, skin = 0.85 * shade * random.choice(_SHIRTS), shade * random.choice(_SKINS)
                parts.append(_spectator(-_ROW_M * (row + 0.5), seat, height[1, 0], shirt, skin))
        items.append(_sheet(f"stand {number}", joined(parts), foot))
    return items


def _spectator(x: float, y: float, z: float, shirt: Floats, skin: Floats) -> Geometry:
    half_m, up_m = np.array([(0.06, 0.82), (0.1, 0.72), (0.06, 0.57), (0.2, 0.52), (0.23, 0.0)]).T
    colours = np.array([0.45 * skin, skin, skin, shirt, 0.75 * shirt])[:, None]
    return _grid(x, y + np.outer(half_m, (-1, 1)), z + up_m[:, None], colours)


def _sky() -> Item:
    turn, pitch = np.meshgrid(np.linspace(2 * np.pi, 0, 13), np.radians([90, 45, 25, 12, 0, -30]))
    outwards = np.dstack(
        [np.cos(pitch) * np.cos(turn), np.cos(pitch) * np.sin(turn), np.sin(pitch)]
    )
    height = fade(pitch, 0.8)
    colours = tinted(height, (0.3, 0.52, 0.86)) + tinted(1 - height, (0.72, 0.84, 0.95))
    return _sheet("sky", sheet(300 * outwards, np.array(UP), np.zeros(2), colours), Pose())
