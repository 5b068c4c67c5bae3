"""Prints the score, and saves one stereo picture of each player's view in mid-rally."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image
from rclpy.node import Node

from courtside_core.names import opponent_of
from courtside_core.state import MatchState
from courtside_ros import messages, topics
from courtside_ros.images import from_image

_FOLLOW_THROUGH_S = 0.11


class Spectator(Node):
    def __init__(self, pictures: dict[int, Path], *, from_the_partner: bool) -> None:
        """A stroke is pictured as its player sees it, or else as the other does."""
        super().__init__("demo", start_parameter_services=False)
        self.match = MatchState()
        self._unasked, self._from_the_partner = dict(pictures), from_the_partner
        self._cameras: dict[int, list[Any]] = {}
        self._eyes: dict[tuple[int, str], Any] = {}
        self._shutter: Any = None
        self._listen(topics.EVERY_MATCH_STATE, self._on_match)
        self._listen(topics.BALL_CONTACTS, self._on_contact)

    def take_remaining_pictures(self) -> None:
        for player in list(self._unasked):
            self._take_picture(player)

    def _listen(self, topic: topics.Topic, callback: Any) -> Any:
        return self.create_subscription(topic.type, topic.name, callback, topic.qos)

    def _on_match(self, message: Any) -> None:
        before, now = self.match, messages.from_match_state(message)
        self.match = now
        if now.call and (now.score != before.score or now.phase in ("paused", "over")):
            print("{:2} - {:<2}  ".format(*now.score) + now.call, flush=True)

    def _on_contact(self, contact: Any) -> None:
        """One player at a time, because two software renderers at once would slow play."""
        is_busy = self._cameras or self._shutter
        viewer = opponent_of(contact.player) if self._from_the_partner else contact.player
        if viewer in self._unasked and self.match.streak >= 2 and not is_busy:
            take = partial(self._take_picture, viewer)
            self._shutter = self.create_timer(_FOLLOW_THROUGH_S, take)

    def _take_picture(self, player: int) -> None:
        """A renderer draws offscreen only while someone subscribes."""
        if self._shutter:
            self.destroy_timer(self._shutter)
            self._shutter = None
        on_image = partial(self._on_image, player, self._unasked.pop(player))
        self._cameras[player] = [
            self._listen(topics.EYE_IMAGE.of(player, eye), partial(on_image, eye))
            for eye in topics.EYES
        ]

    def _on_image(self, player: int, path: Path, eye: str, image: Any) -> None:
        self._eyes[player, eye] = image
        left, right = (self._eyes.get((player, eye)) for eye in topics.EYES)
        if left and right and left.header.stamp == right.header.stamp and player in self._cameras:
            for subscription in self._cameras.pop(player):
                self.destroy_subscription(subscription)
            pair = np.hstack([from_image(left), from_image(right)])
            path.parent.mkdir(parents=True, exist_ok=True)
            PIL.Image.fromarray(pair).save(path, compress_level=3)
