"""Sets a line of text with Pango, which shapes any script and finds a font for each character."""

from contextlib import ExitStack
from ctypes import CDLL, byref, c_double, c_int, c_void_p
from functools import cache

import numpy as np
from numpy.typing import NDArray

from courtside_core.errors import CourtsideError

_WIDEST_PX = 8192
_ALPHA_ONLY = 2  # CAIRO_FORMAT_A8
_UNITS_PER_PX = 1024
_LEFT_TO_RIGHT = "\u200e"  # or an Arabic name would turn its whole sentence round
_MAKERS = (
    "cairo_create",
    "cairo_image_surface_create_for_data",
    "pango_cairo_create_layout",
    "pango_font_description_from_string",
)


class _Handle(c_void_p):
    """ctypes would turn a plain pointer into an int, and then truncate it."""


@cache
def _library() -> CDLL:
    try:
        library = CDLL("libpangocairo-1.0.so.0")
    except OSError:
        raise CourtsideError(
            "text needs Pango; on Debian, install libpangocairo-1.0-0 and fonts-noto-core"
        ) from None
    for name in _MAKERS:
        getattr(library, name).restype = _Handle
    return library


def set_line(text: str, size_px: int) -> NDArray[np.uint8]:
    """How much ink is on each pixel. Capitals are centred, with room for tall scripts."""
    c, height, margin = _library(), 7 * size_px // 4, size_px // 8
    ink = np.zeros((height, _WIDEST_PX), np.uint8)
    with ExitStack() as stack:
        data = c_void_p(ink.ctypes.data)
        surface = c.cairo_image_surface_create_for_data(
            data, _ALPHA_ONLY, _WIDEST_PX, height, _WIDEST_PX
        )
        stack.callback(c.cairo_surface_destroy, surface)
        stack.callback(c.cairo_destroy, cairo := c.cairo_create(surface))
        stack.callback(c.g_object_unref, layout := c.pango_cairo_create_layout(cairo))
        font = c.pango_font_description_from_string(b"Noto Sans, Sans Bold %dpx" % size_px)
        stack.callback(c.pango_font_description_free, font)
        c.pango_layout_set_font_description(layout, font)
        c.pango_layout_set_single_paragraph_mode(layout, True)
        c.pango_layout_set_text(layout, (_LEFT_TO_RIGHT + text).encode(errors="replace"), -1)
        c.pango_layout_get_pixel_size(layout, byref(width := c_int()), None)
        top = (height + 0.72 * size_px) / 2 - c.pango_layout_get_baseline(layout) / _UNITS_PER_PX
        c.cairo_move_to(cairo, c_double(margin), c_double(top))
        c.pango_cairo_show_layout(cairo, layout)
    return ink[:, : width.value + 2 * margin].copy()
