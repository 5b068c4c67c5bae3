"""A person's cloud in a few kilobytes. Each frame stands alone, so a lost one costs only itself.

A frame is a heading, the depths as a 16-bit PNG, and the colours as a JPEG. The heading has the
camera's pose, and a polynomial that gives each pixel's direction, whatever the lens.
"""

import io
import struct
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from courtside_core.errors import CourtsideError
from courtside_core.pose import Floats, Pose

FORMAT = "courtside person 1"
MOST_POINTS = 1280 * 720
_POWERS = [(i, j) for i in range(6) for j in range(6 - i)]
_HEADING = struct.Struct(f"<HHfI7f{2 * len(_POWERS)}f")  # size, step, PNG's bytes, pose, directions
_SAMPLES = 400

Cloud = NDArray[np.float32]


class Level(NamedTuple):
    most_points: int
    step_m: float
    jpeg_quality: int
    most_hz: float


LEVELS = {
    "low": Level(6_000, 0.016, 55, 10.0),
    "medium": Level(25_000, 0.012, 70, 20.0),
    "high": Level(110_000, 0.008, 80, 60.0),
}


def encode(cloud: Cloud, cloud_from_optical: Pose, level: Level) -> bytes:
    stride = max(1, int(np.ceil(np.sqrt(cloud[..., 0].size / level.most_points))))
    cloud = cloud[::stride, ::stride] if cloud.size else np.full((1, 1, 4), np.nan, np.float32)
    height, width = cloud.shape[:2]
    matrix = cloud_from_optical.inverse().matrix().astype(np.float32)
    depth_m = sum(cloud[..., axis] * matrix[2, axis] for axis in range(3)) + matrix[2, 3]
    is_seen = depth_m > level.step_m
    steps = np.where(is_seen, depth_m / level.step_m + 0.5, 0).clip(max=65535).astype(np.uint16)

    seen = np.flatnonzero(is_seen)
    rows, columns = np.divmod(seen[:: 1 + len(seen) // _SAMPLES], width)
    optical = cloud[rows, columns, :3] @ matrix[:3, :3].T + matrix[:3, 3]
    down, across = _powers(height)[rows], _powers(width)[columns]
    terms = np.column_stack([down[:, i] * across[:, j] for i, j in _POWERS]).astype(float)
    ridge = 1e-7 * np.eye(len(_POWERS))
    directions = np.linalg.solve(
        terms.T @ terms + ridge, terms.T @ (optical[:, :2] / optical[:, 2:])
    )

    # Each hole takes the colour before it, or the outline would ring and cost most of the bytes.
    last_seen = np.maximum.accumulate(np.where(is_seen.ravel(), np.arange(is_seen.size), 0))
    colours = np.ascontiguousarray(cloud[..., 3]).ravel()[last_seen]
    png, jpeg = io.BytesIO(), io.BytesIO()
    Image.fromarray(steps).save(png, "PNG", compress_level=2)
    picture = Image.frombytes("RGB", (width, height), colours.tobytes(), "raw", "BGRX")
    picture.save(jpeg, "JPEG", quality=level.jpeg_quality, optimize=True)
    pose = (*cloud_from_optical.position, *cloud_from_optical.orientation)
    heading = _HEADING.pack(width, height, level.step_m, png.tell(), *pose, *directions.T.ravel())
    return heading + png.getvalue() + jpeg.getvalue()


def decode(data: bytes) -> Cloud:
    try:
        width, height, step_m, png_bytes, *numbers = _HEADING.unpack_from(data)
        split = _HEADING.size + png_bytes
        png = Image.open(io.BytesIO(data[_HEADING.size : split]), formats=["PNG"])
        jpeg = Image.open(io.BytesIO(data[split:]), formats=["JPEG"])
        pose, is_small = Pose.from_row(numbers), width * height <= MOST_POINTS
        fits = png.size == jpeg.size == (width, height) and (png.mode[0], jpeg.mode) == ("I", "RGB")
        if not (fits and is_small and pose.is_sound() and np.abs([step_m, *numbers]).max() < 1e4):
            raise ValueError("its parts do not agree")
        steps, colours = np.asarray(png), jpeg.convert("RGBA").tobytes("raw", "BGRA")
    except (struct.error, OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise CourtsideError(f"a person's frame is damaged: {error}") from None
    depth_m = np.where(steps > 0, steps * np.float32(step_m), np.float32("nan"))
    # The directions, turned into the cloud's frame, are polynomials too.
    optical = np.zeros((3, 6, 6))
    optical[(slice(2), *np.transpose(_POWERS))] = np.reshape(numbers[7:], (2, -1))
    optical[2, 0, 0] = 1
    turned: Floats = np.tensordot(pose.matrix()[:3, :3], optical, 1).astype(np.float32)
    cloud = np.empty((height, width, 4), np.float32)
    for axis, origin_m in enumerate(pose.position):
        cloud[..., axis] = _powers(height) @ turned[axis] @ _powers(width).T * depth_m + origin_m
    cloud[..., 3] = np.frombuffer(colours, np.float32).reshape(height, width)
    return cloud


@lru_cache(maxsize=64)
def _powers(count: int) -> NDArray[np.float32]:
    return np.polynomial.legendre.legvander(np.linspace(-1, 1, count), 5).astype(np.float32)
