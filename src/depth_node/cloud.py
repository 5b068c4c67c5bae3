"""Cuts the player out of a depth image, as an organised cloud in the station's frame."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from courtside_core.compiled import kernel, step
from courtside_core.pinhole import Pinhole
from courtside_core.pose import Pose
from courtside_core.rig.camera import Camera
from courtside_core.scene import Pixels
from courtside_core.vectors import Vec3, add, rotate

MOST_POINTS = 30_000  # DDS starts to lose messages beyond half a megabyte
_GRID_PER_M = 2048.0  # finer than any depth camera, and round numbers compress well in a bag
_NO_COLOUR = np.empty((0, 0, 3), np.uint8)
_GREY = 0xFFB4B4B4

# Metres per unit of depth, fx, fy, cx, cy; the camera's pose; and the volume's two corners.
_View = tuple[tuple[float, ...], Any, Vec3, Vec3]


def player_cloud(
    depth: NDArray[Any], colour: Pixels | None, lens: Pinhole, camera: Camera, pose: Pose
) -> NDArray[np.float32]:
    """Rows and columns of x, y, z and packed colour; NaN wherever the player is not.

    `depth` is whole millimetres or float metres, and `colour` lies on the same pixels.
    """
    unit_m = 1.0 if depth.dtype.kind == "f" else 0.001
    depth = np.ascontiguousarray(depth, np.float32)
    view = (unit_m, *lens[2:]), tuple(pose), camera.volume_min, camera.volume_max
    top, bottom, left, right = _bounds(depth, view)
    stride = 1
    while len(range(top, bottom, stride)) * len(range(left, right, stride)) > MOST_POINTS:
        stride += 1
    shape = len(range(top, bottom, stride)), len(range(left, right, stride)), 4
    cloud = np.empty(shape, np.float32)
    colour = _NO_COLOUR if colour is None else np.ascontiguousarray(colour)
    _fill(depth, colour, view, top, left, stride, cloud, cloud.view(np.uint32))
    return cloud


@step
def _point(depth: NDArray[np.float32], view: _View, row: int, column: int) -> tuple[Vec3, bool]:
    (unit_m, fx, fy, cx, cy), (position, orientation), low, high = view
    z = depth[row, column] * unit_m
    x, y, height = point = add(
        position, rotate(orientation, ((column - cx) / fx * z, (row - cy) / fy * z, z))
    )
    is_inside = low[0] < x < high[0] and low[1] < y < high[1] and low[2] < height < high[2]
    return point, z > 0 and is_inside


@kernel
def _bounds(depth: NDArray[np.float32], view: _View) -> tuple[int, int, int, int]:
    top, left = depth.shape
    bottom = right = 0
    for row in range(depth.shape[0]):
        for column in range(depth.shape[1]):
            if _point(depth, view, row, column)[1]:
                top, bottom = min(top, row), row + 1
                left, right = min(left, column), max(right, column + 1)
    return top, bottom, left, right


@kernel
def _fill(
    depth: NDArray[np.float32],
    colour: Pixels,
    view: _View,
    top: int,
    left: int,
    stride: int,
    cloud: NDArray[np.float32],
    packed: NDArray[np.uint32],
) -> None:
    for down in range(cloud.shape[0]):
        for along in range(cloud.shape[1]):
            row, column = top + down * stride, left + along * stride
            point, is_player = _point(depth, view, row, column)
            for axis in range(3):
                rounded = np.rint(point[axis] * _GRID_PER_M) / _GRID_PER_M
                cloud[down, along, axis] = rounded if is_player else math.nan
            packed[down, along, 3] = _GREY if is_player else 0
            if is_player and len(colour):
                red, green, blue = (
                    colour[row, column, 0],
                    colour[row, column, 1],
                    colour[row, column, 2],
                )
                packed[down, along, 3] = 0xFF000000 + 65536 * red + 256 * green + blue
