"""Joins an organised cloud into lit triangles that never bridge a step in depth."""

import numpy as np
from numpy.typing import NDArray

from courtside_core.compiled import kernel, step, vec3_at
from courtside_core.vectors import Vec3, cross, dot, sub, unit
from courtside_devices.person_codec import Cloud

LONGEST_EDGE_M = 0.08
_TO_LAMPS = (0.22, 0.0, 0.16)  # in the station: from the table and above. Its length is its share
_AMBIENT = 0.83  # a camera's colours already hold most of the light
_ROWS_PER_REACH = 70  # slopes span a few centimetres of a person, or depth's steps would show

Indices = NDArray[np.uint32]
Surface = Cloud | tuple[Cloud, Indices]  # an organised cloud, or a mesh's points and triangles


def lit_surface(cloud: Cloud) -> tuple[Cloud, Indices]:
    """The points in row order with their colours shaded, and three indices a triangle."""
    if not cloud.size:
        return np.empty((0, 4), np.float32), np.empty(0, np.uint32)
    points = np.array(cloud, order="C").reshape(-1, 4)
    indices = np.empty(6 * len(points), np.uint32)
    return points, indices[: _join(points, points.view(np.uint8), cloud.shape[1], indices)]


@kernel
def _join(points: Cloud, channels: NDArray[np.uint8], width: int, indices: Indices) -> int:
    count, reach = 0, 1 + len(points) // width // _ROWS_PER_REACH
    for start in range(0, len(points) - width, width):
        for a in range(start, start + width - 1):
            b, c, d = a + width, a + width + 1, a + 1
            ab, bc = _is_near(points, a, b), _is_near(points, b, c)
            cd, da = _is_near(points, c, d), _is_near(points, d, a)
            if _is_near(points, a, c):
                count = _add(ab and bc, a, b, c, indices, count)
                count = _add(cd and da, a, c, d, indices, count)
            elif _is_near(points, b, d):
                count = _add(ab and da, a, b, d, indices, count)
                count = _add(bc and cd, b, c, d, indices, count)
            if ab or da:
                normal = unit(cross(_slope(points, a, reach * width), _slope(points, a, reach)))
                light = _AMBIENT + dot(normal, _TO_LAMPS)
                for channel in range(12, 15):
                    channels[a, channel] = min(255, int(light * channels[a, channel]))
    return count


@step
def _is_near(points: Cloud, a: int, b: int) -> bool:
    apart = sub(vec3_at(points[a], 0), vec3_at(points[b], 0))
    return dot(apart, apart) < LONGEST_EDGE_M**2


@step
def _slope(points: Cloud, a: int, stride: int) -> Vec3:
    """Across both neighbours where they are on the surface, which halves the camera's noise."""
    after = a + stride if a + stride < len(points) and _is_near(points, a, a + stride) else a
    before = a - stride if a >= stride and _is_near(points, a, a - stride) else a
    return sub(vec3_at(points[after], 0), vec3_at(points[before], 0))


@step
def _add(is_whole: bool, a: int, b: int, c: int, indices: Indices, count: int) -> int:
    indices[count], indices[count + 1], indices[count + 2] = a, b, c
    return count + 3 * is_whole
