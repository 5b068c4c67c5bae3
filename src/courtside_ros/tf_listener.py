"""Fills a frame tree from /tf and /tf_static."""

import threading
from collections.abc import Callable
from functools import partial

from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_core.frames import FrameTree
from courtside_ros import topics, wire
from courtside_ros.node import Node

_FARTHEST_AHEAD_NS = 2 * SECOND  # one stamp from the far future would shut out all that follow


class TfListener:
    def __init__(
        self, node: Node, on_news: Callable[[], None] = lambda: None, *, moving: bool = True
    ) -> None:
        self.frames = FrameTree()
        self.lock = threading.Lock()
        """For a reader in another thread."""
        self._node = node
        self._on_news = on_news
        # From the rig, so that a bag which skips /tf_static still works.
        for transform in node.game.static_transforms():
            self.frames.add(transform, static=True)
        self.frames.warm_up()
        for topic, static in ((topics.TF_STATIC, True), (topics.TF, False)):
            if static or moving:
                node.subscribe(topic, partial(self._on_transforms, topic.name, static), raw=True)

    def _on_transforms(self, topic: str, static: bool, data: bytes) -> None:
        self._node.counts["tf messages"] += 1
        latest_ns = self._node.now_ns() + _FARTHEST_AHEAD_NS
        with self.lock:
            for transform in wire.decode_transforms(data):
                try:
                    if transform.stamp_ns > latest_ns and not static:
                        raise CourtsideError(f"'{transform.child}' is stamped in the future")
                    self.frames.add(transform, static=static)
                except CourtsideError as error:
                    self._node.refuse(topic, str(error))
        self._on_news()
