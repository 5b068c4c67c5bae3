"""Corrects roughly placed cameras against the first, from a person whom they all see."""

import numpy as np
import open3d
from numpy.typing import NDArray

from courtside_core.errors import CourtsideError
from courtside_core.pose import Pose

_MATCHES_M = (0.1, 0.05, 0.025, 0.012)
_LEAST_OVERLAP, _LEAST_FIRMNESS = 0.08, 0.004
_registration = open3d.pipelines.registration


def corrections(clouds: dict[str, NDArray[np.float32]]) -> tuple[dict[str, Pose], float]:
    """How to move each cloud but the first, and the worst residual in metres."""
    first, *others = clouds
    shapes = {name: _oriented(name, cloud) for name, cloud in clouds.items()}
    moves = {name: np.eye(4) for name in others}
    placed, residuals_m = [first], {}
    while len(placed) < len(clouds):  # a camera behind the person is reached by way of the sides
        known = sum((shapes[name] for name in placed), open3d.geometry.PointCloud())
        facing = np.mean(known.normals, axis=0)
        name = max(
            clouds.keys() - placed, key=lambda n: np.mean(shapes[n].normals, axis=0) @ facing
        )
        for match_m in _MATCHES_M:
            for _ in range(8):
                move, overlap, firmness, residuals_m[name] = _refine(shapes[name], known, match_m)
                shapes[name].transform(move)
                moves[name] = move @ moves[name]
        if overlap < _LEAST_OVERLAP:
            raise CourtsideError(
                f"camera '{name}' shares only {overlap:.0%} of its view with the others; "
                "place it within 10 cm first, and at most a quarter turn from another"
            )
        if firmness < _LEAST_FIRMNESS:
            raise CourtsideError(
                f"what camera '{name}' sees could slide; spread your arms and legs"
            )
        placed.append(name)
    return {name: Pose.from_matrix(move) for name, move in moves.items()}, max(residuals_m.values())


def _oriented(name: str, cloud: NDArray[np.float32]) -> "open3d.geometry.PointCloud":
    points = cloud[..., :3].astype(float)
    down, right = points[2:, 1:-1] - points[:-2, 1:-1], points[1:-1, 2:] - points[1:-1, :-2]
    is_whole = np.linalg.norm(np.abs(down) + np.abs(right), axis=2) < 0.1
    if is_whole.sum() < 500:
        raise CourtsideError(f"camera '{name}' sees nobody in its volume")
    shape = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points[1:-1, 1:-1][is_whole]))
    shape.normals = open3d.utility.Vector3dVector(np.cross(down, right)[is_whole])
    shape.estimate_normals(open3d.geometry.KDTreeSearchParamHybrid(0.03, 30))
    return shape.voxel_down_sample(0.008).normalize_normals()


def _refine(
    source: "open3d.geometry.PointCloud", target: "open3d.geometry.PointCloud", match_m: float
) -> tuple[NDArray[np.float64], float, float, float]:
    """One step of point-to-plane ICP. Two sides of an arm are near, but face different ways."""
    pairs = np.asarray(
        _registration.evaluate_registration(source, target, match_m).correspondence_set
    )
    own, normals = np.asarray(source.normals)[pairs[:, 0]], np.asarray(target.normals)[pairs[:, 1]]
    agree = np.sum(own * normals, axis=1) > 0.85
    pairs, normals = pairs[agree], normals[agree]
    if len(pairs) < 20:
        return np.eye(4), 0.0, 0.0, np.inf
    points, matches = np.asarray(source.points)[pairs[:, 0]], np.asarray(target.points)[pairs[:, 1]]
    wrenches = np.hstack([np.cross(points - points.mean(axis=0), normals) / 0.3, normals])
    move = _registration.TransformationEstimationPointToPlane().compute_transformation(
        source, target, open3d.utility.Vector2iVector(pairs)
    )
    residual_m = np.sqrt(np.mean(np.sum((points - matches) * normals, axis=1) ** 2))
    firmness = np.linalg.eigvalsh(wrenches.T @ wrenches / len(pairs))[0]
    return move, len(pairs) / len(source.points), firmness, residual_m
