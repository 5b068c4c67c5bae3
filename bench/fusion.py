"""From four noisy depth frames to a closed, coloured mesh, against Open3D's Poisson."""

import time

import numpy as np
import open3d as o3d
from scipy.spatial import KDTree

from bench.reference.people import (
    clouds_of,
    distances_to,
    frames_of,
    ring_of_cameras,
    simulated_body,
)
from courtside_core.body.fusion import fused
from courtside_core.body.held_out import held_out_psnr_db

NOISE_M, POSES = 0.005, 8
POISSON_DEPTH = 7  # cells of about 15 mm; ours are 18


def run(data):
    cameras, all_round = ring_of_cameras(4), ring_of_cameras(7)
    rows = []
    for seed in range(POSES + 1):
        body = simulated_body(seed)
        frames = list(frames_of(body, cameras, NOISE_M, seed))
        began_s = time.perf_counter()
        clouds = clouds_of(frames, cameras)
        points, triangles = fused(clouds)
        ours_s = time.perf_counter() - began_s
        theirs_s, theirs = poisson(clouds, cameras)
        truth = np.vstack([valid(c) for c in clouds_of(frames_of(body, all_round, 0), all_round)])
        surface = np.vstack([points[:, :3], points[triangles, :3].mean(axis=1)])
        missed_m = KDTree(surface).query(truth)[0].mean()
        errors_m = (distances_to(body, each).mean() for each in (points[:, :3], theirs))
        psnr_db = held_out_psnr_db(clouds, seed % 4, cameras[seed % 4].station_from_optical)
        rows.append(
            [*(1000 * x for x in (ours_s, theirs_s, *errors_m, missed_m)), psnr_db, len(triangles)]
        )
    ours, baseline, error, their_error, missed, psnr_db, triangles = np.median(rows[1:], axis=0)
    return {
        "ours": ours,
        "baseline": baseline,
        "ratio": ours / baseline,
        "unit": "ms",
        "target": "ratio <= 0.5, 10 meshes a second, mean error <= 10 mm",
        "meshes a second": 1000 / ours,
        "mean error, mm": error,
        "Open3D's mean error, mm": their_error,
        "from the true surface to the mesh, mm": missed,
        "held-out PSNR, dB": psnr_db,
        "triangles": triangles,
    }


def valid(cloud):
    return cloud[np.isfinite(cloud[..., 0])][:, :3].astype(float)


def poisson(clouds, cameras):
    """Only the reconstruction is timed; it is given the clouds and their normals."""
    whole = o3d.geometry.PointCloud()
    for cloud, camera in zip(clouds, cameras, strict=True):
        part = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(valid(cloud)))
        part.estimate_normals()
        part.orient_normals_towards_camera_location(camera.placement.xyz)
        whole += part
    began_s = time.perf_counter()
    mesh, _ = o3d.geometry.TriangleMesh.create_from_point_cloud_poisson(whole, POISSON_DEPTH)
    return time.perf_counter() - began_s, np.asarray(mesh.vertices)
