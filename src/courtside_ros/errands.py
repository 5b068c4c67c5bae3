"""Serves some of a node's entities when the node chooses, and not when its executor does.

rclpy builds a wait set of everything that a node has, twice for each message, and takes one message
at a time. Errands keep that set small, and let a node empty a queue before it acts.
"""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, cast

from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor, TimeoutException

_KINDS = ("subscriptions", "timers", "clients", "services", "guards", "waitables")
_LONGEST_S = 0.05  # so that a flood cannot shut out all else


class Errands:
    """To an executor of its own, this is a node that has only the entities that it was given."""

    def __init__(self, context: Context, **entities: Callable[[], Iterable[Any]]) -> None:
        self._entities = entities
        vars(self).update({kind: () for kind in _KINDS if kind not in entities})
        self._executor = SingleThreadedExecutor(context=context)
        self._executor.add_node(cast(Any, self))

    def __getattr__(self, kind: str) -> Iterable[Any]:
        return self._entities[kind]()

    def run(self) -> bool:
        """True once nothing is waiting."""
        give_up_s = time.monotonic() + _LONGEST_S
        while self._serve_each_once():
            if time.monotonic() > give_up_s:
                return False
        return True

    def _serve_each_once(self) -> bool:
        has_served = False
        with suppress(TimeoutException):
            while True:
                handler, _, _ = self._executor.wait_for_ready_callbacks(timeout_sec=0)
                handler()
                handler.result()
                has_served = True
        return has_served
