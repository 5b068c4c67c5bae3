"""A ball on the server's open hand. It leaves when the rising hand slows faster than gravity."""

import numpy as np

from courtside_core.activity import Tracker
from courtside_core.clock import TICK_NS, TICK_S
from courtside_core.names import frame_of
from courtside_core.state import BallState
from courtside_core.vectors import GRAVITY_M_S2

_WINDOW_TICKS = 20
_SLOWEST_TOSS_M_S = 1.5  # below this the player is only getting ready


def carry(ball: BallState, until_ns: int, track: Tracker) -> BallState:
    """The ball on the hand at `until_ns`, or in flight from the tick at which it left."""
    window, window_s = _WINDOW_TICKS, _WINDOW_TICKS * TICK_S
    stamps = np.arange(ball.stamp_ns + (1 - 2 * window) * TICK_NS, until_ns + 1, TICK_NS)
    hand = track(frame_of(ball.held_by, "hand"), stamps)[:, :3]
    velocity = (hand[window:] - hand[:-window]) / window_s
    before, now, hand = velocity[:-window], velocity[window:], hand[2 * window :]
    rising = (before[:, 2] > _SLOWEST_TOSS_M_S) & (np.linalg.norm(before, axis=1) < 15.0)
    for tick in np.flatnonzero(rising & (now[:, 2] < before[:, 2] - GRAVITY_M_S2 * window_s)):
        return ball._replace(
            stamp_ns=int(stamps[2 * window + tick]),
            position=tuple(hand[tick].tolist()),
            velocity=tuple(before[tick].tolist()),
            held_by=0,
        )
    position = ball.position if np.isnan(hand[-1, 0]) else tuple(hand[-1].tolist())
    return ball._replace(stamp_ns=until_ns, position=position)
