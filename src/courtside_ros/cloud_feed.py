"""One camera's clouds of a player: as they are on this host, and compressed from another."""

from collections.abc import Callable
from typing import Any

from std_msgs.msg import String

from courtside_core.clock import MS
from courtside_core.errors import CourtsideError
from courtside_core.names import depth_node_of, frame_of
from courtside_core.stream_levels import Reception
from courtside_devices import person_codec
from courtside_devices.person_codec import Cloud
from courtside_ros import messages, topics
from courtside_ros.images import from_cloud
from courtside_ros.node import Node

_REVIEW_PERIOD_S = 0.5


class CloudFeed:
    def __init__(
        self, node: Node, player: int, camera: str, on_cloud: Callable[[int, Cloud], None]
    ) -> None:
        """`on_cloud` gets each one's stamp, and its points in the player's station."""
        self._node, self._on_cloud = node, on_cloud
        self._name, self._station = depth_node_of(player, camera), frame_of(player, "station")
        self._reception: Reception | None = None
        if node.launch.sites.is_here(self._name):
            node.subscribe(topics.POINTS.of(player).by(camera), self._on_points)
        else:
            self._reception = Reception()
            self._wishes = node.publisher(topics.STREAM_LEVEL.of(player).by(camera))
            node.subscribe(topics.STREAM.of(player).by(camera), self._on_frame)
            node.create_timer(_REVIEW_PERIOD_S, self._review)

    def facts(self) -> dict[str, object]:
        if self._reception is None:
            return {}
        return {
            f"{self._name} level": self._reception.level,
            f"{self._name} loss": round(self._reception.loss, 2),
            f"{self._name} queue, ms": round(self._reception.queue_ns / MS),
            f"{self._name} kB per second": round(self._reception.bytes_per_s / 1000),
        }

    def _on_points(self, cloud: Any) -> None:
        if cloud.header.frame_id != self._station:
            raise CourtsideError(f"a player's cloud must be in '{self._station}'")
        self._on_cloud(messages.from_time(cloud.header.stamp), from_cloud(cloud))

    def _on_frame(self, frame: Any) -> None:
        assert self._reception
        kind, _, number = frame.format.partition("; frame ")
        if kind != person_codec.FORMAT or not number[:18].isdecimal():
            raise CourtsideError(f"the format must be '{person_codec.FORMAT}; frame N'")
        stamp_ns = messages.from_time(frame.header.stamp)
        self._reception.add(int(number[:18]), self._node.now_ns() - stamp_ns, len(frame.data))
        if self._reception.level != "off":
            self._on_cloud(stamp_ns, person_codec.decode(bytes(frame.data)))

    def _review(self) -> None:
        assert self._reception
        self._wishes.publish(String(data=self._reception.review(self._node.now_ns())))
