"""Rigid transforms. A pose named `a_from_b` takes coordinates in frame b to frame a."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from transforms3d.euler import euler2quat, quat2euler
from transforms3d.quaternions import mat2quat, quat2mat

from courtside_core.vectors import (
    NO_TURN,
    ZERO,
    Quat,
    Vec3,
    across,
    add,
    compose,
    conjugate,
    cross,
    is_sound,
    normalised,
    rotate,
    scale,
    unit,
)

Floats = NDArray[np.float64]


class Pose(NamedTuple):
    position: Vec3 = ZERO
    orientation: Quat = NO_TURN

    @classmethod
    def from_rpy_deg(cls, position: Vec3, rpy_deg: Vec3) -> "Pose":
        """Roll, pitch and yaw about the fixed x, y and z axes, as in URDF."""
        w, x, y, z = euler2quat(*map(math.radians, rpy_deg)).tolist()
        return cls(position, (x, y, z, w))

    @classmethod
    def from_axes(cls, position: Vec3, x_axis: Vec3, z_hint: Vec3) -> "Pose":
        """The pose with this x axis whose z axis is nearest to the hint."""
        x_axis = unit(x_axis)
        z_axis = unit(across(z_hint, x_axis))
        w, x, y, z = mat2quat(np.array([x_axis, cross(z_axis, x_axis), z_axis]).T).tolist()
        return cls(position, (x, y, z, w))

    @classmethod
    def from_matrix(cls, matrix: Floats) -> "Pose":
        w, x, y, z = mat2quat(matrix[:3, :3]).tolist()
        return cls(tuple(matrix[:3, 3].tolist()), (x, y, z, w))

    @classmethod
    def from_row(cls, row: Sequence[float]) -> "Pose":
        return cls((row[0], row[1], row[2]), (row[3], row[4], row[5], row[6]))

    def __matmul__(self, other: "Pose") -> "Pose":
        return Pose(self.apply(other.position), compose(self.orientation, other.orientation))

    def is_sound(self) -> bool:
        return is_sound(*self)

    def normalised(self) -> "Pose":
        return Pose(self.position, normalised(self.orientation))

    def apply(self, point: Vec3) -> Vec3:
        return add(self.position, rotate(self.orientation, point))

    def turn(self, direction: Vec3) -> Vec3:
        return rotate(self.orientation, direction)

    def inverse(self) -> "Pose":
        back = conjugate(self.orientation)
        return Pose(rotate(back, scale(self.position, -1.0)), back)

    def rpy_deg(self) -> Vec3:
        x, y, z, w = self.orientation
        roll, pitch, yaw = map(math.degrees, quat2euler((w, x, y, z)))
        return roll, pitch, yaw

    def matrix(self) -> Floats:
        x, y, z, w = self.orientation
        matrix = np.eye(4)
        matrix[:3, :3] = quat2mat((w, x, y, z))
        matrix[:3, 3] = self.position
        return matrix


class Transform(NamedTuple):
    """One sample of one TF link."""

    stamp_ns: int
    parent: str
    child: str
    parent_from_child: Pose
