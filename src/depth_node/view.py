"""Any camera's frame as an ideal one's: colour and depth on the same pixels, with no distortion."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from courtside_core.augmented import CameraView
from courtside_core.errors import CourtsideError
from courtside_core.pinhole import Lens, Pinhole, radial_gain, rays_of, tangential_shift
from courtside_core.pose import Pose
from courtside_devices.depth.frame import FARTHEST_MM, DepthFrame, Millimetres

_WIDEST_PX = 1280
_WIDEST_HOLE = 0.06  # of the picture's width; a wider one is out of the camera's range


def view_of(frame: DepthFrame) -> CameraView:
    """Through the colour camera, which it places in the depth camera's optical frame."""
    if frame.colour is None:
        raise CourtsideError("the camera gives no colour picture")
    lens, colour_from_optical = frame.colour_camera or (frame.lens or _fitted(frame), Pose())
    ideal, pixels = _undistortion(lens)
    colour, depth_mm = frame.colour, frame.depth_mm
    if frame.colour_camera:
        depth_mm = _projected(frame, colour_from_optical, ideal)
    elif colour.shape[:2] != depth_mm.shape:
        raise CourtsideError("colour that is aligned with depth must be the same size")
    elif pixels:
        depth_mm = depth_mm[pixels]
    colour = np.ascontiguousarray(colour[pixels] if pixels else colour)
    return CameraView(colour_from_optical.inverse(), ideal, colour, depth_mm)


def without_holes(depth_mm: Millimetres) -> Millimetres:
    """A hole takes the further of its neighbours in its row.

    One inside a person, as in dark hair, is then the person; a projector's shadow is background.
    """
    width = depth_mm.shape[1]
    holes = np.flatnonzero(depth_mm == 0)
    if not len(holes):
        return depth_mm
    begins = np.flatnonzero((np.diff(holes, prepend=-2) > 1) | (holes % width == 0))
    lengths = np.diff(begins, append=len(holes))
    first, after, filled = holes[begins], holes[begins] + lengths, depth_mm.flatten()
    left = filled[first - 1] * (first % width > 0)
    right = filled[after % filled.size] * (after % width > 0)
    filled[holes] = (np.maximum(left, right) * (lengths < _WIDEST_HOLE * width)).repeat(lengths)
    return filled.reshape(depth_mm.shape)


def points_of(view: CameraView, stride: int = 1) -> NDArray[np.float32]:
    """Rows and columns of x y z in the arena. An unmeasured pixel is at the camera."""
    rays = rays_of(Lens(view.lens))[:, ::stride, ::stride]
    return _points(rays, view.depth_mm[::stride, ::stride], view.arena_from_optical)


def _points(rays: NDArray[np.float32], depth_mm: Millimetres, pose: Pose) -> NDArray[np.float32]:
    depth_m, matrix = depth_mm * np.float32(0.001), pose.matrix().astype(np.float32)
    return np.dstack([*(rays * depth_m), depth_m]) @ matrix[:3, :3].T + matrix[:3, 3]


def _fitted(frame: DepthFrame) -> Lens:
    """A cloud does not say what its lens is."""
    rows, columns = (8 * each for each in np.nonzero(frame.depth_mm[::8, ::8]))
    if min(len(set(rows)), len(set(columns))) < 2:
        raise CourtsideError("the cloud has too few points")
    (fx, cx), (fy, cy) = (
        np.polyfit(slopes[rows, columns], places, 1).round(1).tolist()
        for slopes, places in zip(frame.rays, (columns, rows), strict=True)
    )
    if not min(fx, fy) > 0:
        raise CourtsideError("the cloud is mirrored, or is not a camera's")
    height, width = frame.depth_mm.shape
    return Lens(Pinhole(width, height, fx, fy, cx, cy))


@lru_cache(maxsize=2)
def _undistortion(lens: Lens) -> tuple[Pinhole, tuple[Any, Any] | None]:
    """The ideal lens, and the row and column in the real picture of each of its pixels."""
    width, height, fx, fy, cx, cy = real = lens.pinhole
    if lens == Lens(real) and width <= _WIDEST_PX:
        return real, None
    ideal = real.scaled(min(1.0, _WIDEST_PX / width))
    x, y = rays_of(Lens(ideal))
    gain = radial_gain(x * x + y * y, lens.distortion, lens.is_fisheye)
    right, down = tangential_shift(x, y, lens.distortion)
    rows = np.rint((y * gain + down) * fy + cy).clip(0, height - 1).astype(np.intp)
    columns = np.rint((x * gain + right) * fx + cx).clip(0, width - 1).astype(np.intp)
    return ideal, (rows, columns)


@np.errstate(all="ignore")
def _projected(frame: DepthFrame, colour_from_optical: Pose, lens: Pinhole) -> Millimetres:
    """The nearest point wins each cell, and cells are large enough for each to get one."""
    x, y, z = _points(frame.rays, frame.depth_mm, colour_from_optical)[frame.depth_mm > 0].T
    spacing = np.nanmedian(np.abs(np.diff(frame.rays[0, ::8], axis=1))) * lens.fx
    cell_px = int(np.clip(np.nan_to_num(1.2 * spacing) + 1, 1, 16))
    columns, rows = x / z * lens.fx + lens.cx + 0.5, y / z * lens.fy + lens.cy + 0.5
    seen = (z > 0) & (columns >= 0) & (columns < lens.width) & (rows >= 0) & (rows < lens.height)
    cells = np.full((lens.height // cell_px + 1, lens.width // cell_px + 1), FARTHEST_MM, np.uint16)
    row, column = ((each[seen] // cell_px).astype(np.intp) for each in (rows, columns))
    depths_mm = (1000 * z[seen]).clip(max=FARTHEST_MM).astype(np.uint16)
    np.minimum.at(cells.ravel(), row * cells.shape[1] + column, depths_mm)
    cells[cells == FARTHEST_MM] = 0
    return cells.repeat(cell_px, 0).repeat(cell_px, 1)[: lens.height, : lens.width]
