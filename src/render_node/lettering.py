"""Turns a label into a see-through panel."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from courtside_core.scene import Item, Label, Paint, Pixels
from render_node.pango import set_line

_LINE_PX = 80
_LONGEST_TEXT = 160


@lru_cache(maxsize=256)
def as_panel(label: Label) -> Item:
    picture, (height_px, width_px) = _lettering(label.text[:_LONGEST_TEXT])
    pixel_m = min(label.height_m / _LINE_PX, label.widest_m / width_px)
    size = (0.0, width_px * pixel_m, height_px * pixel_m)
    paint = Paint(label.colour, picture, lit=False, opacity=0.999, tints=True)
    return Item(label.name, "panel", size, label.pose, paint, label.frame)


@lru_cache(maxsize=256)
def _lettering(text: str) -> tuple[Callable[[], Pixels], tuple[int, ...]]:
    ink = set_line(text, round(0.78 * _LINE_PX))
    return lambda: np.dstack([np.full((*ink.shape, 3), 255, np.uint8), ink]), ink.shape
