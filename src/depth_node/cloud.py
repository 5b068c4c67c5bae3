"""Cuts the player out of a depth frame, as an organised cloud in the station's frame.

All of depth_node's kernels are here, because Numba's cache notices edits only to a kernel's own
file. The loops over whole frames have no branches and stay in 16 or 32 bits, so they vectorise.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from courtside_core.compiled import kernel, step
from courtside_core.errors import CourtsideError
from courtside_core.pinhole import Lens, radial_curve, radial_gain, tangential_shift
from courtside_core.pose import Pose
from courtside_core.rig.camera import Camera
from courtside_core.scene import Pixels
from courtside_devices.depth.frame import FARTHEST_MM, DepthFrame, Millimetres

Floats32 = NDArray[np.float32]

_GRID_PER_M = np.float32(2048)  # finer than any camera, and round numbers compress well in a bag
_STEP_SHARE = np.uint32(0.025 * 2**16)  # of a pixel's depth; a larger gap is another surface
_GREY = 0xB4
_NAN = np.float32(math.nan)

step(radial_gain)
step(tangential_shift)


def filtered(depth_mm: Millimetres) -> Millimetres:
    """The 3 x 3 median, without the pixels that fly between two surfaces. The rim is lost."""
    smooth, clean = np.zeros_like(depth_mm), np.zeros_like(depth_mm)
    _median(depth_mm, smooth)
    _drop_flying(smooth, clean)
    return clean


def player_cloud(
    frame: DepthFrame, camera: Camera, station_from_optical: Pose, room_mm: Millimetres | None
) -> Floats32:
    """Rows and columns of x, y, z and packed colour; NaN wherever the player is not.

    Whatever is as far away as `room_mm` is background.
    """
    depth_mm = filtered(frame.depth_mm) if camera.filtered else frame.depth_mm.copy()
    if room_mm is None:
        room_mm = _full(depth_mm.shape, FARTHEST_MM, np.uint16)
    volume = tuple(np.array([*camera.volume_min, *camera.volume_max], np.float32))
    used = np.zeros(depth_mm.shape[0], np.uint16), np.zeros(depth_mm.shape[1], np.uint16)
    matrix = _from_millimetres(station_from_optical)
    _drop_background(depth_mm, frame.rays, matrix, volume, room_mm, *used)
    rows, columns = _crop(used, camera.most_points)
    return _cloud(frame._replace(depth_mm=depth_mm), station_from_optical, rows, columns)


def whole_cloud(frame: DepthFrame) -> Floats32:
    """Every pixel as it was measured, in the optical frame."""
    return _cloud(frame, Pose(), *map(range, frame.depth_mm.shape))


def _cloud(frame: DepthFrame, cloud_from_optical: Pose, rows: range, columns: range) -> Floats32:
    depth_mm, rays, colour = frame.depth_mm, frame.rays, frame.colour
    if colour is None or frame.colour_camera:
        aligned = _full((*depth_mm.shape, 3), _GREY, np.uint8)
    elif colour.shape[:2] == depth_mm.shape:
        aligned = colour if colour.flags.c_contiguous else np.dstack(list(_planes(colour)))
    else:
        raise CourtsideError("colour that is aligned with depth must be the same size")
    corner = rows.start, columns.start
    if rows.step > 1:
        thinned = tuple(slice(each.start, each.stop, each.step) for each in (rows, columns))
        depth_mm, aligned = depth_mm[thinned].copy(), aligned[thinned].copy()
        rays, corner = rays[:, thinned[0], thinned[1]].copy(), (0, 0)
    cloud = np.empty((len(rows), len(columns), 4), np.float32)
    matrix, rgb = _from_millimetres(cloud_from_optical), aligned.reshape(len(aligned), -1)
    _place(depth_mm, rays, rgb, corner, matrix, cloud.reshape(len(rows), 4 * len(columns)))
    if colour is not None and frame.colour_camera:
        lens, colour_from_optical = frame.colour_camera
        _paint_through(lens, colour_from_optical @ cloud_from_optical.inverse(), colour, cloud)
    return cloud


@lru_cache(maxsize=2)
def _full(shape: tuple[int, ...], value: int, kind: type) -> NDArray[Any]:
    return np.full(shape, value, kind)


def _paint_through(lens: Lens, colour_from_cloud: Pose, colour: Pixels, cloud: Floats32) -> None:
    """A point that is out of the colour camera's view stays grey."""
    matrix = tuple(colour_from_cloud.matrix()[:3].astype(np.float32).ravel())
    size, widest = colour.shape[1::-1], radial_curve(lens)[0][-1]
    optics = size, lens.pinhole[2:], lens.distortion, lens.is_fisheye, widest**2
    points, pixels = cloud.ravel(), np.empty(cloud.size // 4, np.int32)
    _project(points, matrix, optics, pixels)
    _paint_projected(_planes(colour), pixels, points.view(np.uint32))


@lru_cache(maxsize=2)
def _from_millimetres(pose: Pose) -> tuple[Any, ...]:
    return tuple((pose.matrix()[:3] * (0.001, 0.001, 0.001, 1.0)).astype(np.float32).ravel())


def _crop(used: tuple[NDArray[np.uint16], ...], most_points: int) -> tuple[range, range]:
    """The rows and columns around all that is left, thinned only as far as the cap needs."""
    rows, columns = (
        range(int(at[0]), int(at[-1]) + 1) if len(at) else range(0)
        for at in map(np.flatnonzero, used)
    )
    stride = 1
    while len(rows[::stride]) * len(columns[::stride]) > most_points:
        stride += 1
    return rows[::stride], columns[::stride]


def _planes(colour: Pixels) -> Pixels:
    """A view that is never contiguous, so one compiled kernel reads RGB, BGR and BGRA in place."""
    return colour.transpose(2, 0, 1)


@step
def _middle(a: Any, b: Any, c: Any) -> Any:
    return max(min(a, b), min(max(a, b), c))


@step
def _sorted_column(depth_mm: Millimetres, row: int, column: int) -> tuple[Any, Any, Any]:
    a, b, c = depth_mm[row, column], depth_mm[row + 1, column], depth_mm[row + 2, column]
    return min(min(a, b), c), _middle(a, b, c), max(max(a, b), c)


@kernel
def _median(depth_mm: Millimetres, smooth: Millimetres) -> None:
    for row in range(depth_mm.shape[0] - 2):
        for column in range(depth_mm.shape[1] - 2):
            a = _sorted_column(depth_mm, row, column)
            b = _sorted_column(depth_mm, row, column + 1)
            c = _sorted_column(depth_mm, row, column + 2)
            smooth[row + 1, column + 1] = _middle(
                max(max(a[0], b[0]), c[0]), _middle(a[1], b[1], c[1]), min(min(a[2], b[2]), c[2])
            )


@step
def _is_off(z_mm: Any, neighbour_mm: Any) -> Any:
    gap_mm = np.uint16(max(z_mm, neighbour_mm) - min(z_mm, neighbour_mm))
    return gap_mm > np.uint16(z_mm * _STEP_SHARE >> np.uint32(16))


@kernel
def _drop_flying(depth_mm: Millimetres, clean: Millimetres) -> None:
    """A pixel on an edge still has a neighbour on its own surface; a flying one has none."""
    for row in range(depth_mm.shape[0] - 2):
        above, level, below = depth_mm[row], depth_mm[row + 1], depth_mm[row + 2]
        for column in range(depth_mm.shape[1] - 2):
            z = level[column + 1]
            across = _is_off(z, level[column]) & _is_off(z, level[column + 2])
            down = _is_off(z, above[column + 1]) & _is_off(z, below[column + 1])
            clean[row + 1, column + 1] = np.uint16(0) if across | down else z


@step
def _moved(m: Any, x: Any, y: Any, z: Any) -> tuple[Any, Any, Any]:
    """By the top three rows of a pose's matrix."""
    return (
        m[0] * x + m[1] * y + m[2] * z + m[3],
        m[4] * x + m[5] * y + m[6] * z + m[7],
        m[8] * x + m[9] * y + m[10] * z + m[11],
    )


@step
def _point(matrix: Any, right: Any, down: Any, z_mm: Any) -> Any:
    z = np.float32(z_mm)
    return _moved(matrix, right * z, down * z, z)


@kernel
def _drop_background(
    depth_mm: Millimetres,
    rays: Floats32,
    matrix: Any,
    volume: Any,
    room_mm: Millimetres,
    used_rows: NDArray[np.uint16],
    used_columns: NDArray[np.uint16],
) -> None:
    for row in range(depth_mm.shape[0]):
        used = np.uint16(0)
        for column in range(depth_mm.shape[1]):
            z_mm = depth_mm[row, column]
            x, y, z = _point(matrix, rays[0, row, column], rays[1, row, column], z_mm)
            is_above = (volume[0] < x) & (volume[1] < y) & (volume[2] < z)
            is_below = (x < volume[3]) & (y < volume[4]) & (z < volume[5])
            kept_mm = z_mm if is_above & is_below & (z_mm < room_mm[row, column]) else np.uint16(0)
            depth_mm[row, column] = kept_mm
            used_columns[column] |= kept_mm
            used |= kept_mm
        used_rows[row] = used


@step
def _on_grid(metres: Any) -> Any:
    return np.rint(metres * _GRID_PER_M) / _GRID_PER_M


@step
def _packed(red: Any, green: Any, blue: Any) -> Any:
    return np.uint32(0xFF000000 | np.int64(red) << 16 | np.int64(green) << 8 | np.int64(blue))


@kernel
def _place(
    depth_mm: Millimetres,
    rays: Floats32,
    rgb: Pixels,
    corner: tuple[int, int],
    matrix: Any,
    cloud: Floats32,
) -> None:
    """Each row of `rgb` and of `cloud` is flat, so that the compiler knows its stride."""
    top, left = corner
    for index in range(len(cloud)):
        row, points = top + index, cloud[index]
        depths, colours = depth_mm[row, left:], rgb[row, 3 * left :]
        rights, downs = rays[0, row, left:], rays[1, row, left:]
        for at in range(len(points) // 4):
            is_seen = depths[at] > 0
            z_mm = np.float32(depths[at]) + (np.float32(0) if is_seen else _NAN)
            x, y, z = _point(matrix, rights[at], downs[at], z_mm)
            colour = _packed(colours[3 * at], colours[3 * at + 1], colours[3 * at + 2])
            points[4 * at] = _on_grid(x)
            points[4 * at + 1] = _on_grid(y)
            points[4 * at + 2] = _on_grid(z)
            points[4 * at + 3] = np.uint32(colour * is_seen).view(np.float32)


@kernel
def _project(points: Floats32, matrix: Any, optics: Any, pixels: NDArray[np.int32]) -> None:
    """Each point's pixel in the colour camera, as 65536 * row + column; -1 if out of its view."""
    (width, height), (fx, fy, cx, cy), distortion, is_fisheye, widest_squared = optics
    for index in range(len(pixels)):
        x, y, z = _moved(matrix, points[4 * index], points[4 * index + 1], points[4 * index + 2])
        x, y = x / z, y / z
        squared = x * x + y * y
        gain = radial_gain(squared, distortion, is_fisheye)
        right, down = tangential_shift(x, y, distortion)
        u, v = fx * (gain * x + right) + cx + 0.5, fy * (gain * y + down) + cy + 0.5
        is_ahead = (z > 0) & (squared < widest_squared)
        is_seen = is_ahead & (u >= 0) & (u < width) & (v >= 0) & (v < height)
        pixels[index] = 65536 * np.floor(v) + np.floor(u) if is_seen else -1.0


@kernel
def _paint_projected(planes: Pixels, pixels: NDArray[np.int32], packed: NDArray[np.uint32]) -> None:
    for index in range(len(pixels)):
        pixel = pixels[index]
        if pixel >= 0:
            v, u = pixel >> 16, pixel & 65535
            packed[4 * index + 3] = _packed(planes[0, v, u], planes[1, v, u], planes[2, v, u])
