"""What a simulated camera sees of a room with nobody in it. It is traced once."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from courtside_core.augmented import Augmented
from courtside_core.pinhole import Lens, Pinhole, rays_of
from courtside_core.pose import Pose
from courtside_core.scene import Item, Paint, Pixels
from courtside_core.vectors import LEFT, UP, ZERO, Vec3, dot, scale, unit

Room = tuple[NDArray[np.uint16], Pixels]  # depth in millimetres, and colour

_TO_LAMP = unit((0.45, 0.25, 0.85))
_BACKDROP_M = 8.0
_FINENESS = 2  # rays across a pixel


def bare_room(lens: Pinhole, room_from_optical: Pose) -> Room:
    """A grey floor, up to a backdrop."""
    down = _rays(lens, room_from_optical)[..., 2]
    to_floor = -room_from_optical.position[2] / np.minimum(down, -1e-9)
    depth_mm = (1000 * to_floor.clip(0.0, _BACKDROP_M)).astype(np.uint16)
    return depth_mm, np.full((*depth_mm.shape, 3), 110, np.uint8)


def furnished_room(room: Augmented) -> Room:
    from courtside_devices import aruco  # OpenCV is an extra

    side_m = room.marker.size_m * (1 + 2 * aruco.MARGIN_CELLS / aruco.CELLS)
    paper = room.marker.placement.pose @ Pose.from_axes((0.0, 0.0, 0.0005), UP, LEFT)
    ink = Paint(ZERO, lambda: 20 + aruco.picture_of(room.marker, 8) // 8 * 7, lit=False)
    items = [*room.furniture(), Item("marker", "panel", (0.0, side_m, side_m), paper, ink)]
    depth_m, colour = _traced(_panels(items), room.lens.scaled(_FINENESS), room.arena_from_optical)

    def pixels(fine: NDArray[np.float32]) -> NDArray[np.float32]:
        steps = itertools.product(range(_FINENESS), repeat=2)
        return np.array([fine[row::_FINENESS, column::_FINENESS] for row, column in steps])

    depths_m = pixels(depth_m)
    is_edge = np.ptp(depths_m, axis=0) > 0.05
    depth_mm = 1000 * np.where(is_edge, depths_m[0], depths_m.mean(axis=0))
    return depth_mm.round().astype(np.uint16), pixels(colour).mean(axis=0).astype(np.uint8)


def _rays(lens: Pinhole, room_from_optical: Pose) -> NDArray[np.float32]:
    x, y = rays_of(Lens(lens))
    turn = room_from_optical.matrix()[:3, :3].astype(np.float32)
    return np.dstack([x, y, np.ones_like(x)]) @ turn.T


def _panels(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        if item.shape == "panel":
            yield item
        for axis, sign in itertools.product(range(3), (1, -1)) if item.shape == "box" else ():
            normal, up = _axis(axis, sign), _axis((axis + 2) % 3, 1)
            face = Pose.from_axes(scale(normal, item.size[axis] / 2), normal, up)
            size = 0.0, item.size[(axis + 1) % 3], item.size[(axis + 2) % 3]
            yield replace(item, size=size, pose=item.pose @ face)


def _axis(axis: int, sign: int) -> Vec3:
    return sign * (axis == 0), sign * (axis == 1), sign * (axis == 2)


@np.errstate(all="ignore")
def _traced(
    panels: Iterable[Item], lens: Pinhole, room_from_optical: Pose
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    depth_m = np.full((lens.height, lens.width), _BACKDROP_M, np.float32)
    colour, rays = np.full((*depth_m.shape, 3), 170, np.float32), _rays(lens, Pose())
    for panel in panels:
        panel_from_optical = panel.pose.inverse() @ room_from_optical
        eye, (_, width_m, height_m), paint = panel_from_optical.position, panel.size, panel.paint
        if eye[0] <= 0:
            continue
        window = _window(lens, panel_from_optical.inverse(), width_m, height_m)
        turn = panel_from_optical.matrix()[:3, :3].astype(np.float32)
        out, right, up = np.moveaxis(rays[window] @ turn.T, 2, 0)
        far_m = -eye[0] / out
        along, down = (
            0.5 + (eye[1] + far_m * right) / width_m,
            0.5 - (eye[2] + far_m * up) / height_m,
        )
        hit = (np.minimum(along, down) >= 0) & (np.maximum(along, down) < 1)
        hit &= (far_m > 0) & (far_m < depth_m[window])
        if hit.any():
            picture = paint.picture() if paint.picture else 255 * np.array([[paint.colour]])
            rows, columns = (down[hit] * picture.shape[0]), (along[hit] * picture.shape[1])
            light = 0.7 + 0.35 * dot(panel.pose.turn(_axis(0, 1)), _TO_LAMP) if paint.lit else 1.0
            depth_m[window][hit] = far_m[hit]
            colour[window][hit] = light * picture[rows.astype(int), columns.astype(int), :3]
    return depth_m, colour.clip(0, 255)


def _window(lens: Pinhole, pose: Pose, width_m: float, height_m: float) -> tuple[slice, slice]:
    """The rows and columns that a panel may cover."""
    halves = itertools.product((-0.5, 0.5), repeat=2)
    x, y, z = np.array([pose.apply((0.0, a * width_m, b * height_m)) for a, b in halves]).T
    if z.min() <= 0:
        return slice(None), slice(None)
    rows, columns = (y / z * lens.fy + lens.cy).clip(0), (x / z * lens.fx + lens.cx).clip(0)
    return slice(int(rows.min()), int(rows.max()) + 2), slice(
        int(columns.min()), int(columns.max()) + 2
    )
