"""Between Courtside's plain values and ROS messages."""

import array
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from courtside import msg
from geometry_msgs import msg as geometry
from numpy.typing import NDArray
from sensor_msgs.msg import CameraInfo, Image, PointCloud2, PointField
from std_msgs.msg import Header

from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_core.names import ARENA
from courtside_core.pinhole import Pinhole
from courtside_core.pose import Pose
from courtside_core.state import BallState, Event, MatchState, Snapshot
from courtside_core.vectors import Vec3

_ENCODINGS = {
    "16UC1": ("u2", 1),
    "32FC1": ("f4", 1),
    "rgb8": ("u1", 3),
    "bgr8": ("u1", 3),
    "rgba8": ("u1", 4),
    "bgra8": ("u1", 4),
}
_CLOUD_FIELDS = [
    PointField(name=name, offset=4 * index, datatype=PointField.FLOAT32, count=1)
    for index, name in enumerate(("x", "y", "z", "rgb"))
]


def to_time(stamp_ns: int) -> Time:
    return Time(sec=stamp_ns // SECOND, nanosec=stamp_ns % SECOND)


def from_time(stamp: Time) -> int:
    return stamp.sec * SECOND + stamp.nanosec


def to_header(stamp_ns: int, frame: str = ARENA) -> Header:
    return Header(stamp=to_time(stamp_ns), frame_id=frame)


def to_point(point: Vec3) -> geometry.Point:
    return geometry.Point(x=float(point[0]), y=float(point[1]), z=float(point[2]))


def to_vector(vector: Vec3) -> geometry.Vector3:
    return geometry.Vector3(x=float(vector[0]), y=float(vector[1]), z=float(vector[2]))


def from_xyz(xyz: Any) -> Vec3:
    return xyz.x, xyz.y, xyz.z


def to_pose(pose: Pose) -> geometry.Pose:
    x, y, z, w = map(float, pose.orientation)
    orientation = geometry.Quaternion(x=x, y=y, z=z, w=w)
    return geometry.Pose(position=to_point(pose.position), orientation=orientation)


def from_pose(pose: geometry.Pose) -> Pose:
    return Pose(from_xyz(pose.position), (*from_xyz(pose.orientation), pose.orientation.w))


def _motion(ball: BallState) -> dict[str, Any]:
    return {
        "header": to_header(ball.stamp_ns),
        "position": to_point(ball.position),
        "velocity": to_vector(ball.velocity),
        "spin": to_vector(ball.spin),
    }


def to_ball(ball: BallState) -> msg.BallState:
    flags = {"owner": ball.owner, "held_by": ball.held_by, "removed": ball.removed}
    return msg.BallState(id=ball.id, **_motion(ball), **flags)


def from_ball(ball: msg.BallState) -> BallState:
    motion = from_xyz(ball.position), from_xyz(ball.velocity), from_xyz(ball.spin)
    flags = ball.owner, ball.held_by, ball.removed
    return BallState(from_time(ball.header.stamp), ball.id, *motion, *flags).checked()


def to_contact(event: Event, ball: BallState) -> msg.Contact:
    where = {"surface": event.subject, "part": event.part, "player": event.player}
    return msg.Contact(ball=ball.id, **where, **_motion(ball))


def to_event(event: Event) -> msg.Event:
    return msg.Event(
        stamp=to_time(event.stamp_ns),
        kind=event.kind,
        player=event.player,
        subject=event.subject,
        part=event.part,
        ball=[to_ball(event.ball)] if event.ball else [],
    )


def from_event(event: msg.Event) -> Event:
    ball = from_ball(event.ball[0]) if event.ball else None
    return Event(from_time(event.stamp), event.kind, event.player, event.subject, event.part, ball)


def to_world_state(stamp_ns: int, world: Snapshot) -> msg.WorldState:
    bodies = [msg.Body(name=name, pose=to_pose(pose)) for name, pose in world.bodies.items()]
    return msg.WorldState(header=to_header(stamp_ns), bodies=bodies)


def from_world_state(world: msg.WorldState) -> dict[str, Pose]:
    return {body.name: from_pose(body.pose) for body in world.bodies}


def to_match_state(stamp_ns: int, activity: str, match: MatchState) -> msg.MatchState:
    return msg.MatchState(header=to_header(stamp_ns), activity=activity, **vars(match))


def from_match_state(match: msg.MatchState) -> MatchState:
    if len(match.score) != 2 or len(match.games) != 2:
        raise CourtsideError("a match state needs a score and a count of games for each player")
    tallies = tuple(match.score), tuple(match.games)
    return MatchState(match.phase, *tallies, match.turn, match.winner, match.streak, match.call)


def _as_data(values: NDArray[Any]) -> "array.array[int]":
    """Given anything but an array of bytes, rclpy checks every element in Python."""
    return array.array("B", values.tobytes())


def to_image(header: Header, pixels: NDArray[Any], encoding: str) -> Image:
    height, width = pixels.shape[:2]
    size = {"height": height, "width": width, "step": pixels[0].nbytes}
    return Image(header=header, encoding=encoding, data=_as_data(pixels), **size)


def from_image(image: Image) -> NDArray[Any]:
    """Rows, columns and channels; colour comes out as RGB."""
    if image.encoding not in _ENCODINGS:
        raise CourtsideError(f"images must be {', '.join(_ENCODINGS)}, not '{image.encoding}'")
    code, channels = _ENCODINGS[image.encoding]
    value = np.dtype(code).newbyteorder(">" if image.is_bigendian else "<")
    row_bytes = image.width * channels * value.itemsize
    if not 0 < row_bytes <= image.step or not 0 < image.step * image.height == len(image.data):
        raise CourtsideError("an image's size does not match its data")
    strides = image.step, channels * value.itemsize, value.itemsize
    pixels = np.ndarray((image.height, image.width, channels), value, image.data, strides=strides)
    return pixels[..., 2::-1] if image.encoding.startswith("bgr") else pixels[..., :3]


def to_camera_info(header: Header, lens: Pinhole, baseline_m: float = 0.0) -> CameraInfo:
    """For the right camera of a pair, `baseline_m` is its distance from the left."""
    width, height, fx, fy, cx, cy = lens
    return CameraInfo(
        header=header,
        width=width,
        height=height,
        distortion_model="plumb_bob",
        d=[0.0] * 5,
        k=[fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0],
        r=np.eye(3).ravel(),
        p=[fx, 0.0, cx, -fx * baseline_m, 0.0, fy, cy, 0.0, 0.0, 0.0, 1.0, 0.0],
    )


def from_camera_info(info: CameraInfo) -> Pinhole:
    fx, _, cx, _, fy, cy, *_ = info.k.tolist()
    if not (fx > 0 and fy > 0 and np.isfinite([fx, fy, cx, cy]).all()):
        raise CourtsideError("the camera info has no focal length; is the camera calibrated?")
    return Pinhole(info.width, info.height, fx, fy, cx, cy)


def to_cloud(header: Header, points: NDArray[np.float32]) -> PointCloud2:
    """From rows and columns of x, y, z and packed colour."""
    height, width = points.shape[:2]
    size = {"height": height, "width": width, "point_step": 16, "row_step": 16 * width}
    return PointCloud2(header=header, fields=_CLOUD_FIELDS, data=_as_data(points), **size)


def from_cloud(cloud: PointCloud2) -> NDArray[np.float32]:
    if cloud.fields != _CLOUD_FIELDS or len(cloud.data) != 16 * cloud.width * cloud.height:
        raise CourtsideError("a cloud must be organised, with the float fields x, y, z and rgb")
    return np.frombuffer(cloud.data, np.float32).reshape(cloud.height, cloud.width, 4)
