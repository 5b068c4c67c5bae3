"""A racket 68.6 cm long, as it looks. Its strings let the ball be seen through it."""

import numpy as np

from courtside_core.pose import Pose
from courtside_core.scene import Colour, Item, Paint, Pixels
from courtside_core.shapes import lathe
from courtside_core.vectors import FORWARD, UP, ZERO, lerp, norm, sub
from courtside_sports.pictures import metres, white_with_alpha
from courtside_sports.tennis.layout import HEAD_RADIUS, HEAD_THICKNESS

_BUTT_M, _THROAT_M, _GRIP_M = HEAD_RADIUS - 0.686, -0.3, 0.19
_ROUND = np.linspace(np.pi, -np.pi, 7)
_HOOP = lathe(
    np.column_stack(
        [HEAD_RADIUS - 0.006 + 0.007 * np.cos(_ROUND), HEAD_THICKNESS / 2 * np.sin(_ROUND), _ROUND]
    )
)


def racket(frame: str, colour: Colour) -> list[Item]:
    paint, strings = (
        Paint(colour, gloss=0.3),
        Paint((0.95, 0.95, 0.9), _strings, lit=False, opacity=0.8),
    )
    items = [
        Item(f"{frame} hoop", _HOOP, (1, 1, 1), Pose.from_axes(ZERO, UP, FORWARD), paint, frame)
    ]
    throat, grip = (0.0, 0.0, _THROAT_M), (0.0, 0.0, _BUTT_M + _GRIP_M)
    tubes = [
        (throat, grip, 0.024, paint),
        (grip, (0.0, 0.0, _BUTT_M), 0.033, Paint((0.92, 0.92, 0.9))),
    ]
    for side in (1.0, -1.0):
        tubes.append(((0.0, side * 0.075, -0.118), throat, 0.016, paint))
        pose, size = (
            Pose.from_axes(ZERO, (side, 0.0, 0.0), UP),
            (0.0, 2 * HEAD_RADIUS, 2 * HEAD_RADIUS),
        )
        items.append(Item(f"{frame} strings {side}", "panel", size, pose, strings, frame))
    for number, (start, end, across_m, finish) in enumerate(tubes):
        along = sub(end, start)
        pose, size = (
            Pose.from_axes(lerp(start, end, 0.5), FORWARD, along),
            (across_m, across_m, norm(along)),
        )
        items.append(Item(f"{frame} shaft {number}", "cylinder", size, pose, finish, frame))
    return items


def _strings() -> Pixels:
    across, up = metres(2.0, 2.0, 128)
    is_string = (across % 0.125 < 0.02) | (up % 0.125 < 0.02)
    return white_with_alpha(is_string & (np.hypot(across, up - 1) < 0.95))
