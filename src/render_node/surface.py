"""Joins an organised cloud into triangles that never bridge a step in depth."""

import numpy as np
from numpy.typing import NDArray

from courtside_core.compiled import kernel, step, vec3_at
from courtside_core.vectors import norm, sub

LONGEST_EDGE_M = 0.08

Cloud = NDArray[np.float32]
Indices = NDArray[np.uint32]


def triangulate(cloud: Cloud) -> Indices:
    """Three indices a triangle, into the cloud's points in row order."""
    indices = np.empty(6 * cloud.shape[0] * cloud.shape[1], np.uint32)
    return indices[: _join(cloud.reshape(-1, 4), cloud.shape[1], indices)]


@kernel
def _join(points: Cloud, width: int, indices: Indices) -> int:
    count = 0
    for a in range(len(points) - width):
        if a % width < width - 1:
            b, c, d = a + width, a + width + 1, a + 1
            if _is_near(points, a, c):
                count = _add(points, a, b, c, indices, _add(points, a, c, d, indices, count))
            else:
                count = _add(points, a, b, d, indices, _add(points, b, c, d, indices, count))
    return count


@step
def _is_near(points: Cloud, a: int, b: int) -> bool:
    return norm(sub(vec3_at(points[a], 0), vec3_at(points[b], 0))) < LONGEST_EDGE_M


@step
def _add(points: Cloud, a: int, b: int, c: int, indices: Indices, count: int) -> int:
    if not (_is_near(points, a, b) and _is_near(points, b, c) and _is_near(points, c, a)):
        return count
    indices[count], indices[count + 1], indices[count + 2] = a, b, c
    return count + 3
