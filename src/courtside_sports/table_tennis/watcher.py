"""Follows the ball for one player, and works out when it could lawfully be struck."""

from typing import NamedTuple

import numpy as np

from courtside_core.ball.court import Court, Hit, unpack
from courtside_core.clock import TICK_NS
from courtside_core.history import Stamps
from courtside_core.pose import Floats
from courtside_core.state import BallState
from courtside_core.vectors import lerp, norm, sub
from courtside_sports.table_tennis.equipment import name_of
from courtside_sports.table_tennis.layout import HALF_LENGTH, OWN_FRAME, TABLE_HEIGHT

_LOOK_AHEAD_TICKS = 1800
_STRIDE_TICKS = 5
_SURPRISE_M_S = 1.0  # a change this large is a contact, not noise


class Chances(NamedTuple):
    """Moments to strike, with the ball's position, velocity and spin at each."""

    stamps_ns: Stamps
    rows: Floats
    is_serve: bool

    def ball(self, index: int) -> BallState:
        return BallState(int(self.stamps_ns[index]), 0, *unpack(self.rows[index].tolist()))


class Watcher:
    """Works in the player's own frame, for which `court` must be made."""

    def __init__(self, court: Court, player: int, *, noisy: bool = False) -> None:
        self.turns = 0
        """Rises each time that a new ball comes for this player."""
        self._court = court
        self._player = player
        self._noisy = noisy
        self._ball: BallState | None = None
        self._sightings = 0
        self._bounced = False

    def see(self, ball: BallState) -> None:
        if ball.owner not in (0, self._player):
            return
        before, seen = self._ball, ball.moved(OWN_FRAME[self._player])
        if before and before.id != seen.id and not _is_coming(seen) and not _is_tossed(seen):
            return
        if ball.removed or ball.held_by:
            self._ball = None
            return
        if before is None or before.id != seen.id or _is_new_flight(before, seen):
            self.turns += 1
            self._bounced, self._sightings = False, 0
        else:
            x, _, z = seen.position
            has_risen = before.velocity[2] < 0 < seen.velocity[2] - before.velocity[2] - 0.5
            self._bounced |= has_risen and x < -0.05 and z > TABLE_HEIGHT - 0.05
            seen = self._averaged(before, seen) if self._noisy else seen
        self._ball = seen

    def chances(self) -> Chances | None:
        ball = self._ball
        if ball is None or not (_is_coming(ball) or _is_tossed(ball)):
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

    def _averaged(self, before: BallState, seen: BallState) -> BallState:
        """Noise averages out over one flight, through the bounces that were foreseen."""
        row = self._court.launch(before.position, before.velocity, before.spin)
        self._court.advance(row, min(max(0, seen.stamp_ns - before.stamp_ns) // TICK_NS, 500))
        position, velocity, spin = unpack(row.tolist())
        surprised = norm(sub(velocity, seen.velocity)) > _SURPRISE_M_S
        self._sightings = 0 if surprised else self._sightings + 1
        trust = 1 / (self._sightings + 1)
        return seen._replace(
            position=lerp(position, seen.position, max(trust, 0.5)),
            velocity=lerp(velocity, seen.velocity, max(trust, 0.25)),
            spin=lerp(spin, seen.spin, trust),
        )


def _is_coming(ball: BallState) -> bool:
    return ball.velocity[0] < -0.6 and ball.position[2] > 0.4


def _is_tossed(ball: BallState) -> bool:
    x, _, z = ball.position
    return abs(ball.velocity[0]) <= 0.6 and x < -HALF_LENGTH and z > TABLE_HEIGHT


def _is_new_flight(before: BallState, seen: BallState) -> bool:
    """The ball was struck back, or was launched afresh somewhere else."""
    seconds = abs(seen.stamp_ns - before.stamp_ns) / 1e9
    reach_m = 0.2 + seconds * (norm(before.velocity) + norm(seen.velocity))
    has_jumped = norm(sub(seen.position, before.position)) > reach_m
    return has_jumped or (before.velocity[0] > 0.6) != (seen.velocity[0] > 0.6)
