"""The unit shapes as triangles, and ways to make others."""

from functools import cache

import numpy as np

from courtside_core.pose import Floats
from courtside_core.scene import Colour, Geometry, Item, Shape

_AROUND = 20


def geometry_of(item: Item) -> Geometry:
    return item.shape if isinstance(item.shape, Geometry) else unit_shape(item.shape)


@cache
def unit_shape(shape: Shape) -> Geometry:
    if shape == "panel":
        return _face(0, 1, 0.0)
    if shape == "box":
        return joined([_face(axis, sign, 0.5) for axis in range(3) for sign in (1, -1)])
    if shape == "sphere":
        pitch = np.linspace(np.pi / 2, -np.pi / 2, _AROUND // 2 + 1)
        return lathe(np.column_stack([np.cos(pitch) / 2, np.sin(pitch) / 2, pitch]))
    return disc([(1.0, 1.0, 1.0)] * 3)


def disc(colours: list[Colour], around: int = _AROUND) -> Geometry:
    """A unit cylinder, with a colour each for its top, its side and its bottom."""
    up = np.pi / 2
    top, bottom = [(0, 0.5, up), (0.5, 0.5, up)], [(0.5, -0.5, -up), (0, -0.5, -up)]
    profiles = top, [(0.5, 0.5, 0), (0.5, -0.5, 0)], bottom
    return joined([lathe(np.array(p), c, around) for p, c in zip(profiles, colours, strict=True)])


def lathe(profile: Floats, colour: Colour = (1.0, 1.0, 1.0), around: int = _AROUND) -> Geometry:
    """Rows of a radius, a height and the normal's pitch, listed from the top, turned round z."""
    along, down = np.meshgrid(np.linspace(0, 1, around + 1), np.linspace(0, 1, len(profile)))
    outwards = np.dstack([np.cos(2 * np.pi * along), np.sin(2 * np.pi * along), 0 * along])
    radii, heights, pitch = profile.T[..., None, None]
    up = np.array([0, 0, 1])
    normal = np.cos(pitch) * outwards + np.sin(pitch) * up
    return sheet(radii * outwards + heights * up, normal, np.dstack([along, down]), colour)


def sheet(positions: Floats, normals: Floats, places: Floats, colours: Floats | Colour) -> Geometry:
    """From rows and columns of vertices. Seen from the front, rows go down and columns right."""
    rows, columns = positions.shape[:2]
    parts = (
        np.broadcast_to(part, (rows, columns, np.shape(part)[-1]))
        for part in (positions, normals, places, colours)
    )
    index = np.arange(rows * columns, dtype=np.uint32).reshape(rows, columns)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    triangles = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3)
    return Geometry(np.dstack(list(parts)).reshape(-1, 11).astype(np.float32), triangles)


def joined(parts: list[Geometry]) -> Geometry:
    starts = np.cumsum([0] + [len(part.vertices) for part in parts])
    triangles = [part.triangles + start for part, start in zip(parts, starts, strict=False)]
    vertices = np.vstack([part.vertices for part in parts])
    return Geometry(vertices, np.vstack(triangles).astype(np.uint32))


def in_its_frame(item: Item) -> Geometry:
    """With the item's size, pose and colour worked in."""
    geometry, matrix = geometry_of(item), item.pose.matrix()
    vertices, size = geometry.vertices.copy(), np.array(item.size)
    vertices[:, :3] = vertices[:, :3] * size @ matrix[:3, :3].T + matrix[:3, 3]
    normals = vertices[:, 3:6] / np.where(size == 0, 1e-4, size) @ matrix[:3, :3].T
    vertices[:, 3:6] = normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-12)
    vertices[:, 8:] *= item.paint.tint
    return Geometry(vertices, geometry.triangles)


def _face(axis: int, sign: int, offset: float) -> Geometry:
    down, along = np.indices((2, 2))
    position = np.dstack([np.full((2, 2), sign * offset), sign * (along - 0.5), 0.5 - down])
    normal = np.roll([float(sign), 0.0, 0.0], axis)
    return sheet(np.roll(position, axis, 2), normal, np.dstack([along, down]), (1.0, 1.0, 1.0))
