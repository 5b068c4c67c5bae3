"""Between arrays and ROS's images, camera infos and clouds."""

from typing import TYPE_CHECKING, Any

import numpy as np
from courtside import msg
from numpy.typing import NDArray
from sensor_msgs.msg import CameraInfo, Image, PointCloud2, PointField
from std_msgs.msg import Header

from courtside_core.augmented import CameraView
from courtside_core.errors import CourtsideError
from courtside_core.pinhole import Lens, Pinhole
from courtside_core.vectors import ZERO, Vec3
from courtside_ros import messages

if TYPE_CHECKING:  # it would load Numba
    from courtside_core.body.fusion import Mesh

_WIDEST_VIEW_PX = 4096
_ENCODINGS = {
    "16UC1": ("u2", 1),
    "32FC1": ("f4", 1),
    "mono8": ("u1", 1),
    "mono16": ("u2", 1),
    "rgb8": ("u1", 3),
    "bgr8": ("u1", 3),
    "rgba8": ("u1", 4),
    "bgra8": ("u1", 4),
}
_CLOUD_FIELDS = [
    PointField(name=name, offset=4 * index, datatype=PointField.FLOAT32, count=1)
    for index, name in enumerate(("x", "y", "z", "rgb"))
]
_FIELD_TYPES = dict(enumerate(("i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"), PointField.INT8))


def _filled(message: Any, values: NDArray[Any]) -> Any:
    """Assigning to `data` would copy it all again, or check every byte in Python."""
    message.data.frombytes(np.ascontiguousarray(values).ravel().view(np.uint8))
    return message


def to_image(header: Header, pixels: NDArray[Any], encoding: str) -> Image:
    height, width = pixels.shape[:2]
    size = {"height": height, "width": width, "step": pixels[0].nbytes}
    return _filled(Image(header=header, encoding=encoding, **size), pixels)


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


def to_camera_info(header: Header, lens: Pinhole, offset_m: Vec3 = ZERO) -> CameraInfo:
    """For the right camera of a pair, `offset_m` is its place in the left one's frame."""
    width, height, fx, fy, cx, cy = lens
    k = np.array([[fx, 0.0, cx], [0.0, fy, cy], [0.0, 0.0, 1.0]])
    return CameraInfo(
        header=header,
        width=width,
        height=height,
        distortion_model="plumb_bob",
        d=[0.0] * 5,
        k=k.ravel(),
        r=np.eye(3).ravel(),
        p=np.column_stack([k, -k @ offset_m]).ravel(),
    )


def from_camera_info(info: CameraInfo, *, rectified: bool = False) -> Lens:
    """One camera info describes both the raw image, by K and D, and the rectified one, by P."""
    rectified = rectified and info.p[0] != 0
    fx, cx, fy, cy = (info.p[[0, 2, 5, 6]] if rectified else info.k[[0, 2, 4, 5]]).tolist()
    if not (fx > 0 and fy > 0 and np.isfinite([fx, fy, cx, cy, *info.d]).all()):
        raise CourtsideError("the camera info has no focal length; is the camera calibrated?")
    pinhole, d = Pinhole(info.width, info.height, fx, fy, cx, cy), (*info.d, *[0.0] * 8)
    if rectified or not (any(d) or info.distortion_model == "equidistant"):
        return Lens(pinhole)
    if info.distortion_model == "equidistant":
        return Lens(pinhole, (*d[:2], 0.0, 0.0, *d[2:4], 0.0, 0.0), is_fisheye=True)
    if info.distortion_model in ("plumb_bob", "rational_polynomial") and not any(d[8:]):
        return Lens(pinhole, d[:8])  # Orbbec gives eight values and calls them plumb_bob
    raise CourtsideError(
        "distortion must be plumb_bob, rational_polynomial or equidistant, with at most 8 values, "
        f"not '{info.distortion_model}' with {len(info.d)}"
    )


def to_camera_view(view: CameraView) -> msg.CameraView:
    header = messages.to_header(view.stamp_ns)
    return msg.CameraView(
        header=header,
        optical=messages.to_pose(view.arena_from_optical),
        info=to_camera_info(header, view.lens),
        colour=to_image(header, view.colour, "rgb8"),
        depth=to_image(header, view.depth_mm, "16UC1"),
    )


def from_camera_view(view: msg.CameraView) -> CameraView:
    pose, lens = messages.from_pose(view.optical), from_camera_info(view.info).pinhole
    images = [(each.encoding, each.width, each.height) for each in (view.colour, view.depth)]
    if images != [("rgb8", *lens[:2]), ("16UC1", *lens[:2])] or max(lens[:2]) > _WIDEST_VIEW_PX:
        raise CourtsideError(
            f"a view needs rgb8 and 16UC1 images of its info's size, up to {_WIDEST_VIEW_PX}"
        )
    if not (pose.is_sound() and 1 < min(lens.fx, lens.fy) <= max(map(abs, lens[2:])) < 1e6):
        raise CourtsideError("a view needs a finite position, a unit quaternion and a real lens")
    depth_mm = from_image(view.depth)[..., 0].astype(np.uint16, copy=False)
    stamp_ns = messages.from_time(view.header.stamp)
    return CameraView(pose.normalised(), lens, from_image(view.colour), depth_mm, stamp_ns)


def to_cloud(header: Header, points: NDArray[np.float32]) -> PointCloud2:
    """From rows and columns of x, y, z and packed colour."""
    height, width = points.shape[:2]
    size = {"height": height, "width": width, "point_step": 16, "row_step": 16 * width}
    return _filled(PointCloud2(header=header, fields=_CLOUD_FIELDS, **size), points)


def from_cloud(cloud: PointCloud2) -> NDArray[np.float32]:
    if cloud.fields != _CLOUD_FIELDS or len(cloud.data) != 16 * cloud.width * cloud.height:
        raise CourtsideError("a cloud must be organised, with the float fields x, y, z and rgb")
    return np.frombuffer(cloud.data, np.float32).reshape(cloud.height, cloud.width, 4)


def to_body_mesh(header: Header, mesh: "Mesh") -> msg.BodyMesh:
    message = msg.BodyMesh(vertices=to_cloud(header, mesh[0][None]))
    message.triangles.frombytes(mesh[1].tobytes())
    return message


def from_body_mesh(mesh: msg.BodyMesh) -> "Mesh":
    points, corners = from_cloud(mesh.vertices).reshape(-1, 4), np.array(mesh.triangles, np.uint32)
    if len(corners) % 3 or (corners >= len(points)).any():
        raise CourtsideError("a mesh's triangles must be threes of its own vertices")
    return points, corners.reshape(-1, 3)


def from_organised_cloud(cloud: PointCloud2) -> NDArray[np.void]:
    """Rows and columns of records, with whatever fields a driver gave them."""
    order = ">" if cloud.is_bigendian else "<"
    try:
        layout: Any = {f.name: (order + _FIELD_TYPES[f.datatype], f.offset) for f in cloud.fields}
        record = np.dtype(layout)
        fits = record.itemsize <= cloud.point_step <= cloud.row_step // cloud.width
        if fits and cloud.row_step * cloud.height == len(cloud.data):
            strides = cloud.row_step, cloud.point_step
            return np.ndarray((cloud.height, cloud.width), record, cloud.data, strides=strides)
    except (KeyError, ValueError, OverflowError, ZeroDivisionError):
        pass
    raise CourtsideError("a cloud's size and fields do not match its data")
