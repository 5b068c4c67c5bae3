"""A simulated RGB-D camera, looking at capsules in a room."""

import math

import numpy as np
from numpy.typing import NDArray

from courtside_core.compiled import kernel, step, vec3_at
from courtside_core.pinhole import Pinhole
from courtside_core.pose import Floats, Pose
from courtside_core.scene import Pixels
from courtside_core.vectors import Vec3, clamp, dot, lerp, scale, sub, unit
from sim_node.furnishing import Room, bare_room

LENS = Pinhole(320, 240, 290.0, 290.0, 159.5, 119.5)
_KEY_LIGHT = unit((0.35, -0.75, -0.55))  # in the optical frame: from above and in front


class SimulatedCamera:
    def __init__(
        self, station_from_optical: Pose, lens: Pinhole = LENS, room: Room | None = None
    ) -> None:
        self.lens, self._room = lens, room or bare_room(lens, station_from_optical)
        self._optical_from_station = station_from_optical.inverse().matrix()

    def capture(self, capsules: Floats) -> tuple[NDArray[np.uint16], Pixels]:
        """Depth in millimetres, and colour."""
        turn, shift = self._optical_from_station[:3, :3].T, self._optical_from_station[:3, 3]
        seen = np.hstack(
            [capsules[:, :3] @ turn + shift, capsules[:, 3:6] @ turn + shift, capsules[:, 6:]]
        )
        depth_mm, colour = self._room[0].copy(), self._room[1].copy()
        _draw(seen, self.lens[2:], depth_mm, colour)
        return depth_mm, colour


@kernel
def _draw(
    capsules: Floats, lens: tuple[float, ...], depth_mm: NDArray[np.uint16], colour: Pixels
) -> None:
    fx, fy, cx, cy = lens
    for index in range(len(capsules)):
        capsule = capsules[index]
        a, b, radius = vec3_at(capsule, 0), vec3_at(capsule, 3), capsule[6]
        if min(a[2], b[2]) < radius + 0.1:
            continue
        margin = 1.3 * radius / (min(a[2], b[2]) - radius)
        left, right = _span(a[0] / a[2], b[0] / b[2], margin, fx, cx, depth_mm.shape[1])
        top, bottom = _span(a[1] / a[2], b[1] / b[2], margin, fy, cy, depth_mm.shape[0])
        for row in range(top, bottom):
            for column in range(left, right):
                ray = unit(((column - cx) / fx, (row - cy) / fy, 1.0))
                point = scale(ray, _distance_along(ray, a, b, radius))
                if 1000 * point[2] < depth_mm[row, column]:
                    depth_mm[row, column] = int(1000 * point[2] + 0.5)
                    share = dot(sub(point, a), sub(b, a)) / dot(sub(b, a), sub(b, a))
                    normal = unit(sub(point, lerp(a, b, clamp(share, 0.0, 1.0))))
                    light = 0.66 + 0.36 * dot(normal, _KEY_LIGHT)
                    for channel in range(3):
                        colour[row, column, channel] = int(
                            min(255, 255 * light * capsule[7 + channel])
                        )


@step
def _span(
    a: float, b: float, margin: float, focal: float, centre: float, size: int
) -> tuple[int, int]:
    low, high = (min(a, b) - margin) * focal + centre, (max(a, b) + margin) * focal + centre
    return max(0, int(low)), min(size, int(high) + 2)


@step
def _distance_along(ray: Vec3, a: Vec3, b: Vec3, radius: float) -> float:
    """To the capsule: its tube if the ray meets that between the ends, or else an end's ball."""
    axis = unit(sub(b, a))
    ray_along, a_along = dot(ray, axis), dot(a, axis)
    square = 1.0 - ray_along**2
    middle = dot(ray, a) - ray_along * a_along
    chord = middle**2 - square * (dot(a, a) - a_along**2 - radius**2)
    if chord < 0.0:
        return math.inf
    distance = (middle - math.sqrt(chord)) / square
    along = distance * ray_along - a_along
    if 0.0 <= along <= dot(sub(b, a), axis):
        return distance
    end = a if along < 0.0 else b
    chord = dot(ray, end) ** 2 - dot(end, end) + radius**2
    return dot(ray, end) - math.sqrt(chord) if chord >= 0.0 else math.inf
