"""Hangs an image topic in the scene."""

import io
from typing import Any

import numpy as np
import PIL.Image
from sensor_msgs.msg import CompressedImage, Image

from courtside_core.errors import CourtsideError
from courtside_core.names import frame_of
from courtside_core.rig.display import Poster
from courtside_core.scene import Item, Paint, Pixels
from courtside_devices.depth.frame import check_size, shaded
from courtside_ros import topics
from courtside_ros.images import from_image
from courtside_ros.node import Node

_WIDEST_PX = 1280


class PosterFeed:
    def __init__(self, node: Node, player: int, poster: Poster) -> None:
        self._poster, self._frame = poster, frame_of(player, "station")
        self.items: list[Item] = []
        is_compressed = poster.topic.endswith("/compressed")
        topic = topics.Topic(
            poster.topic, CompressedImage if is_compressed else Image, topics.best_effort(1)
        )
        node.subscribe(
            topic,
            lambda image: self._hang(_unpacked(image) if is_compressed else from_image(image)),
        )

    def _hang(self, pixels: Any) -> None:
        stride = 1 + (max(pixels.shape) - 1) // _WIDEST_PX
        pixels = pixels[::stride, ::stride]
        if pixels.dtype != np.uint8:  # such as depth
            pixels = shaded(pixels[..., 0])
        height, width = pixels.shape[:2]
        picture = np.broadcast_to(pixels, (height, width, 3))
        paint = Paint((0.5, 0.5, 0.5), lambda: picture, lit=False, is_live=True)
        size = 0.0, self._poster.width_m, self._poster.width_m * height / width
        self.items = [
            Item("poster", "panel", size, self._poster.placement.pose, paint, self._frame)
        ]


def _unpacked(image: Any) -> Pixels:
    try:
        picture = PIL.Image.open(io.BytesIO(image.data), formats=["JPEG", "PNG"])
        check_size(*picture.size)
        return np.asarray(picture.convert("RGB"))
    except (OSError, SyntaxError, PIL.Image.DecompressionBombError):
        raise CourtsideError("a compressed image must be a whole JPEG or PNG") from None
