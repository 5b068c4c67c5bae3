"""Balls, swept against a court and the racquets' measured paths."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from courtside_core.activity import Tracker
from courtside_core.ball.court import Court, Hit, unpack
from courtside_core.ball.kernel import BLADE_WINDOW_TICKS
from courtside_core.clock import NEVER_NS, SECOND, TICK_NS, TICK_S, tick_at_or_before
from courtside_core.names import PLAYERS, frame_of
from courtside_core.pose import Floats
from courtside_core.state import BallState, Event, Snapshot
from courtside_core.vectors import Vec3

MOST_BALLS = 64
LIFE_NS = 30 * SECOND  # from the launch or the last stroke
_LONGEST_RUN_NS = SECOND
_FORECAST_TICKS, _FORECAST_STRIDE = 1500, 10
_STAMP_OF = attrgetter("stamp_ns")
RACQUETS = {frame_of(player, "racquet"): player for player in PLAYERS}


@dataclass
class LiveBall:
    launched: BallState
    row: Floats
    stamp_ns: int
    expires_ns: int

    @property
    def state(self) -> BallState:
        return self.moving(self.stamp_ns, *unpack(self.row.data))

    def moving(self, stamp_ns: int, position: Vec3, velocity: Vec3, spin: Vec3) -> BallState:
        _, ball_id, _, _, _, owner, held_by, _ = self.launched
        return BallState(stamp_ns, ball_id, position, velocity, spin, owner, held_by)


class BallWorld(ABC):
    """The part of a world that every racquet sport has. The court has a blade for each player."""

    def __init__(self, court: Court) -> None:
        self._court = court
        self._balls: dict[int, LiveBall] = {}

    def apply(self, command: Event) -> list[Event]:
        return self._put(command.ball) if command.kind == "launch" and command.ball else []

    def advance(self, until_ns: int, track: Tracker) -> list[Event]:
        events: list[Event] = []
        blades: dict[tuple[int, int, int], Floats] = {}
        for ball in list(self._balls.values()):
            while (
                end_ns := min(until_ns, ball.stamp_ns + _LONGEST_RUN_NS, ball.expires_ns)
            ) > ball.stamp_ns:
                if ball.launched.held_by:
                    ball = self._carry(ball, end_ns, track, events)
                    continue
                run = ball.stamp_ns, end_ns, ball.launched.owner
                if run not in blades:
                    blades[run] = _blade_poses(track, *run)
                self._fly(ball, end_ns, blades[run], events)
            if ball.stamp_ns >= ball.expires_ns:
                events.append(self._remove(ball))
        events.sort(key=_STAMP_OF)
        return events

    def snapshot(self) -> Snapshot:
        return Snapshot(tuple(ball.state for ball in self._balls.values()))

    def restore(self, snapshot: Snapshot) -> None:
        self._balls.clear()
        for ball in snapshot.balls:
            self._put(ball)

    def forecast(self, ball: BallState) -> Floats:
        path, hits = self._court.trace(ball.position, ball.velocity, ball.spin, _FORECAST_TICKS)
        rows = np.column_stack([np.arange(len(path)) * TICK_S, path[:, :3]])[::_FORECAST_STRIDE]
        corners = np.array([(hit.after_ns / SECOND, *hit.position) for hit in hits]).reshape(-1, 4)
        rows = np.vstack([rows, corners])
        return rows[rows[:, 0].argsort()]

    def _put(self, ball: BallState) -> list[Event]:
        self._balls.pop(ball.id, None)
        if not ball.removed:
            row = self._court.launch(ball.position, ball.velocity, ball.spin)
            stamp_ns = tick_at_or_before(ball.stamp_ns)
            life_ns = NEVER_NS if ball.held_by else LIFE_NS
            self._balls[ball.id] = LiveBall(ball, row, stamp_ns, stamp_ns + life_ns)
        if len(self._balls) > MOST_BALLS:
            return [self._remove(next(iter(self._balls.values())))]
        return []

    def _remove(self, ball: LiveBall) -> Event:
        del self._balls[ball.launched.id]
        return Event(ball.stamp_ns, "launch", ball=ball.state._replace(removed=True))

    def _fly(self, ball: LiveBall, until_ns: int, blades: Floats, events: list[Event]) -> None:
        for hit in self._court.advance(ball.row, (until_ns - ball.stamp_ns) // TICK_NS, blades):
            stamp_ns = ball.stamp_ns + hit.after_ns
            player, surface, part = self._name_of(hit)
            leaving = ball.moving(stamp_ns, hit.position, hit.velocity, hit.spin)
            events.append(Event(stamp_ns, "contact", player, surface, part, leaving))
            if player:
                ball.expires_ns = tick_at_or_before(stamp_ns) + LIFE_NS
        ball.stamp_ns = until_ns

    def _carry(
        self, ball: LiveBall, until_ns: int, track: Tracker, events: list[Event]
    ) -> LiveBall:
        carried = self._held(ball.state, until_ns, track)
        self._put(carried)
        if not carried.held_by:
            events.append(Event(carried.stamp_ns, "launch", ball.launched.held_by, ball=carried))
        return self._balls[carried.id]

    def _held(self, ball: BallState, until_ns: int, track: Tracker) -> BallState:
        """A held ball at `until_ns`, or as it is let go. Unless overridden, it stays put."""
        return ball._replace(stamp_ns=until_ns)

    @abstractmethod
    def _name_of(self, hit: Hit) -> tuple[int, str, str]:
        """The player, surface and part."""


def _blade_poses(track: Tracker, from_ns: int, until_ns: int, owner: int) -> Floats:
    stamps = np.arange(from_ns - BLADE_WINDOW_TICKS * TICK_NS, until_ns + 1, TICK_NS)
    poses = np.empty((len(RACQUETS), len(stamps), 7))
    for index, (frame, player) in enumerate(RACQUETS.items()):
        poses[index] = track(frame, stamps) if owner in (0, player) else np.nan
    return poses
