"""Fuses organised clouds from several cameras into one closed, coloured mesh.

Near the points, the surface is the zero of their weighted signed distance. Where no camera saw,
Poisson's equation, solved by FFT on the same grid, says what is inside, and so closes the holes.
"""

import numpy as np
from numpy.typing import NDArray

from courtside_core.compiled import kernel, step, store, vec3_at
from courtside_core.vectors import Vec3, add, cross, dot, norm, scale, sub

Floats32 = NDArray[np.float32]
Mesh = tuple[Floats32, NDArray[np.uint32]]  # rows of x y z and packed colour; rows of three

VOXEL_M = 0.018
MOST_VOXELS = 600_000  # a larger body gets larger voxels, so the time is bounded
_MARGIN = 3
_LONGEST_SPAN_M = 0.09  # between a point's opposite neighbours
_LEAST_WEIGHT = 0.08
_WEIGHT, _DISTANCE, _NORMAL, _COLOUR = 0, 1, 2, 5  # what each voxel sums


def fused(clouds: list[Floats32]) -> Mesh:
    """The clouds share a frame, and each has the rows and columns of its camera's picture."""
    bounds = np.array([[np.inf] * 3, [-np.inf] * 3])
    for cloud in clouds:
        _widen(cloud.reshape(-1, 4), bounds)
    low, high = bounds
    if not 0 < np.prod(high - low) < 1000:
        return np.empty((0, 4), np.float32), np.empty((0, 3), np.uint32)
    voxel_m = max(VOXEL_M, np.cbrt(np.prod(high - low + 0.2) / MOST_VOXELS), max(high - low) / 300)
    shape = 8 * np.ceil(((high - low) / voxel_m + 2 * _MARGIN) / 8).astype(int)  # quick to FFT
    origin = tuple(low - _MARGIN * voxel_m)
    sums = np.zeros((*shape, 8), np.float32)
    for cloud in clouds:
        _splat(cloud, cloud.view(np.uint8), origin, voxel_m, sums)

    field = np.zeros(shape, np.float32)
    _diverge(sums, field)
    _settle(sums, _potential(field), field)
    points = np.zeros((field.size // 4, 4), np.float32)
    triangles, counts = np.empty((2 * len(points), 3), np.uint32), np.zeros(2, np.int64)
    by_height = np.zeros((shape[2], 4), np.float32)
    _extract(field, sums, np.empty(shape, np.uint32), points, triangles, by_height, counts)
    points = points[: counts[0]].copy()
    # What no camera saw takes the mean colour at its height.
    unseen = np.flatnonzero(points.view(np.uint32)[:, 3] == 0)
    means = by_height[points[unseen, 2].astype(int)]
    points.view(np.uint8)[unseen, 12:15] = means[:, :3] / means[:, 3:].clip(1e-6)
    points[:, :3] = origin + voxel_m * points[:, :3]
    return points, triangles[: counts[1]].copy()


def _potential(divergence: Floats32) -> Floats32:
    """The function whose Laplacian it is."""
    x, y, z = (2 * np.cos(2 * np.pi * np.arange(n) / n, dtype="f4") - 2 for n in divergence.shape)
    spectrum = np.fft.rfftn(divergence)
    eigenvalues = x[:, None, None] + y[:, None] + z[: spectrum.shape[2]]
    eigenvalues[0, 0, 0] = 1
    spectrum *= 1 / eigenvalues
    return np.ascontiguousarray(np.fft.irfftn(spectrum), np.float32)


@kernel
def _widen(points: Floats32, bounds: NDArray[np.float64]) -> None:
    for index in range(len(points)):
        for axis in range(3):
            if points[index, axis] < bounds[0, axis]:
                bounds[0, axis] = points[index, axis]
            if points[index, axis] > bounds[1, axis]:
                bounds[1, axis] = points[index, axis]


@kernel
def _splat(
    cloud: Floats32, channels: NDArray[np.uint8], origin: Vec3, voxel_m: float, sums: Floats32
) -> None:
    for row in range(1, cloud.shape[0] - 1):
        for column in range(1, cloud.shape[1] - 1):
            down = sub(vec3_at(cloud[row + 1, column], 0), vec3_at(cloud[row - 1, column], 0))
            right = sub(vec3_at(cloud[row, column + 1], 0), vec3_at(cloud[row, column - 1], 0))
            at = scale(sub(vec3_at(cloud[row, column], 0), origin), 1 / voxel_m)
            spans, outwards = (norm(down), norm(right)), cross(down, right)
            is_whole = spans[0] < _LONGEST_SPAN_M and spans[1] < _LONGEST_SPAN_M
            if not (is_whole and norm(outwards) > 0 and at[0] + at[1] + at[2] > 0):
                continue
            normal = scale(outwards, 1 / norm(outwards))
            # A pixel that is stretched over the surface was seen at a slant, and is less sure.
            confidence = (min(spans) / max(spans)) ** 2
            for corner in range(8):
                i, j, k = _corner(int(at[0]), int(at[1]), int(at[2]), corner)
                away = sub((i, j, k), at)
                weight = confidence * (1 - abs(away[0])) * (1 - abs(away[1])) * (1 - abs(away[2]))
                voxel = sums[i, j, k]
                voxel[_WEIGHT] += weight
                voxel[_DISTANCE] += weight * dot(normal, away)
                for axis in range(3):
                    voxel[_NORMAL + axis] += weight * normal[axis]
                    voxel[_COLOUR + axis] += weight * channels[row, column, 12 + axis]


@step
def _corner(i: int, j: int, k: int, corner: int) -> tuple[int, int, int]:
    return i + (corner & 1), j + (corner >> 1 & 1), k + (corner >> 2)


@kernel
def _diverge(sums: Floats32, divergence: Floats32) -> None:
    """Of the mean normals, so that what two cameras saw does not count twice."""
    for i in range(1, sums.shape[0] - 1):
        for j in range(1, sums.shape[1] - 1):
            for k in range(1, sums.shape[2] - 1):
                if sums[i, j, k, _WEIGHT] > 0:
                    share = 0.5 / (sums[i, j, k, _WEIGHT] + _LEAST_WEIGHT)
                    for axis in range(3):
                        a, b, c = _corner(0, 0, 0, 1 << axis)
                        divergence[i - a, j - b, k - c] += share * sums[i, j, k, _NORMAL + axis]
                        divergence[i + a, j + b, k + c] -= share * sums[i, j, k, _NORMAL + axis]


@kernel
def _settle(sums: Floats32, potential: Floats32, field: Floats32) -> None:
    """A signed distance in voxels, positive outside and all round the grid's rim."""
    level = total = 0.0
    nx, ny, nz = field.shape
    for i in range(nx):
        for j in range(ny):
            for k in range(nz):
                level += sums[i, j, k, _WEIGHT] * potential[i, j, k]
                total += sums[i, j, k, _WEIGHT]
    for i in range(nx):
        for j in range(ny):
            for k in range(nz):
                guess = min(max(2 * (potential[i, j, k] - level / total), -1.0), 1.0)
                voxel = sums[i, j, k]
                distance = (voxel[_DISTANCE] + _LEAST_WEIGHT * guess) / (
                    voxel[_WEIGHT] + _LEAST_WEIGHT
                )
                is_within = 0 < i < nx - 1 and 0 < j < ny - 1 and 0 < k < nz - 1
                field[i, j, k] = distance if is_within else 1.0


@kernel
def _extract(
    field: Floats32,
    sums: Floats32,
    vertex_of: NDArray[np.uint32],
    points: Floats32,
    triangles: NDArray[np.uint32],
    by_height: Floats32,
    counts: NDArray[np.int64],
) -> None:
    """Surface nets: a vertex in each cell that the surface crosses, and a quad round each edge."""
    for i in range(field.shape[0] - 1):
        for j in range(field.shape[1] - 1):
            for k in range(field.shape[2] - 1):
                inside = 0
                for corner in range(8):
                    inside += field[_corner(i, j, k, corner)] < 0
                if inside % 8 == 0:
                    continue
                if counts[0] == len(points) or counts[1] + 6 > len(triangles):
                    return
                vertex_of[i, j, k] = counts[0]
                store(points[counts[0]], 0, _crossing(field, i, j, k))
                points[counts[0], 3] = _colour(sums, i, j, k, by_height[k])
                counts[0] += 1
                for axis in range(3):
                    is_inside = field[i, j, k] < 0
                    if is_inside != (field[_corner(i, j, k, 1 << axis)] < 0):
                        first, second = 1 << (axis + 1) % 3, 1 << (axis + 2) % 3
                        a, c = (
                            _behind(vertex_of, i, j, k, 0),
                            _behind(vertex_of, i, j, k, first + second),
                        )
                        b = _behind(vertex_of, i, j, k, first if is_inside else second)
                        d = _behind(vertex_of, i, j, k, second if is_inside else first)
                        store(triangles[counts[1]], 0, (a, b, c))
                        store(triangles[counts[1] + 1], 0, (a, c, d))
                        counts[1] += 2


@step
def _behind(vertex_of: NDArray[np.uint32], i: int, j: int, k: int, corner: int) -> int:
    a, b, c = _corner(0, 0, 0, corner)
    return vertex_of[i - a, j - b, k - c]


@step
def _crossing(field: Floats32, i: int, j: int, k: int) -> Vec3:
    """The mean of the places where the cell's edges meet the surface."""
    total, count = (0.0, 0.0, 0.0), 0
    for corner in range(8):
        for axis in range(3):
            start, end = _corner(i, j, k, corner), _corner(i, j, k, corner | 1 << axis)
            if (field[start] < 0) != (field[end] < 0):
                share = field[start] / (field[start] - field[end])
                total, count = add(total, add(start, scale(sub(end, start), share))), count + 1
    return scale(total, 1 / count)


@step
def _colour(sums: Floats32, i: int, j: int, k: int, at_height: Floats32) -> np.float32:
    weight, bgr = 0.0, (0.0, 0.0, 0.0)
    for corner in range(8):
        voxel = sums[_corner(i, j, k, corner)]
        weight, bgr = weight + voxel[_WEIGHT], add(bgr, vec3_at(voxel, _COLOUR))
    if weight == 0:
        return np.float32(0)
    blue, green, red = scale(bgr, 1 / weight)
    store(at_height, 0, (*add(vec3_at(at_height, 0), (blue, green, red)), at_height[3] + 1.0))
    return np.uint32(0xFF000000 | int(red) << 16 | int(green) << 8 | int(blue)).view(np.float32)
