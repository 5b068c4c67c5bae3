"""Builds what stands beside a course out of flat faces, with the sunlight worked in."""

import math

import numpy as np

from courtside_core.scene import Colour, Geometry
from courtside_core.vectors import Vec3
from courtside_sports.outdoors.course import Course
from courtside_sports.outdoors.sky import sunlit

Pair = tuple[float, float]


class Builder:
    """Points are given ahead of, to the left of and above a spot that `stand` chooses."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self._corners: list[Vec3] = []
        self._colours: list[Colour] = []
        self.stand(0.0)

    def stand(self, along_m: float, left_m: float = 0.0, turn_rad: float = 0.0) -> Vec3:
        """On the ground, facing along the route or that much to its left."""
        x, y, heading = self.course.route.at(along_m, left_m)
        self._origin = x, y, self.course.terrain.height(x, y)
        self._cos, self._sin = math.cos(heading + turn_rad), math.sin(heading + turn_rad)
        return self._origin

    def face(self, colour: Colour, *corners: Vec3) -> None:
        """Four corners, anticlockwise from the side that is seen. A triangle repeats one."""
        (x, y, z), cos, sin = self._origin, self._cos, self._sin
        self._corners += [
            (x + a * cos - b * sin, y + a * sin + b * cos, z + c) for a, b, c in corners
        ]
        self._colours.append(colour)

    def sign(self, colour: Colour, ahead_m: float, low: Pair, high: Pair) -> None:
        """An upright rectangle that faces back. Its corners are a distance left, and a height."""
        (right, foot), (left, top), x = low, high, ahead_m
        self.face(colour, (x, left, foot), (x, right, foot), (x, right, top), (x, left, top))

    def box(self, colour: Colour, low: Vec3, high: Vec3) -> None:
        (x0, y0, z0), (x1, y1, z1) = low, high
        ring = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
        for start, end in zip(ring, ring[1:] + ring[:1], strict=True):
            self.face(colour, (*start, z0), (*end, z0), (*end, z1), (*start, z1))
        self.face(colour, *((*corner, z1) for corner in ring))
        if z0 > 1.5:
            self.face(colour, *((*corner, z0) for corner in reversed(ring)))

    def post(self, colour: Colour, width_m: float, height_m: float, foot_m: float = -0.6) -> None:
        self.box(colour, (-width_m / 2, -width_m / 2, foot_m), (width_m / 2, width_m / 2, height_m))

    def house(self, wall: Colour, roof: Colour, size: Vec3) -> None:
        """Its front faces back, and its ridge runs across."""
        depth, half, eaves, ridge = size[0], size[1] / 2, size[2], size[2] + 0.33 * size[0]
        self.box(wall, (0.0, -half, -3.0), (depth, half, eaves))
        for y, near, far in ((half, 0.0, depth), (-half, depth, 0.0)):
            out, peak = near + 0.06 * (near - far), (depth / 2, y, ridge)
            self.face(wall, (far, y, eaves), (near, y, eaves), peak, peak)
            self.face(
                roof, (out, y, eaves - 0.3), (out, -y, eaves - 0.3), (depth / 2, -y, ridge), peak
            )

    def strip(self, colour: Colour, along_m: Pair, left_m: Pair, lift_m: float) -> None:
        """On the ground, following the route."""
        self._lay(
            colour, [(along_m[a], left_m[b]) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))], lift_m
        )

    def streak(self, colour: Colour, start: Pair, end: Pair, width_m: float, lift_m: float) -> None:
        """On the ground, between two places on the route."""
        self._lay(colour, [start, end, *((a, b + width_m) for a, b in (end, start))], lift_m)

    def geometry(self) -> Geometry:
        corners = np.array(self._corners).reshape(-1, 4, 3)
        normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12
        colours = sunlit(np.array(self._colours).reshape(-1, 3), normals)
        vertices = np.zeros((len(corners), 4, 11), np.float32)
        vertices[..., :3], vertices[..., 3:6], vertices[..., 8:] = (
            corners,
            normals[:, None],
            colours[:, None],
        )
        triangles = 4 * np.arange(len(corners))[:, None] + [0, 1, 2, 0, 2, 3]
        return Geometry(vertices.reshape(-1, 11), triangles.reshape(-1, 3).astype(np.uint32))

    def _lay(self, colour: Colour, places: list[Pair], lift_m: float) -> None:
        self._corners += [self.course.above(*place, lift_m) for place in places]
        self._colours.append(colour)
