"""Prints the score, and saves one stereo picture of each player's view in mid-rally."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image
from rclpy.node import Node

from courtside_core.state import MatchState
from courtside_ros import messages, topics

_PHOTOGENIC_STREAK = 3


class Spectator(Node):
    def __init__(self, pictures: dict[int, Path]) -> None:
        super().__init__("spectator", start_parameter_services=False)
        self.match = MatchState()
        self._unasked = dict(pictures)
        self._cameras: dict[int, list[Any]] = {}
        self._eyes: dict[tuple[int, str], Any] = {}
        topic = topics.MATCH_STATE
        self.create_subscription(topic.type, topic.name, self._on_match, topics.latched(10))

    def take_pictures(self, most: int = 2) -> None:
        """The renderers draw only while someone subscribes."""
        for player in list(self._unasked)[:most]:
            path, self._cameras[player] = self._unasked.pop(player), []
            for eye in topics.EYES:
                topic, on_image = (
                    topics.EYE_IMAGE.of(player, eye),
                    partial(self._on_image, player, eye, path),
                )
                self._cameras[player].append(
                    self.create_subscription(topic.type, topic.name, on_image, topic.qos)
                )

    def _on_match(self, message: Any) -> None:
        before, self.match = self.match, messages.from_match_state(message)
        if self.match.call and (
            self.match.score != before.score or self.match.phase in ("paused", "over")
        ):
            print("{:2} - {:<2}  ".format(*self.match.score) + self.match.call, flush=True)
        if self.match.streak >= _PHOTOGENIC_STREAK and not self._cameras:
            self.take_pictures(most=1)  # in turn, because two software renderers would slow play

    def _on_image(self, player: int, eye: str, path: Path, image: Any) -> None:
        self._eyes[player, eye] = image
        left, right = (self._eyes.get((player, eye)) for eye in topics.EYES)
        if left and right and left.header.stamp == right.header.stamp and player in self._cameras:
            for subscription in self._cameras.pop(player):
                self.destroy_subscription(subscription)
            pair = np.hstack([messages.from_image(left), messages.from_image(right)])
            path.parent.mkdir(parents=True, exist_ok=True)
            PIL.Image.fromarray(pair).save(path, compress_level=1)
