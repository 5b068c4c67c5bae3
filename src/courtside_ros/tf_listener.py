"""Fills a frame tree from /tf and /tf_static."""

import threading
from collections.abc import Callable
from functools import partial

from rclpy.callback_groups import CallbackGroup

from courtside_core.clock import JumpWatch
from courtside_core.frames import FrameTree
from courtside_ros import tf_wire, topics
from courtside_ros.node import Node


class TfListener:
    def __init__(
        self,
        node: Node,
        on_news: Callable[[], None] = lambda: None,
        *,
        moving: bool = True,
        moving_topic: topics.Topic = topics.TF,
        group: CallbackGroup | None = None,
    ) -> None:
        self.frames = FrameTree()
        self.lock = threading.Lock()
        """For a reader in another thread."""
        self._node = node
        self._on_news = on_news
        self._time = JumpWatch()
        # From the rig, so that a bag which skips /tf_static still works.
        for transform in node.game.static_transforms():
            self.frames.add(transform, static=True)
        self.frames.warm_up()
        self.subscriptions = [
            node.subscribe(
                topic,
                partial(self._on_transforms, topic.name, static),
                raw=True,
                callback_group=group,
            )
            for topic, static in ((topics.TF_STATIC, True), (moving_topic, False))
            if static or moving
        ]

    def _on_transforms(self, topic: str, static: bool, data: bytes) -> None:
        self._node.counts["tf messages"] += 1
        now_ns, batch = self._node.now_ns(), tf_wire.decode(data)
        with self.lock:
            if self._time.went_back(now_ns):
                self.frames.forget_motion()
            refusals = self.frames.add_received(batch, now_ns, static=static)
        if refusals and not self._node.is_replaying:  # a bag may overtake its /clock when it jumps
            for reason in refusals:
                self._node.refuse(topic, reason)
        self._on_news()
        if batch.links and not static:
            self._node.note_age("pose age on arrival", now_ns - batch.first_stamp_ns())
