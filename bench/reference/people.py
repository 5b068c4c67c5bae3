"""A real person cut from the five-people frame, and a simulated one before several cameras."""

import numpy as np

from courtside_core.pinhole import Lens
from courtside_core.pose import Pose
from courtside_core.rig.camera import Camera, Intrinsics
from courtside_core.rig.values import Placement
from courtside_devices.depth.files import read_frame
from courtside_devices.depth.frame import from_depth_image
from courtside_sports.figure import capsules, joints_of
from depth_node.cloud import player_cloud
from sim_node.camera import LENS, SimulatedCamera

# Where each of the five stands, from the left: the least and most x and y from the camera.
STANDING = [
    (1.7, 0.62, 2.35, 1.4),
    (2.25, 0.35, 3.1, 0.86),
    (2.35, -0.28, 3.4, 0.26),
    (2.25, -0.72, 3.0, -0.22),
    (1.7, -1.2, 2.42, -0.55),
]


def camera_at(placement, **volume):
    return Camera(depth_topic="/depth", info_topic="/info", placement=placement, **volume)


def real_people(data):
    """Each one's cloud, and the camera."""
    files = data / "depth/five_people_depth_mm.png", data / "depth/five_people_color.png"
    frame = read_frame(*files, Intrinsics(fx=525, fy=525, cx=319.5, cy=239.5))
    placement = Placement(xyz=(0.0, 0.0, 1.3), rpy_deg=(0.0, 5.0, 0.0))
    for near, right, far, left in STANDING:
        camera = camera_at(placement, volume_min=(near, right, 0.1), volume_max=(far, left, 2.1))
        yield player_cloud(frame, camera, camera.station_from_optical, None), camera


def ring_of_cameras(count, radius_m=2.4):
    turns = np.radians(20 + np.arange(count) * 360 / count)
    return [
        camera_at(
            Placement(
                xyz=(radius_m * np.cos(t), radius_m * np.sin(t), 1.3),
                rpy_deg=(0, 10, 180 + np.degrees(t)),
            ),
            volume_min=(-1.0, -1.0, 0.03),
            volume_max=(1.0, 1.0, 2.2),
        )
        for t in turns
    ]


def simulated_body(seed):
    random = np.random.default_rng(seed)
    head = Pose.from_rpy_deg((0.1, 0.0, random.uniform(1.5, 1.7)), (0, 0, random.uniform(-30, 30)))
    hands = (random.uniform((0.2, 0.3, 1.0), (0.4, 0.55, 1.5)) * (1, side, 1) for side in (-1, 1))
    return capsules(head, joints_of(head, *map(tuple, hands)), 1)


def frames_of(body, cameras, noise_m, seed=0):
    random = np.random.default_rng(seed)
    for camera in cameras:
        depth_mm, colour = SimulatedCamera(camera.station_from_optical).capture(body)
        noisy_m = depth_mm / 1000 + random.normal(0, noise_m, depth_mm.shape)
        yield from_depth_image(noisy_m, Lens(LENS), colour)


def clouds_of(frames, cameras):
    pairs = zip(frames, cameras, strict=True)
    return [player_cloud(frame, each, each.station_from_optical, None) for frame, each in pairs]


def distances_to(body, points):
    """From the surface of a union of capsules; a closed form outside it."""
    starts, along = body[:, None, :3], body[:, None, 3:6] - body[:, None, :3]
    shares = (np.sum((points - starts) * along, axis=2) / np.sum(along**2, axis=2)).clip(0, 1)
    apart = np.linalg.norm(points - starts - shares[..., None] * along, axis=2)
    return np.abs((apart - body[:, 6:7]).min(axis=0))
