"""CPU milliseconds from 640 x 480 RGB-D to a cloud message, against Open3D. The target is 1/3.

Ours goes from the two image messages to the cloud message: filtered, coloured, undecimated, and
cut by both the volume and an empty room. Open3D only converts the same pixels to a coloured cloud.
`open3d_gap_mm` is the farthest that any of our unfiltered points lies from Open3D's.
"""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import open3d as o3d
from rclpy.serialization import serialize_message

from courtside_core.pinhole import Lens, Pinhole
from courtside_core.pose import Pose
from courtside_core.rig.camera import Camera, Intrinsics
from courtside_core.rig.values import Placement
from courtside_devices.depth.files import read_frame
from courtside_devices.depth.frame import from_depth_image
from courtside_devices.depth.sr4000 import parse_dat
from courtside_ros import images, messages
from depth_node.cloud import player_cloud, whole_cloud
from depth_node.empty_room import EmptyRoom
from render_node.surface import lit_surface

KINECT = Pinhole(640, 480, 525.0, 525.0, 319.5, 239.5)
LAPS, ROUNDS = 10, 20


def camera_seeing(depth_m: float) -> Camera:
    return Camera(
        depth_topic="/depth",
        info_topic="/info",
        placement=Placement(),
        volume_min=(0.0, -9.0, -9.0),
        volume_max=(depth_m, 9.0, 9.0),
    )


def median_ms(tasks: dict[str, Callable[[], object]]) -> dict[str, float]:
    """Of CPU time. The tasks take turns, so that a busy moment slows them all."""
    times_s = {name: [] for name in tasks}
    for _ in range(ROUNDS):
        for name, task in tasks.items():
            for _ in range(LAPS):
                began_s = time.process_time()
                task()
                times_s[name].append(time.process_time() - began_s)
    return {name: 1000 * float(np.median(each)) for name, each in times_s.items()}


def run(data: Path) -> dict:
    # Freeing a large block makes glibc keep its heap. Otherwise page faults triple Open3D's time.
    np.ones(30_000_000, np.uint8)
    files = data / "depth/five_people_depth_mm.png", data / "depth/five_people_color.png"
    five_people = read_frame(*files, Intrinsics(fx=525, fy=525, cx=319.5, cy=239.5))
    depth_mm, colour = five_people.depth_mm, five_people.colour
    header = messages.to_header(0, "player1/station")
    depth_image = images.to_image(header, depth_mm, "16UC1")
    depth_m_image = images.to_image(header, depth_mm / np.float32(1000), "32FC1")
    colour_image = images.to_image(header, colour, "rgb8")
    room_mm = EmptyRoom.learn([np.full_like(depth_mm, 20_000)]).background_mm
    people, everything = camera_seeing(4.2), camera_seeing(20.0)
    beside = Lens(KINECT, (0.1, -0.2, 0.001, 0.001, 0.1, 0.0, 0.0, 0.0)), Pose((0.025, 0.0, 0.0))

    def ours(camera=people, depth=depth_image, colour_camera=None):
        depth, pixels = images.from_image(depth)[..., 0], images.from_image(colour_image)
        frame = from_depth_image(depth, Lens(KINECT), pixels)._replace(colour_camera=colour_camera)
        cloud = player_cloud(frame, camera, camera.station_from_optical, room_mm)
        return images.to_cloud(header, cloud)

    intrinsic = o3d.camera.PinholeCameraIntrinsic(*KINECT)
    pictures = o3d.geometry.Image(colour), o3d.geometry.Image(depth_mm)

    def open3d():
        rgbd = o3d.geometry.RGBDImage.create_from_color_and_depth(
            *pictures, depth_trunc=20.0, convert_rgb_to_intensity=False
        )
        return o3d.geometry.PointCloud.create_from_rgbd_image(rgbd, intrinsic)

    swissranger = parse_dat((data / "depth/sr4000_frame.dat").read_bytes())

    def sr4000():
        """As far as the triangles that the renderer draws."""
        frame = swissranger.as_depth_frame()
        cloud = player_cloud(frame, everything, everything.station_from_optical, None)
        return serialize_message(images.to_cloud(header, cloud)), lit_surface(cloud)

    ms = median_ms(
        {
            "ours": ours,
            "baseline": open3d,
            "nothing_removed_ms": lambda: ours(everything),
            "float_depth_ms": lambda: ours(depth=depth_m_image),
            "unaligned_colour_ms": lambda: ours(colour_camera=beside),
            "sr4000_ms": sr4000,
        }
    )
    gaps_m = whole_cloud(five_people)[depth_mm > 0, :3] - np.asarray(open3d().points)
    return ms | {
        "ratio": ms["ours"] / ms["baseline"],
        "points_kept": int(np.isfinite(images.from_cloud(ours())[..., 0]).sum()),
        "open3d_gap_mm": 1000 * np.linalg.norm(gaps_m, axis=1).max(),
        "sr4000_hz": 1000 / ms["sr4000_ms"],
    }
