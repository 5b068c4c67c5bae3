"""Turns a label into a see-through panel."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from courtside_core.scene import Item, Label, Paint, Pixels

_LINE_PX = 80
_LONGEST_TEXT = 120


def as_panel(label: Label) -> Item:
    picture, aspect = _lettering(label.text[:_LONGEST_TEXT])
    size = (0.0, label.height_m * aspect, label.height_m)
    paint = Paint(label.colour, picture, lit=False, opacity=0.999, tints=True)
    return Item(label.name, "panel", size, label.pose, paint, label.frame)


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(0.8 * _LINE_PX)


@lru_cache(maxsize=256)
def _lettering(text: str) -> tuple[Callable[[], Pixels], float]:
    width = round(_font().getlength(text)) + 8

    def picture() -> Pixels:
        ink = Image.new("L", (width, _LINE_PX))
        middle = width / 2, _LINE_PX / 2
        ImageDraw.Draw(ink).text(middle, text, 255, _font(), "mm", stroke_width=1)
        white = Image.new("L", ink.size, 255)
        return np.asarray(Image.merge("RGBA", [white, white, white, ink]))

    return picture, width / _LINE_PX
