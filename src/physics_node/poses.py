"""Physics's side of /tf: it reads all that is waiting at once, and may let it wait."""

from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup

from courtside_ros import topics
from courtside_ros.lane import Lane
from courtside_ros.node import Node
from courtside_ros.tf_listener import TfListener


class _Gate(ReentrantCallbackGroup):
    is_open = True

    def can_execute(self, _: Any) -> bool:
        return self.is_open


class Poses:
    def __init__(self, node: Node, on_news: Callable[[], None]) -> None:
        self._gate, self._on_news, self._is_catching_up = _Gate(), on_news, False
        listener = TfListener(node, self._tell, moving_topic=topics.EVERY_TF, group=self._gate)
        self.frames = listener.frames
        self._backlog = Lane(node.context, listener.subscriptions)

    def catch_up(self) -> bool:
        """True if no pose is left waiting. Until then, a frame that looks late may not be."""
        self._gate.is_open = self._is_catching_up = True
        try:
            return self._backlog.drain()
        finally:
            self._is_catching_up = False

    def rest(self) -> None:
        """No news until the next `catch_up`. Waking costs more than reading does."""
        self._gate.is_open = False

    def _tell(self) -> None:
        if not self._is_catching_up:
            self._on_news()
