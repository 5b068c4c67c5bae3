"""An executor for only some of a node's subscriptions and timers.

rclpy builds a wait set of everything that a node has, twice for each message, and takes one message
at a time. A lane keeps that set small, and lets a node empty a queue before it acts.
"""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, cast

from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor, TimeoutException
from rclpy.guard_condition import GuardCondition
from rclpy.subscription import Subscription
from rclpy.timer import Timer
from rclpy.waitable import Waitable

_LONGEST_S = 0.05  # so that a flood cannot shut out all else


class Lane:
    """To its executor, this is a node that has only the entities that it was given."""

    def __init__(self, context: Context, entities: Sequence[Any]) -> None:
        self.subscriptions, self.timers, self.guards, self.waitables = (
            [entity for entity in entities if isinstance(entity, kind)]
            for kind in (Subscription, Timer, GuardCondition, Waitable)
        )
        self.clients = self.services = ()
        self.executor = SingleThreadedExecutor(context=context)
        self.executor.add_node(cast(Any, self))

    def drain(self) -> bool:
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
                handler, _, _ = self.executor.wait_for_ready_callbacks(timeout_sec=0)
                handler()
                handler.result()
                has_served = True
        return has_served
