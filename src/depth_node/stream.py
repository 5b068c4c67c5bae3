"""Sends a player's clouds to other hosts, at the lowest level that any of them asks for."""

import time
from typing import Any

from sensor_msgs.msg import CompressedImage
from std_msgs.msg import Header

from courtside_core.errors import CourtsideError, not_one_of
from courtside_core.pose import Pose
from courtside_core.stream_levels import LEVELS
from courtside_devices import person_codec
from courtside_ros import topics
from courtside_ros.node import Node

_WISH_LASTS_S = 1.2
_SILENCE_S = 3.0  # with no word from a receiver for this long, the link may be choked
_TEST_PERIOD_S = 0.5


class Stream:
    def __init__(self, node: Node, player: int, camera: str) -> None:
        self._frames = node.publisher(topics.STREAM.of(player).by(camera))
        node.subscribe(topics.STREAM_LEVEL.of(player).by(camera), self._on_wish)
        self._wished_s = dict.fromkeys(LEVELS, -_SILENCE_S)
        self._number, self._due_s = 0, 0.0

    @property
    def level(self) -> str:
        latest_s = max(self._wished_s.values())
        if time.monotonic() - latest_s > _SILENCE_S:
            return "off"
        return next(name for name in LEVELS if self._wished_s[name] > latest_s - _WISH_LASTS_S)

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due_s and self._frames.get_subscription_count() > 0

    def send(self, header: Header, cloud: person_codec.Cloud, cloud_from_optical: Pose) -> None:
        level = person_codec.LEVELS.get(self.level)
        period_s = 1 / level.most_hz if level else _TEST_PERIOD_S
        self._due_s = max(self._due_s, time.monotonic() - period_s / 2) + period_s
        self._number += 1
        frame = CompressedImage(
            header=header, format=f"{person_codec.FORMAT}; frame {self._number}"
        )
        frame.data.frombytes(
            person_codec.encode(cloud, cloud_from_optical, level or person_codec.LEVELS["low"])
        )
        self._frames.publish(frame)

    def _on_wish(self, wish: Any) -> None:
        if wish.data not in LEVELS:
            raise CourtsideError(f"no such level. {not_one_of(wish.data[:20], LEVELS)}")
        self._wished_s[wish.data] = time.monotonic()
