"""Frames from a ROS driver: depth and colour images, or an organised cloud."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.qos import ReliabilityPolicy
from sensor_msgs.msg import Image

from courtside_core.clock import MS
from courtside_core.errors import CourtsideError
from courtside_core.pinhole import Lens
from courtside_core.rig.camera import Camera
from courtside_devices.depth.frame import (
    DepthFrame,
    check_size,
    from_depth_image,
    from_records,
    shaded,
)
from courtside_ros import images, messages
from courtside_ros.node import Node
from courtside_ros.tf_listener import TfListener
from courtside_ros.topics import Topic, best_effort, camera_inputs, reliable
from depth_node.sources import SILENCE_S, Capture, Source

_SAME_MOMENT_NS = 20 * MS
_STALE_COLOUR_NS = 300 * MS
_REMATCH_S = 0.5


class Feed:
    """A subscription that is reliable exactly when all its publishers are.

    Best effort would match any of them, but loses a large message whenever it loses one piece.
    """

    def __init__(self, node: Node, topic: Topic, callback: Callable[[Any], None]) -> None:
        self._node, self._callback, self._heard_s = node, callback, -math.inf
        self.topic = topic
        self._subscription = node.subscribe(self.topic, self._hear)
        node.create_timer(_REMATCH_S, self._rematch)

    @property
    def is_silent(self) -> bool:
        return time.monotonic() - self._heard_s > SILENCE_S

    def _hear(self, message: Any) -> None:
        self._heard_s = time.monotonic()
        self._callback(message)

    def _rematch(self) -> None:
        publishers = self._node.get_publishers_info_by_topic(self.topic.name)
        offers = {publisher.qos_profile.reliability for publisher in publishers}
        qos = reliable(1) if offers == {ReliabilityPolicy.RELIABLE} else best_effort(1)
        if offers and qos.reliability != self.topic.qos.reliability:
            self._node.destroy_subscription(self._subscription)
            self.topic = self.topic._replace(qos=qos)
            self._subscription = self._node.subscribe(self.topic, self._hear)


class CloudSource(Source):
    def _open(self) -> None:
        self._feed = Feed(self._node, camera_inputs(self._camera)["cloud"], self._on_cloud)

    def problems(self) -> list[str]:
        return [f"no clouds on {self._feed.topic.name}"] if self._feed.is_silent else []

    def _on_cloud(self, cloud: Any) -> None:
        self._deliver(_capture(cloud, lambda: from_records(images.from_organised_cloud(cloud))))


class ImageSource(Source):
    def __init__(
        self, node: Node, camera: Camera, deliver: Callable[[Capture], None], tf: TfListener | None
    ) -> None:
        self._tf = tf
        super().__init__(node, camera, deliver)

    def _open(self) -> None:
        self._topics = camera_inputs(self._camera)
        self._lenses: dict[str, Lens] = {}
        self._depth: Image | None = None
        self._colour: Image | None = None
        self._feeds = []
        for role, info, hear in (
            ("colour", "colour_info", self._on_colour),
            ("depth", "info", self._on_depth),
        ):
            if info in self._topics:
                self._node.subscribe(self._topics[info], partial(self._on_info, role, info))
            if role in self._topics:
                self._feeds.append(Feed(self._node, self._topics[role], hear))

    def problems(self) -> list[str]:
        silent = [f"no images on {f.topic.name}" for f in reversed(self._feeds) if f.is_silent]
        unheard = sorted(self._topics.keys() & {"info", "colour_info"} - self._lenses.keys())
        infos = [f"no usable camera info on {self._topics[info].name}" for info in unheard]
        return silent or infos or super().problems()

    def _on_info(self, role: str, info: str, message: Any) -> None:
        is_rectified = "image_rect" in self._topics[role].name  # image_proc's convention
        self._lenses[info] = images.from_camera_info(message, rectified=is_rectified)

    def _on_colour(self, colour: Any) -> None:
        self._colour = colour
        if self._depth and self._colour_age_ns(self._depth) < -_STALE_COLOUR_NS:
            self._depth = None  # it has waited through a dropout
        if self._depth and self._colour_age_ns(self._depth) < _SAME_MOMENT_NS:
            self._release(self._depth)

    def _on_depth(self, depth: Any) -> None:
        """A frame waits for its colour, unless there has been none lately."""
        if self._depth:
            self._release(self._depth)
        self._depth = depth
        if not _SAME_MOMENT_NS <= self._colour_age_ns(depth) < _STALE_COLOUR_NS:
            self._release(depth)

    def _colour_age_ns(self, depth: Any) -> float:
        if self._colour is None:
            return math.inf
        return messages.from_time(depth.header.stamp) - messages.from_time(
            self._colour.header.stamp
        )

    def _release(self, depth: Any) -> None:
        self._depth = None
        if "info" in self._lenses:
            self._deliver(_capture(depth, partial(self._decode, depth)))

    def _decode(self, depth: Any) -> DepthFrame:
        if depth.encoding not in ("16UC1", "mono16", "32FC1"):
            raise CourtsideError(f"depth must be 16UC1 or 32FC1, not '{depth.encoding}'")
        frame = from_depth_image(images.from_image(depth)[..., 0], self._lenses["info"])
        try:
            frame = self._coloured(frame, depth, self._colour) if self._colour else frame
            self._failure = ""
        except CourtsideError as error:
            self._failure = f"the cloud is grey: {error}"
        return frame

    def _coloured(self, frame: DepthFrame, depth: Any, image: Any) -> DepthFrame:
        if abs(self._colour_age_ns(depth)) >= _STALE_COLOUR_NS:
            raise CourtsideError("colour and depth are stamped more than 0.3 s apart")
        pixels = images.from_image(image)
        size = image.width, image.height
        check_size(*size)
        frame = frame._replace(colour=shaded(pixels[..., 0]) if pixels.shape[2] == 1 else pixels)
        (stamp_ns, depth_id), (_, colour_id) = _header(depth), _header(image)
        if colour_id == depth_id and size == (depth.width, depth.height):
            return frame
        if self._tf is None or (lens := self._lenses.get("colour_info")) is None:
            raise CourtsideError("colour that is not aligned with depth needs colour_info_topic")
        if size != lens.pinhole[:2]:
            raise CourtsideError("colour is not the size that its camera info says")
        if (pose := self._tf.frames.pose(depth_id, stamp_ns, colour_id)) is None:
            raise CourtsideError(f"/tf_static does not join '{depth_id}' to '{colour_id}'")
        return frame._replace(colour_camera=(lens, pose))


def _header(message: Any) -> tuple[int, str]:
    return messages.from_time(message.header.stamp), message.header.frame_id.lstrip("/")


def _capture(message: Any, decode: Callable[[], DepthFrame]) -> Capture:
    return Capture(*_header(message), decode)
