"""depth_node: a camera driver's images in, the player's cloud out."""

from typing import Any

import numpy as np
from sensor_msgs.msg import CameraInfo, Image

from courtside_core.clock import MS, SECOND
from courtside_core.compiled import compiling
from courtside_core.errors import CourtsideError
from courtside_core.names import frame_of
from courtside_core.pinhole import Pinhole
from courtside_ros import messages, topics
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node
from courtside_ros.topics import Topic, best_effort
from depth_node.cloud import player_cloud

_SAME_MOMENT_NS = 20 * MS
_STALE_COLOUR_NS = 200 * MS


class DepthNode(Node):
    def start(self) -> None:
        super().start()
        self._player = self.own_player()
        camera = self.game.rig.players[self._player].camera
        if camera is None:
            raise CourtsideError(f"the rig gives player{self._player} no camera")
        self._camera, self._pose = camera, camera.station_from_optical
        with compiling():
            player_cloud(
                np.ones((1, 1)), None, Pinhole(1, 1, 1.0, 1.0, 0.0, 0.0), camera, self._pose
            )
        self._lens: Pinhole | None = None
        self._depth: Image | None = None
        self._colour: Image | None = None
        self._heard_ns = 0
        self._clouds = self.publisher(topics.POINTS.of(self._player))
        self.subscribe(Topic(camera.info_topic, CameraInfo, best_effort(1)), self._on_info)
        if camera.colour_topic:
            self.subscribe(Topic(camera.colour_topic, Image, best_effort(1)), self._on_colour)
        self.subscribe(Topic(camera.depth_topic, Image, best_effort(1)), self._on_depth)

    def health(self) -> tuple[list[str], dict[str, object]]:
        if self.now_ns() - self._heard_ns > SECOND:
            return [f"no images on {self._camera.depth_topic}"], {}
        return [] if self._lens else [f"nothing on {self._camera.info_topic}"], {}

    def _on_info(self, info: Any) -> None:
        self._lens = messages.from_camera_info(info)

    def _on_colour(self, colour: Any) -> None:
        self._colour = colour
        if self._depth and self._colour_age_ns(self._depth) < _SAME_MOMENT_NS:
            self._publish(self._depth)

    def _on_depth(self, depth: Any) -> None:
        """A frame waits for its colour, unless there has been none lately."""
        self._heard_ns = self.now_ns()
        self.counts["depth images"] += 1
        if self._depth:
            self._publish(self._depth)
        self._depth = depth
        if not _SAME_MOMENT_NS <= self._colour_age_ns(depth) < _STALE_COLOUR_NS:
            self._publish(depth)

    def _colour_age_ns(self, depth: Any) -> int:
        colour_ns = messages.from_time(self._colour.header.stamp) if self._colour else -SECOND
        return messages.from_time(depth.header.stamp) - colour_ns

    def _publish(self, image: Any) -> None:
        self._depth = None
        if self._lens is None or not self._clouds.get_subscription_count():
            return
        depth, colour = messages.from_image(image), None
        if depth.shape != (self._lens.height, self._lens.width, 1):
            raise CourtsideError("depth must be 16UC1 or 32FC1, at the size in its camera info")
        if self._colour_age_ns(image) < _STALE_COLOUR_NS:
            colour = messages.from_image(self._colour)
            if colour.shape != (*depth.shape[:2], 3):
                self.refuse(str(self._camera.colour_topic), "colour must be aligned with depth")
                colour = None
        cloud = player_cloud(depth[..., 0], colour, self._lens, self._camera, self._pose)
        stamp_ns = messages.from_time(image.header.stamp)
        header = messages.to_header(stamp_ns, frame_of(self._player, "station"))
        self._clouds.publish(messages.to_cloud(header, cloud))
        self.counts["clouds"] += 1


def main() -> None:
    run_node(DepthNode, "depth")
