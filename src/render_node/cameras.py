"""Publishes what the eyes or a spectator see, as a camera driver would."""

from courtside_core.names import ARENA
from courtside_core.pose import Transform
from courtside_core.rig.display import Display
from courtside_core.scene import Pixels
from courtside_ros import messages, topics, wire
from courtside_ros.images import to_camera_info, to_image
from courtside_ros.node import Node
from render_node.staging import Stage
from render_node.stereo import BETWEEN, LEFT, RIGHT
from render_node.studio import views_of


class Cameras:
    def __init__(self, node: Node, player: int) -> None:
        if player:
            self._frame = f"player{player}/left_eye_optical"
            names = {
                eye: (topics.EYE_IMAGE.of(player, side), topics.EYE_INFO.of(player, side))
                for eye, side in zip((LEFT, RIGHT), topics.EYES, strict=True)
            }
        else:
            self._frame = "spectator_optical"
            names = {BETWEEN: (topics.SPECTATOR_IMAGE, topics.SPECTATOR_INFO)}
        self._publishers = {eye: list(map(node.publisher, pair)) for eye, pair in names.items()}
        self._tf = node.publisher(topics.TF)

    @property
    def eyes(self) -> list[int]:
        return list(self._publishers)

    @property
    def are_watched(self) -> bool:
        pairs = self._publishers.values()
        return any(each.get_subscription_count() for pair in pairs for each in pair)

    def publish(
        self, stamp_ns: int, stage: Stage, display: Display, pictures: list[Pixels]
    ) -> None:
        """As for any ROS stereo pair, both eyes are described in the left one's frame."""
        views = views_of(stage, display, next(iter(display.screens)))
        arena_from_first = views[self.eyes[0]].arena_from_optical
        link = Transform(stamp_ns, ARENA, self._frame, arena_from_first)
        self._tf.publish(wire.encode_transforms([link]))
        header = messages.to_header(stamp_ns, self._frame)
        for (eye, (images, infos)), pixels in zip(self._publishers.items(), pictures, strict=True):
            offset_m = arena_from_first.inverse().apply(views[eye].arena_from_optical.position)
            images.publish(to_image(header, pixels, "rgb8"))
            infos.publish(to_camera_info(header, views[eye].lens, offset_m))
