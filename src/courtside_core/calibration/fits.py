"""Least-squares fits. Each refuses input that does not settle its answer."""

from collections.abc import Sequence

import numpy as np

from courtside_core.errors import CourtsideError
from courtside_core.pose import Floats, Pose

LEAST_SPREAD_M = 0.05
_LEAST_TURN = 0.25  # roughly the radians by which poses must differ about every axis


def rms(errors: Floats) -> float:
    """Of rows of vectors."""
    return float(np.sqrt(np.mean(np.sum(np.square(errors).reshape(len(errors), -1), axis=1))))


def fit_plane(points: Floats) -> tuple[Floats, Floats]:
    """A point on the plane, and its unit normal."""
    centre = points.mean(axis=0)
    _, spreads, axes = np.linalg.svd(points - centre)
    if len(points) < 3 or spreads[1] / np.sqrt(len(points)) < LEAST_SPREAD_M:
        raise CourtsideError("the points lie in a line, or too close together; spread them out")
    return centre, axes[2]


def fit_rigid(in_a: Floats, in_b: Floats) -> tuple[Pose, float]:
    """`a_from_b` and its residual, from the same points in both frames."""
    (centre_a, _), (centre_b, _) = fit_plane(in_a), fit_plane(in_b)
    left, _, right = np.linalg.svd((in_a - centre_a).T @ (in_b - centre_b))
    rotation = left @ np.diag([1, 1, np.linalg.det(left @ right)]) @ right
    shift = centre_a - rotation @ centre_b
    pose = Pose.from_matrix(np.column_stack([rotation, shift]))
    return pose, rms(in_b @ rotation.T + shift - in_a)


def fit_pivot(poses: Sequence[Pose]) -> tuple[Floats, float]:
    """The point in the sensor's frame that stayed put, and how far it strayed."""
    matrices = np.array([pose.matrix()[:3] for pose in poses])
    matrices -= matrices.mean(axis=0)
    turns, places = matrices[..., :3].reshape(-1, 3), matrices[..., 3].ravel()
    point, _, _, spreads = np.linalg.lstsq(turns, -places, rcond=None)
    if spreads[-1] / np.sqrt(len(poses)) < _LEAST_TURN:
        raise CourtsideError("the poses differ too little; turn it further between them")
    return point, rms((turns @ point + places).reshape(-1, 3))


def mean_pose(poses: Sequence[Pose]) -> Pose:
    return Pose.from_matrix(np.mean([pose.matrix() for pose in poses], axis=0))
