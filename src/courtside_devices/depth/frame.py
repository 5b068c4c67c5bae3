"""One depth frame, in the same form whichever camera or file it came from."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from courtside_core.errors import CourtsideError
from courtside_core.pinhole import Lens, rays_of
from courtside_core.pose import Pose
from courtside_core.rig.camera import BODY_FROM_OPTICAL
from courtside_core.scene import Pixels

MOST_PIXELS = 4096 * 3072
FARTHEST_MM = 65535

Millimetres = NDArray[np.uint16]


class DepthFrame(NamedTuple):
    depth_mm: Millimetres
    """Along the optical axis; 0 where nothing was measured."""
    rays: NDArray[np.float32]
    """Each pixel's x / z and y / z in the optical frame, as two planes."""
    colour: Pixels | None = None
    """RGB, on the same pixels unless there is a `colour_camera`."""
    colour_camera: tuple[Lens, Pose] | None = None
    """Its lens, and the pose that takes points from the depth camera's optical frame to its."""
    source_from_optical: Pose = Pose()
    """A cloud's own frame may have a body's axes."""
    lens: Lens | None = None
    """The depth camera's, where the source says what it is."""


def check_size(width: int, height: int) -> None:
    if min(width, height) < 3:
        raise CourtsideError(
            f"a frame must be organised in at least 3 rows and columns, not {width} x {height}"
        )
    if width * height > MOST_PIXELS:
        raise CourtsideError(f"{width} x {height} is more than the limit of {MOST_PIXELS} pixels")


def from_depth_image(depth: NDArray[Any], lens: Lens, colour: Pixels | None = None) -> DepthFrame:
    """`depth` is whole millimetres or float metres."""
    height, width = depth.shape
    check_size(width, height)
    if (width, height) != lens.pinhole[:2]:
        raise CourtsideError(
            "depth is {} x {}, but its camera info says {} x {}".format(
                width, height, *lens.pinhole
            )
        )
    return DepthFrame(_millimetres(depth), rays_of(lens), colour, lens=lens)


def from_coordinates(x: NDArray[Any], y: NDArray[Any], z: NDArray[Any]) -> DepthFrame:
    """From metres in the optical frame."""
    check_size(*z.shape[::-1])
    with np.errstate(all="ignore"):
        return DepthFrame(_millimetres(z), np.array([x / z, y / z], np.float32, order="C"))


def from_records(points: NDArray[np.void]) -> DepthFrame:
    """From an organised cloud in its camera's frame, whether z or x is the line of sight."""
    kinds = {name: points.dtype[name] for name in points.dtype.names or ()}
    if not all(axis in kinds and kinds[axis].kind == "f" for axis in "xyz"):
        raise CourtsideError(f"a cloud needs the float fields x, y and z, not {list(kinds)}")
    x, y, z = (points[axis] for axis in "xyz")
    if _looks_along_x(points[::2, ::2]):
        frame = from_coordinates(-y, -z, x)._replace(source_from_optical=BODY_FROM_OPTICAL)
    else:
        frame = from_coordinates(x, y, z)
    for name in ("rgb", "rgba"):
        if name in kinds and kinds[name].itemsize == 4 and not kinds[name].shape:
            packed = points[name].view(kinds[name].str[0] + "u4").astype("<u4")
            return frame._replace(colour=packed[..., None].view(np.uint8)[..., 2::-1])
    for name in ("intensity", "amplitude"):
        if name in kinds and not kinds[name].shape:
            return frame._replace(colour=shaded(points[name]))
    return frame


def shaded(amplitude: NDArray[Any]) -> Pixels:
    """Grey, exposed for the frame, so that the integration time does not change its brightness."""
    with np.errstate(all="ignore"):
        light = np.fmax(np.nan_to_num(amplitude.astype(np.float32), posinf=0.0), 0.0)
        white = np.percentile(light[::2, ::2], 98) or 1.0
        grey = 255 * np.sqrt(np.fmin(light / white, 1.0))
    return grey.astype(np.uint8)[..., None].repeat(3, axis=2)


def _looks_along_x(points: NDArray[np.void]) -> bool:
    """In an optical frame x grows to the right; in a body's, y falls to the right instead."""
    with np.errstate(all="ignore"):
        x, y, z = (points[axis] for axis in "xyz")
        as_body = np.diff(y / x)[x[:, 1:] > 0] < -1e-5
        as_optical = np.diff(x / z)[z[:, 1:] > 0] > 1e-5
    return bool(as_body.sum() > as_optical.sum())


def _millimetres(depth: NDArray[Any]) -> Millimetres:
    if depth.dtype.kind == "f":
        with np.errstate(all="ignore"):
            depth = depth * np.float32(1000.0) + np.float32(0.5)
            depth = np.where((depth > 0) & (depth < FARTHEST_MM), depth, 0)
    return np.ascontiguousarray(depth, np.uint16)
