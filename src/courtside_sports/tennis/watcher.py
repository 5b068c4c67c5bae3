"""Follows the ball for one player, and works out when it could lawfully be struck."""

import numpy as np

from courtside_core.clock import TICK_NS
from courtside_core.state import BallState
from courtside_sports.tennis.equipment import name_of
from courtside_sports.tennis.layout import LINES
from courtside_sports.watching import BallWatcher, Chances

_LOOK_AHEAD_TICKS, _STRIDE_TICKS = 4000, 5


class Watcher(BallWatcher):
    def chances(self) -> Chances | None:
        """A toss as it falls, or a ball between a good bounce and whatever it touches next."""
        ball = self._ball
        if ball is None or not self._is_for_player(ball):
            return None
        path, hits = self._court.trace(ball.position, ball.velocity, ball.spin, _LOOK_AHEAD_TICKS)
        ends = [hit for hit in hits if name_of(self._court, hit)[1] != "net"]
        is_serve, first = abs(ball.velocity[0]) <= 0.6, 0
        if not (is_serve or self._bounced):
            if not ends or ends[0].position[0] > 0 or not _is_nearly_in(ends[0].position[:2]):
                return None
            first = ends.pop(0).after_ns // TICK_NS + 1
        last = ends[0].after_ns // TICK_NS if ends else _LOOK_AHEAD_TICKS
        ticks = np.arange(first, last, _STRIDE_TICKS)
        ticks = ticks[(path[ticks, 2] > 0.25) & ((path[ticks, 5] < 0) | (not is_serve))]
        if not len(ticks):
            return None
        return Chances(ball.stamp_ns + ticks * TICK_NS, path[ticks], is_serve)

    def _is_for_player(self, ball: BallState) -> bool:
        return ball.velocity[0] < -0.6 or (ball.velocity[0] <= 0.6 and ball.position[0] < 0)


def _is_nearly_in(bounce: tuple[float, float]) -> bool:
    return abs(bounce[0]) < LINES.half_length_m + 0.5 and abs(bounce[1]) < LINES.half_width_m + 0.5
