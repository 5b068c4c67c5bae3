"""Follows the ball for one player, and works out when it could lawfully be struck."""

import numpy as np

from courtside_core.ball.court import Court, Hit
from courtside_core.clock import TICK_NS
from courtside_core.state import BallState
from courtside_sports.table_tennis.equipment import name_of
from courtside_sports.table_tennis.layout import HALF_LENGTH, OWN_FRAME, TABLE_HEIGHT
from courtside_sports.watching import BallWatcher, Chances

_LOOK_AHEAD_TICKS = 1800
_STRIDE_TICKS = 5


class Watcher(BallWatcher):
    def __init__(self, court: Court, player: int, *, noisy: bool = False) -> None:
        super().__init__(court, player, OWN_FRAME[player], TABLE_HEIGHT, noisy=noisy)

    def chances(self) -> Chances | None:
        ball = self._ball
        if ball is None or not self._is_for_player(ball):
            return None
        path, hits = self._court.trace(ball.position, ball.velocity, ball.spin, _LOOK_AHEAD_TICKS)
        is_serve = _is_tossed(ball) and not self._bounced
        ends = [hit for hit in hits if self._is_near_bounce(hit) or self._is_fatal(hit)]
        first = 0
        if not (is_serve or self._bounced):
            if not ends or not self._is_near_bounce(ends[0]):
                return None
            first = ends.pop(0).after_ns // TICK_NS + 1
        last = ends[0].after_ns // TICK_NS if ends else _LOOK_AHEAD_TICKS
        ticks = np.arange(first, last, _STRIDE_TICKS)
        x, z, falling = path[ticks, 0], path[ticks, 2], path[ticks, 5] < -1.0
        has_room = (z > TABLE_HEIGHT + 0.05) | ((x < -HALF_LENGTH - 0.1) & (z > 0.4))
        ticks = ticks[falling & (z > TABLE_HEIGHT + 0.1) if is_serve else has_room]
        return (
            Chances(ball.stamp_ns + ticks * TICK_NS, path[ticks], is_serve) if len(ticks) else None
        )

    def _is_near_bounce(self, hit: Hit) -> bool:
        return name_of(self._court, hit)[1] == "table" and hit.position[0] < 0

    def _is_fatal(self, hit: Hit) -> bool:
        return name_of(self._court, hit)[1] in ("floor", "table_side")

    def _is_for_player(self, ball: BallState) -> bool:
        return _is_coming(ball) or _is_tossed(ball)


def _is_coming(ball: BallState) -> bool:
    return ball.velocity[0] < -0.6 and ball.position[2] > 0.4


def _is_tossed(ball: BallState) -> bool:
    x, _, z = ball.position
    return abs(ball.velocity[0]) <= 0.6 and x < -HALF_LENGTH and z > TABLE_HEIGHT
