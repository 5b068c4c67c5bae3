"""Finds a depth camera in the station, by registering the blades it saw to the tracked ones."""

import warnings

import numpy as np
import open3d
from numpy.typing import NDArray

from courtside_core.calibration.fits import fit_rigid
from courtside_core.calibration.procedures import Result, Session, placed
from courtside_core.errors import CourtsideError
from courtside_core.pose import Floats, Pose
from courtside_core.rig.camera import BODY_FROM_OPTICAL

_PLACES = ("high left", "high right", "low right", "low left", "near the camera", "far from it")
_FOREGROUND_M = 0.1
_FEWEST_POINTS = 15
_HALF_THICKNESS_M = 0.005
_MATCH_M = 0.04
_registration = open3d.pipelines.registration


def camera(session: Session) -> Result:
    blades, clouds = [], []
    for place in _PLACES:
        prompt = f"Hold the blade out at arm's length, its face to the camera: {place}"
        (pose,) = session.hold(prompt, session.probe)
        blades.append(session.in_station(session.probe, pose) @ session.probe.offset.pose)
        clouds.append(session.cloud_now())
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # some pixels never have a depth
        farthest = np.nanmax([cloud[..., 2] for cloud in clouds], axis=0)
    radius_m = session.tip_m
    seen = [_nearest_patch(cloud, farthest, radius_m) for cloud in clouds]
    centres = np.array([blade.position for blade in blades])
    rough, _ = fit_rigid(centres, np.array([patch.mean(axis=0) for patch in seen]))

    source = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(np.vstack(seen)))
    faces = np.vstack([_face(blade, rough, radius_m) for blade in blades])
    target = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(faces))
    fit = _registration.registration_icp(
        source,
        target,
        _MATCH_M,
        rough.matrix(),
        criteria=_registration.ICPConvergenceCriteria(1e-9, 1e-9, 200),
    )
    if fit.fitness < 0.9:
        raise CourtsideError(
            f"only {fit.fitness:.0%} of what the camera saw matches the blade; "
            "it must be the nearest thing to the camera that moves"
        )
    placement = Pose.from_matrix(fit.transformation) @ BODY_FROM_OPTICAL.inverse()
    return Result(placed(placement, session.key, "camera", "placement"), fit.inlier_rmse)


def _nearest_patch(cloud: NDArray[np.float32], farthest: Floats, radius_m: float) -> Floats:
    """The blade-sized patch nearest to the camera, among things that were not always there."""
    depth = cloud[..., 2]
    points = cloud[(depth > 0) & (depth < farthest - _FOREGROUND_M)][:, :3].astype(float)
    moved = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
    if len(points) >= _FEWEST_POINTS:
        points = points[moved.remove_radius_outlier(_FEWEST_POINTS // 2, radius_m / 2)[1]]
    if len(points) < _FEWEST_POINTS:
        raise CourtsideError("the camera did not see the blade in every place")
    patch = points[[np.linalg.norm(points, axis=1).argmin()]]
    for _ in range(10):
        patch = points[np.linalg.norm(points - patch.mean(axis=0), axis=1) < 1.05 * radius_m]
    return patch


def _face(blade: Pose, station_from_optical: Pose, radius_m: float) -> Floats:
    """Points on the face that is towards the camera."""
    side = np.sign(blade.inverse().apply(station_from_optical.position)[0])
    y, z = np.mgrid[-radius_m:radius_m:60j, -radius_m:radius_m:60j]
    disc = np.dstack([0 * y + side * _HALF_THICKNESS_M, y, z])[np.hypot(y, z) <= radius_m]
    return disc @ blade.matrix()[:3, :3].T + blade.position
