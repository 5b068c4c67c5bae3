"""`courtside marker`: a page to print, with a marker of a known size."""

import math
from pathlib import Path

from PIL import Image

from courtside_core.errors import CourtsideError
from courtside_core.rig.camera import Marker
from courtside_devices import aruco

_CELL_PX, _INCH_M = 120, 0.0254


def write_marker(path: Path, number: int, size_m: float) -> None:
    if math.isnan(size_m):
        raise CourtsideError("--size-m must be a number")
    marker = Marker(id=number, size_m=size_m)
    page = Image.fromarray(aruco.picture_of(marker, _CELL_PX)).convert("1")
    try:
        with path.open("xb") as file:
            page.save(file, "PDF", resolution=aruco.CELLS * _CELL_PX * _INCH_M / marker.size_m)
    except OSError as error:
        raise CourtsideError(f"cannot write {path}: {error.strerror}") from None
    print(f"Print {path} at 100%: the black square should be {100 * marker.size_m:g} cm wide.")
