"""Listens to the graph only while a browser or a study keeps asking about it."""

import threading
import time
from typing import TYPE_CHECKING

from courtside_core.errors import CourtsideError
from courtside_ros.node import Node

if TYPE_CHECKING:
    from console_node.watch import Watch

_LINGER_S = 10.0
_LONGEST_START_S = 60.0  # the first one may compile


class Attention:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._watch: Watch | None = None
        self._asked_s = -_LINGER_S
        self._changed = threading.Condition()
        self._bell = node.create_guard_condition(self._tend)
        node.create_timer(_LINGER_S / 2, self._tend)

    @property
    def is_watching(self) -> bool:
        return self._watch is not None

    def watch(self) -> "Watch":
        """For any thread but the one that spins ROS."""
        with self._changed:
            self._asked_s = time.monotonic()
            if self._watch is None:
                self._bell.trigger()
            if watch := self._changed.wait_for(lambda: self._watch, _LONGEST_START_S):
                return watch
        raise CourtsideError("the console is still starting")

    def _tend(self) -> None:
        with self._changed:
            is_wanted = time.monotonic() - self._asked_s < _LINGER_S
            if is_wanted and self._watch is None:
                from console_node.watch import Watch  # which loads Numba

                self._watch, self._asked_s = Watch(self._node), time.monotonic()
                self._changed.notify_all()
            elif self._watch and not is_wanted:
                self._watch.close()
                self._watch = None
