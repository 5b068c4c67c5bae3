"""Depth frames from .dat, PCD and PNG files."""

import io
import re
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from courtside_core.errors import CourtsideError
from courtside_core.files import parse_file
from courtside_core.pinhole import Lens, Pinhole
from courtside_core.rig.camera import Intrinsics
from courtside_devices.depth import pcd, sr4000
from courtside_devices.depth.frame import DepthFrame, check_size, from_depth_image, from_records

LARGEST_PICTURE_BYTES = 64_000_000


def files_matching(pattern: Path) -> list[Path]:
    """The file itself or, if its name has a *, those that match, with 2 before 10."""
    if "*" not in pattern.name:
        return [pattern]
    paths = list(pattern.parent.glob(re.sub(r"\*+", "*", pattern.name)))
    if not paths:
        raise CourtsideError(f"no file matches {pattern}")
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(24), path.name))


def read_frame(
    path: Path, colour_path: Path | None = None, lens: Intrinsics | None = None
) -> DepthFrame:
    """A PNG needs its `lens`. A picture at `colour_path` lies on the same pixels as the depth."""
    kind = path.suffix.lower()
    if kind == ".dat":
        frame = parse_file(path, sr4000.LARGEST_DAT_BYTES, sr4000.parse_dat).as_depth_frame()
    elif kind == ".pcd":
        frame = parse_file(path, pcd.LARGEST_BYTES, lambda data: from_records(pcd.parse_pcd(data)))
    elif kind == ".png":
        frame = parse_file(path, LARGEST_PICTURE_BYTES, partial(_parse_depth_png, lens))
    else:
        raise CourtsideError(f"{path}: a depth file should end in .dat, .pcd or .png")
    if colour_path is None:
        return frame
    colour = parse_file(colour_path, LARGEST_PICTURE_BYTES, partial(_parse_picture, "RGB"))
    if colour.shape[:2] != frame.depth_mm.shape:
        raise CourtsideError(f"{colour_path} should be the same size as {path.name}")
    return frame._replace(colour=colour)


def _parse_depth_png(lens: Intrinsics | None, data: bytes) -> DepthFrame:
    if lens is None:
        raise CourtsideError("a PNG needs the camera's lens: {fx: , fy: , cx: , cy: } in the rig")
    depth_mm = _parse_picture(None, data)
    if depth_mm.ndim != 2 or depth_mm.itemsize < 2:
        raise CourtsideError("depth should be 16-bit grey, in millimetres")
    height, width = depth_mm.shape
    return from_depth_image(depth_mm, Lens(Pinhole(width, height, **lens.model_dump())))


def _parse_picture(mode: str | None, data: bytes) -> NDArray[Any]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of a size that is refused below
            picture = Image.open(io.BytesIO(data), formats=("PNG", "JPEG"))
        check_size(*picture.size)
        return np.array(picture.convert(mode) if mode else picture)
    except Image.DecompressionBombError:
        raise CourtsideError("it has far more pixels than the limit") from None
    except (OSError, SyntaxError, ValueError):
        raise CourtsideError("it is no PNG or JPEG picture, or a damaged one") from None
