"""The latest world and match, for the nodes that show them."""

from dataclasses import replace
from typing import Any

from courtside_core.clock import MS
from courtside_core.state import BallState, MatchState, Snapshot
from courtside_ros import messages, topics, wire
from courtside_ros.node import Node

_FORGET_NS = 500 * MS


class WorldView:
    def __init__(self, node: Node) -> None:
        self.match = MatchState()
        self._node = node
        self._balls: dict[int, BallState] = {}
        self._bodies = Snapshot()
        self._subscriptions = [
            node.subscribe(topics.BALL_STATE, self._on_ball, raw=True),
            node.subscribe(topics.WORLD_STATE, self._on_bodies),
            node.subscribe(topics.MATCH_STATE, self._on_match),
        ]

    def snapshot(self, now_ns: int) -> Snapshot:
        """Safe to call from another thread, because the callbacks replace and never change."""
        fresh = (ball for ball in self._balls.values() if abs(now_ns - ball.stamp_ns) < _FORGET_NS)
        return replace(self._bodies, balls=tuple(fresh))

    def close(self) -> None:
        for subscription in self._subscriptions:
            self._node.destroy_subscription(subscription)

    def _on_ball(self, data: bytes) -> None:
        ball = wire.decode_ball(data)
        others = (other for other in self.snapshot(ball.stamp_ns).balls if other.id != ball.id)
        self._balls = {each.id: each for each in (*others, ball) if not each.removed}

    def _on_bodies(self, message: Any) -> None:
        self._bodies = messages.from_world_state(message)

    def _on_match(self, message: Any) -> None:
        self.match = messages.from_match_state(message)
