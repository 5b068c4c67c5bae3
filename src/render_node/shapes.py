"""The unit shapes, as triangles. A vertex is a position, a normal and a place in the picture."""

import numpy as np
from numpy.typing import NDArray

from courtside_core.pose import Floats
from courtside_core.scene import Shape

_AROUND = 32


def triangles(shape: Shape) -> NDArray[np.float32]:
    """Three rows a triangle, anticlockwise from outside."""
    grids = {
        "panel": lambda: [_face(0, 1, 0.0)],
        "box": _box,
        "sphere": _sphere,
        "cylinder": _cylinder,
    }
    return np.vstack([_tessellate(grid) for grid in grids[shape]()]).astype(np.float32)


def _face(axis: int, sign: int, offset: float) -> Floats:
    down, along = np.indices((2, 2))
    position = np.dstack([np.full((2, 2), sign * offset), sign * (along - 0.5), 0.5 - down])
    normal = np.broadcast_to([sign, 0, 0], (2, 2, 3))
    return np.dstack([np.roll(position, axis, 2), np.roll(normal, axis, 2), along, down])


def _box() -> list[Floats]:
    return [_face(axis, sign, 0.5) for axis in range(3) for sign in (1, -1)]


def _lathe(radii: Floats, heights: Floats, normal_pitch: Floats) -> Floats:
    """A profile, listed from the top, turned round z."""
    along, down = np.meshgrid(np.linspace(0, 1, _AROUND + 1), np.linspace(0, 1, len(radii)))
    outwards = np.dstack([np.cos(2 * np.pi * along), np.sin(2 * np.pi * along), 0 * along])
    radii, heights, pitch = (column[:, None, None] for column in (radii, heights, normal_pitch))
    up = np.array([0, 0, 1])
    normal = np.cos(pitch) * outwards + np.sin(pitch) * up
    return np.dstack([radii * outwards + heights * up, normal, along, down])


def _sphere() -> list[Floats]:
    pitch = np.linspace(np.pi / 2, -np.pi / 2, _AROUND // 2 + 1)
    return [_lathe(np.cos(pitch) / 2, np.sin(pitch) / 2, pitch)]


def _cylinder() -> list[Floats]:
    top = (0, 0.5), (0.5, 0.5), (np.pi / 2, np.pi / 2)
    side = (0.5, 0.5), (0.5, -0.5), (0, 0)
    bottom = (0.5, 0), (-0.5, -0.5), (-np.pi / 2, -np.pi / 2)
    return [_lathe(*np.array(profile, float)) for profile in (top, side, bottom)]


def _tessellate(grid: Floats) -> Floats:
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, grid.shape[2])
