"""Images, camera infos and clouds, laid out as drivers lay them out."""

import cProfile

import numpy as np
import pytest
from sensor_msgs.msg import CameraInfo, Image, PointCloud2, PointField

from courtside_core.errors import CourtsideError
from courtside_core.pinhole import Lens, Pinhole
from courtside_core.rig.camera import Camera
from courtside_devices.depth.frame import from_depth_image, from_records
from courtside_ros import images, messages, topics
from depth_node.cloud import whole_cloud
from depth_samples import coloured_wall

PINHOLE = Pinhole(8, 6, 100.0, 100.0, 3.0, 2.0)
HEADER = messages.to_header(0, "optical")


def padded(rows, padding):
    return b"".join(row.tobytes() + b"\xff" * padding for row in rows)


def driver_cloud(order="<", padding=0):
    """As PCL lays out XYZRGB: 32 bytes a point, with the colour at 16."""
    offsets = {"x": 0, "y": 4, "z": 8, "rgb": 16}
    layout = {"names": [*offsets], "offsets": [*offsets.values()], "formats": [order + "f4"] * 4}
    return PointCloud2(
        height=6,
        width=8,
        fields=[PointField(name=n, offset=at, datatype=7, count=1) for n, at in offsets.items()],
        is_bigendian=order == ">",
        point_step=32,
        row_step=256 + padding,
        data=padded(coloured_wall().astype(layout | {"itemsize": 32}), padding),
    )


@pytest.mark.parametrize("padding", [0, 3])
@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(
    ("encoding", "code", "per_mm"), [("16UC1", "u2", 1), ("32FC1", "f4", 1e-3)]
)
def test_depth_in_any_byte_order_and_row_length(encoding, code, per_mm, order, padding):
    depth_mm = np.arange(1000, 1048).reshape(6, 8)
    data = padded((depth_mm * per_mm).astype(order + code), padding)
    size = {"height": 6, "width": 8, "step": len(data) // 6}
    image = Image(encoding=encoding, is_bigendian=int(order == ">"), data=data, **size)
    frame = from_depth_image(images.from_image(image)[..., 0], Lens(PINHOLE))
    np.testing.assert_array_equal(frame.depth_mm, depth_mm)


@pytest.mark.parametrize(
    ("encoding", "pixel"),
    [("rgb8", b"RGB"), ("bgr8", b"BGR"), ("rgba8", b"RGBA"), ("bgra8", b"BGRA")],
)
def test_colour_is_packed_for_rviz_from_any_channel_order(encoding, pixel):
    image = Image(encoding=encoding, height=6, width=8, step=8 * len(pixel), data=pixel * 48)
    frame = from_depth_image(np.ones((6, 8)), Lens(PINHOLE), images.from_image(image))
    assert images.to_cloud(HEADER, whole_cloud(frame)).data[-4:].tobytes() == b"BGR\xff"


@pytest.mark.parametrize("padding", [0, 8])
@pytest.mark.parametrize("order", "<>")
def test_a_drivers_cloud_in_any_byte_order_and_row_length(order, padding):
    frame = from_records(images.from_organised_cloud(driver_cloud(order, padding)))
    assert whole_cloud(frame)[5, 7, :3] == pytest.approx((0.062, 0.0465, 1.55), abs=0.0005)
    assert frame.colour[5, 7].tolist() == [200, 5, 7]


def test_a_cloud_is_packed_with_no_python_for_each_byte():
    def calls(side):
        with cProfile.Profile() as profile:
            message = images.to_cloud(HEADER, np.zeros((side, side, 4), np.float32))
        assert len(message.data) == 16 * side**2
        return sum(entry.callcount for entry in profile.getstats())

    assert calls(3) + 1000 > calls(100)


def test_camera_info_as_each_driver_fills_it():
    info = images.to_camera_info(HEADER, PINHOLE)
    info.d, info.p[0] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8], 90.0
    assert images.from_camera_info(info) == Lens(PINHOLE, tuple(info.d))
    assert images.from_camera_info(info, rectified=True) == Lens(PINHOLE._replace(fx=90.0))
    info.distortion_model, info.d = "equidistant", [0.1, 0.2, 0.3, 0.4]
    assert images.from_camera_info(info) == Lens(PINHOLE, (0.1, 0.2, 0, 0, 0.3, 0.4, 0, 0), True)
    info.distortion_model = "double_sphere"
    with pytest.raises(CourtsideError, match="not 'double_sphere'"):
        images.from_camera_info(info)
    with pytest.raises(CourtsideError, match="calibrated"):
        images.from_camera_info(CameraInfo())


def test_corrupt_messages_give_a_cloud_or_a_clear_error():
    random, refused = np.random.default_rng(2), 0
    for index in range(1000):
        image = images.to_image(HEADER, np.ones((6, 8), np.float32), "32FC1")
        info, cloud = images.to_camera_info(HEADER, PINHOLE), driver_cloud()
        field = cloud.fields[random.integers(4)]
        for message, key in [
            *((message, key) for message in (image, info, cloud) for key in ("width", "height")),
            *[(image, "step"), (cloud, "point_step"), (cloud, "row_step"), (field, "offset")],
        ]:
            if random.random() < 0.1:
                setattr(message, key, int(random.choice([0, 1, 5, 12, 48, 2**31, 2**32 - 1])))
        if random.random() < 0.3:
            field.datatype, field.name = int(random.integers(10)), random.choice(["z", "rgb", ""])
        info.d = random.choice([0.0, -3.0, 1e300, np.nan], 5, p=[0.7, 0.2, 0.05, 0.05]).tolist()
        image.data, cloud.data = random.bytes(len(image.data)), random.bytes(len(cloud.data))
        try:
            if index % 2:
                frame = from_records(images.from_organised_cloud(cloud))
            else:
                lens = images.from_camera_info(info)
                frame = from_depth_image(images.from_image(image)[..., 0], lens)
            assert whole_cloud(frame).shape == (*frame.depth_mm.shape, 4)
        except CourtsideError:
            refused += 1
    assert 200 < refused < 800


def test_a_camera_lists_the_topics_that_it_needs():
    def needs(**keys):
        inputs = topics.camera_inputs(Camera(placement={}, **keys))
        return {topic.name: topic.type for topic in inputs.values()}

    assert needs(depth_topic="/d", info_topic="/i") == {"/d": Image, "/i": CameraInfo}
    assert needs(type="cloud", cloud_topic="/c") == {"/c": PointCloud2}
    assert needs(type="sr4000") == {}
