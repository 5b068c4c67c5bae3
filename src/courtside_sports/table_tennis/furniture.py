"""The table, the net and the racquets, as they look."""

import itertools

import numpy as np

from courtside_core.pose import Floats, Pose
from courtside_core.scene import Geometry, Item, Paint, Pixels
from courtside_core.shapes import disc, sheet
from courtside_core.vectors import FORWARD, UP, ZERO, Vec3
from courtside_sports.hall import facing
from courtside_sports.pictures import fade, metres, tinted, to_pixels
from courtside_sports.table_tennis.layout import (
    BLADE_RADIUS,
    BLADE_THICKNESS,
    HALF_LENGTH,
    HALF_WIDTH,
    NET_HALF_WIDTH,
    NET_HEIGHT,
    POST_WIDTH,
    TABLE_HEIGHT,
    TABLE_THICKNESS,
)

ORANGE = (1.0, 0.66, 0.16)
_BLUE = (0.08, 0.3, 0.62)
_STEEL, _WHITE = Paint((0.16, 0.17, 0.2)), Paint((1.0, 1.0, 1.0))
_RED, _WOOD, _BLACK = (0.85, 0.1, 0.12), (0.88, 0.7, 0.45), (0.13, 0.13, 0.14)
_BLADE = disc([_RED, _WOOD, _BLACK], around=36)


def _box(name: str, size: Vec3, centre: Vec3, paint: Paint) -> Item:
    return Item(name, "box", size, Pose(centre), paint)


def table() -> list[Item]:
    length, width, underside = 2 * HALF_LENGTH, 2 * HALF_WIDTH, TABLE_HEIGHT - TABLE_THICKNESS
    items = [
        Item(
            "table",
            _board(),
            (1, 1, 1),
            Pose((0.0, 0.0, TABLE_HEIGHT)),
            Paint((1, 1, 1), lit=False),
        ),
        _box("apron", (length - 0.1, width - 0.1, 0.05), (0, 0, underside - 0.025), _STEEL),
    ]
    for x, y in itertools.product((-1.1, 1.1), (-0.62, 0.62)):
        items.append(_box(f"leg {x} {y}", (0.05, 0.05, underside), (x, y, underside / 2), _STEEL))
    return items + [
        _box(f"brace {x}", (0.03, 1.24, 0.03), (x, 0, 0.25), _STEEL) for x in (-1.1, 1.1)
    ]


def net() -> list[Item]:
    span, top = 2 * NET_HALF_WIDTH, TABLE_HEIGHT + NET_HEIGHT
    mesh = Paint((0.1, 0.1, 0.12), _net_mesh, lit=False, opacity=0.75)
    items = [_box("net tape", (0.004, span, 0.015), (0, 0, top - 0.0075), _WHITE)]
    for side in (1.0, -1.0):
        pose = facing((0.0, 0.0, top - NET_HEIGHT / 2), (side, 0.0, 0.0))
        post_y, post_height = side * (NET_HALF_WIDTH - POST_WIDTH / 2), NET_HEIGHT + TABLE_THICKNESS
        items += [
            Item(f"net {side}", "panel", (0.0, span, NET_HEIGHT), pose, mesh),
            _box(
                f"post {side}",
                (POST_WIDTH, POST_WIDTH, post_height),
                (0, post_y, top - post_height / 2 + 0.002),
                _STEEL,
            ),
            _box(
                f"clamp {side}",
                (0.04, 0.2, 0.025),
                (0, post_y - side * 0.09, TABLE_HEIGHT - 0.008),
                _STEEL,
            ),
        ]
    return items


def racquet(frame: str, opacity: float = 1.0) -> list[Item]:
    grip, face_up = Pose((0.0, 0.0, -BLADE_RADIUS - 0.04)), Pose.from_axes(ZERO, UP, FORWARD)
    handle = Paint((0.7, 0.47, 0.27), gloss=0.08, opacity=opacity)
    blade = Paint((1.0, 1.0, 1.0), gloss=0.08, opacity=opacity)
    size = 2 * BLADE_RADIUS, 2 * BLADE_RADIUS, BLADE_THICKNESS
    return [
        Item(f"{frame} handle", "cylinder", (0.023, 0.03, 0.1), grip, handle, frame),
        Item(f"{frame} blade", _BLADE, size, face_up, blade, frame),
    ]


def ball_markings() -> Pixels:
    """Two dark bands at right angles, so that a spin about any axis shows."""
    across, up = metres(2.0, 1.0, 64)
    round_rad, pitch_rad = np.pi * across, np.pi * (up - 0.5)
    from_band = np.minimum(np.abs(np.sin(pitch_rad)), np.abs(np.cos(pitch_rad) * np.sin(round_rad)))
    clear = fade(from_band - 0.07, 0.08)
    return to_pixels(tinted(clear, ORANGE) + tinted(1 - clear, (0.6, 0.22, 0.05)))


def _board() -> Geometry:
    """One sheet, folded down at its rim. A repeated row or column changes the colour sharply."""

    def lines(half_m: float, inner_m: list[float]) -> Floats:
        """Rows of the place, the drop, the share of white, and the light."""
        fold = [(half_m, TABLE_THICKNESS, 0, 0.55), (half_m, 0, 0, 0.7), (half_m, 0, 1, 1)]
        rim = [*fold, (half_m - 0.02, 0, 1, 1), (half_m - 0.02, 0, 0, 1)]
        half = np.array(rim + [(place_m, 0, 0, 1) for place_m in inner_m])
        return np.vstack([half, [0, 0, 0, 1], half[::-1] * (-1, 1, 1, 1)])

    rows, columns = lines(HALF_LENGTH, [0.7, 0.07])[:, None], lines(HALF_WIDTH, [0.4, 0.005])[None]
    x, y = np.broadcast_arrays(rows[..., 0], columns[..., 0])
    drop_m, light = np.maximum(rows, columns)[..., 1], np.minimum(rows, columns)[..., 3]
    white = np.maximum(np.maximum(rows, columns)[..., 2], 0.6 * (y == 0)) * (light == 1)
    sheen = 0.9 + 0.2 * np.exp(-((x / 1.2) ** 2) - (y / 0.8) ** 2)
    colours = tinted(sheen * (1 - white), _BLUE) + tinted(white, (0.96, 0.96, 0.96))
    light = light * (1 - 0.2 * (x == 0))  # the net's shadow
    return sheet(np.dstack([x, y, -drop_m]), np.array(UP), np.zeros(2), colours * light[..., None])


def _net_mesh() -> Pixels:
    across, up = metres(2 * NET_HALF_WIDTH, NET_HEIGHT, 640)
    is_cord = (across % 0.0125 < 0.0032) | (up % 0.0125 < 0.0032)
    return to_pixels(np.dstack([tinted(1 + 0 * (across + up), (0.05, 0.06, 0.08)), is_cord]))
