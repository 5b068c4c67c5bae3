"""Cameras, ideal and real, in OpenCV's and ROS's terms: pixel centres are whole numbers."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_WIDEST_RAD = 1.45  # off the axis; at a right angle, depth along the axis means nothing
_ROUNDS = 4  # tangential distortion is slight, so each round gains about two digits


class Pinhole(NamedTuple):
    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    def scaled(self, zoom: float) -> "Pinhole":
        """The same view, with more pixels or fewer."""
        width, height, fx, fy, cx, cy = self
        centre = (cx + 0.5) * zoom - 0.5, (cy + 0.5) * zoom - 0.5
        return Pinhole(round(width * zoom), round(height * zoom), fx * zoom, fy * zoom, *centre)

    def framed(self, width: int, height: int) -> "Pinhole":
        """The same view, as large as it fits in the middle of another picture."""
        inner = self.scaled(min(width / self.width, height / self.height))
        cx, cy = inner.cx + (width - inner.width) / 2, inner.cy + (height - inner.height) / 2
        return Pinhole(width, height, inner.fx, inner.fy, cx, cy)


class Lens(NamedTuple):
    pinhole: Pinhole
    distortion: tuple[float, ...] = (0.0,) * 8
    """k1, k2, p1, p2, k3, k4, k5, k6. A fisheye has k1 to k4 alone."""
    is_fisheye: bool = False


def radial_gain(squared: Any, distortion: tuple[float, ...], is_fisheye: bool) -> Any:
    """How a lens scales a ray's slope off its axis, given the square of that slope."""
    k1, k2, _, _, k3, k4, k5, k6 = distortion
    if is_fisheye:
        slope = np.sqrt(squared + 1e-24)
        angle = np.arctan(slope)
        s = angle * angle
        return angle / slope * (1 + s * (k1 + s * (k2 + s * (k3 + s * k4))))
    s = squared
    return (1 + s * (k1 + s * (k2 + s * k3))) / (1 + s * (k4 + s * (k5 + s * k6)))


def tangential_shift(x: Any, y: Any, distortion: tuple[float, ...]) -> tuple[Any, Any]:
    p1, p2, squared = distortion[2], distortion[3], x * x + y * y
    return 2 * p1 * x * y + p2 * (squared + 2 * x * x), 2 * p2 * x * y + p1 * (squared + 2 * y * y)


@lru_cache(maxsize=4)
def radial_curve(lens: Lens) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """True slopes and where the lens puts them, as far out as its polynomial keeps rising."""
    slopes = np.tan(np.linspace(0.0, _WIDEST_RAD, 4096))
    with np.errstate(all="ignore"):
        seen = slopes * radial_gain(slopes**2, lens.distortion, lens.is_fisheye)
        count = np.argmin(np.append(np.diff(seen) > 0, False)) + 1
    return slopes[:count], seen[:count]


@lru_cache(maxsize=2)
@np.errstate(all="ignore")
def rays_of(lens: Lens) -> NDArray[np.float32]:
    """Each pixel's x / z and y / z, as two planes; NaN where the lens's model does not reach."""
    width, height, fx, fy, cx, cy = lens.pinhole
    rows, columns = np.indices((height, width))
    rays = seen = np.array([(columns - cx) / fx, (rows - cy) / fy])
    if lens != Lens(lens.pinhole):
        slopes, seen_slopes = radial_curve(lens)
        rays = np.zeros_like(seen)
        for _ in range(_ROUNDS):
            radial = seen - tangential_shift(rays[0], rays[1], lens.distortion)
            length = np.sqrt(radial[0] ** 2 + radial[1] ** 2 + 1e-24)
            rays = radial * (np.interp(length, seen_slopes, slopes, right=np.nan) / length)
    return rays.astype(np.float32)
