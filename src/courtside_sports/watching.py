"""Follows the ball for one player, and works out when it could lawfully be struck."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from courtside_core.ball.court import Court, unpack
from courtside_core.clock import TICK_NS
from courtside_core.history import Stamps
from courtside_core.pose import Floats, Pose
from courtside_core.state import BallState
from courtside_core.vectors import lerp, norm, sub

_SURPRISE_M_S = 1.0  # a change this large is a contact, not noise


class Chances(NamedTuple):
    """Moments to strike, with the ball's position, velocity and spin at each."""

    stamps_ns: Stamps
    rows: Floats
    is_serve: bool

    def ball(self, index: int) -> BallState:
        return BallState(int(self.stamps_ns[index]), 0, *unpack(self.rows[index].tolist()))


class BallWatcher(ABC):
    """Works in the player's own frame, for which `court` must be made."""

    def __init__(
        self, court: Court, player: int, own_frame: Pose, ground_m: float, *, noisy: bool
    ) -> None:
        self.own_frame = own_frame
        self._ground_m = ground_m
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
        before, seen = self._ball, ball.moved(self.own_frame)
        if before and before.id != seen.id and not self._is_for_player(seen):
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
            self._bounced |= has_risen and x < -0.05 and z > self._ground_m - 0.05
            seen = self._averaged(before, seen) if self._noisy else seen
        self._ball = seen

    @abstractmethod
    def chances(self) -> Chances | None: ...

    @abstractmethod
    def _is_for_player(self, ball: BallState) -> bool:
        """It is coming this way, or has been tossed for this player."""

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


def _is_new_flight(before: BallState, seen: BallState) -> bool:
    """The ball was struck back, or was launched afresh somewhere else."""
    seconds = abs(seen.stamp_ns - before.stamp_ns) / 1e9
    reach_m = 0.2 + seconds * (norm(before.velocity) + norm(seen.velocity))
    has_jumped = norm(sub(seen.position, before.position)) > reach_m
    return has_jumped or (before.velocity[0] > 0.6) != (seen.velocity[0] > 0.6)
