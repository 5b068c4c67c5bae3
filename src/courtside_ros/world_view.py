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
        self.ball_subscription = node.subscribe(topics.LATEST_BALL_STATE, self._on_ball, raw=True)
        self._subscriptions = [
            self.ball_subscription,
            node.subscribe(topics.WORLD_STATE, self._on_bodies),
            node.subscribe(topics.EVERY_MATCH_STATE, self._on_match),
        ]

    def snapshot(self, now_ns: int) -> Snapshot:
        """Safe to call from another thread, because the callbacks replace and never change."""
        return replace(self._bodies, balls=tuple(self._fresh(now_ns)))

    def close(self) -> None:
        for subscription in self._subscriptions:
            self._node.destroy_subscription(subscription)

    def _on_ball(self, data: bytes) -> None:
        ball = wire.decode_ball(data)
        balls = self._balls | {ball.id: ball}
        if len(balls) > len(self._balls):
            balls = {other.id: other for other in (*self._fresh(ball.stamp_ns), ball)}
        if ball.removed:
            del balls[ball.id]
        self._balls = balls

    def _fresh(self, now_ns: int) -> list[BallState]:
        return [ball for ball in self._balls.values() if abs(now_ns - ball.stamp_ns) < _FORGET_NS]

    def _on_bodies(self, message: Any) -> None:
        self._bodies = messages.from_world_state(message)

    def _on_match(self, message: Any) -> None:
        self.match = messages.from_match_state(message)
