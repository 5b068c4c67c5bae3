"""Balls, swept against the table, the net and the racquets' measured paths."""

from dataclasses import dataclass

import numpy as np

from courtside_core.activity import Tracker
from courtside_core.ball.court import unpack
from courtside_core.ball.kernel import BLADE_WINDOW_TICKS, FASTEST_BLADE_M_S
from courtside_core.clock import NEVER_NS, SECOND, TICK_NS, TICK_S, tick_at_or_before, to_ns
from courtside_core.names import PLAYERS, frame_of
from courtside_core.pose import Floats
from courtside_core.state import BALL_LIMITS, BallState, Event, Snapshot
from courtside_core.vectors import Vec3, norm, sub
from courtside_sports.game import Game
from courtside_sports.table_tennis import palm
from courtside_sports.table_tennis.equipment import make_court, name_of
from courtside_sports.table_tennis.layout import BLADE_RADIUS
from courtside_sports.table_tennis.machine import BallMachine
from courtside_sports.table_tennis.rules import tossers
from courtside_sports.table_tennis.settings import Machine, Shot

MOST_BALLS = 64
LIFE_NS = 30 * SECOND  # from the launch or the last stroke
_LONGEST_RUN_NS = SECOND
_FORECAST_TICKS, _FORECAST_STRIDE = 1500, 10
_RACQUETS = {frame_of(player, "racquet"): player for player in PLAYERS}


@dataclass
class _Ball:
    launched: BallState
    row: Floats
    stamp_ns: int
    expires_ns: int

    @property
    def state(self) -> BallState:
        _, ball_id, _, _, _, owner, held_by, _ = self.launched
        return BallState(self.stamp_ns, ball_id, *unpack(self.row[:9].tolist()), owner, held_by)


class World:
    def __init__(self, game: Game) -> None:
        self.frames = _RACQUETS | {frame_of(player, "hand"): player for player in tossers(game)}
        self._game = game
        self._court = make_court(game.settings)
        self._machines = {p: BallMachine(game.settings, p, game.random(0, p)) for p in PLAYERS}
        self._balls: dict[int, _Ball] = {}
        # Compiles the kernels now, rather than in the first rally.
        self.forecast(BallMachine(game.settings, 1, game.random()).feed(0, 0, 0))

    def apply(self, command: Event) -> list[Event]:
        if command.kind == "feed" and command.ball and command.player in PLAYERS:
            wanted = command.ball
            ball = self._machines[command.player].feed(command.stamp_ns, wanted.id, wanted.owner)
            return [Event(command.stamp_ns, "launch", 0, "machine", ball=ball), *self._put(ball)]
        if command.kind == "shoot" and command.ball and command.player in PLAYERS:
            return self._shoot(command, command.ball)
        if command.kind == "launch" and command.ball:
            return self._put(command.ball)
        return []

    def _shoot(self, command: Event, wanted: BallState) -> list[Event]:
        """Feeds the one shot that the command's part describes, in JSON."""
        try:
            machine = Machine(shots=[Shot.model_validate_json(command.part)])
        except ValueError:
            return []
        settings = self._game.settings.model_copy(update={"machine": machine})
        feeder = BallMachine(settings, command.player, self._game.random(4, command.stamp_ns))
        ball = feeder.feed(command.stamp_ns, wanted.id, wanted.owner)
        return [Event(command.stamp_ns, "launch", 0, "machine", ball=ball), *self._put(ball)]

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
        return sorted(events, key=lambda event: event.stamp_ns)

    def unaffected_until_ns(self, frame: str, seen_ns: int, seen_at: Vec3) -> int:
        until_ns = NEVER_NS
        for ball in self._balls.values():
            if ball.launched.held_by:
                return seen_ns
            if frame in _RACQUETS and ball.launched.owner in (0, _RACQUETS[frame]):
                gap_m = norm(sub(ball.state.position, seen_at)) - 2 * BLADE_RADIUS
                soonest_s = gap_m / (FASTEST_BLADE_M_S + BALL_LIMITS["velocity"])
                until_ns = min(until_ns, min(seen_ns, ball.stamp_ns) + to_ns(soonest_s))
        return until_ns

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
            self._balls[ball.id] = _Ball(ball, row, stamp_ns, stamp_ns + life_ns)
        if len(self._balls) > MOST_BALLS:
            return [self._remove(next(iter(self._balls.values())))]
        return []

    def _remove(self, ball: _Ball) -> Event:
        del self._balls[ball.launched.id]
        return Event(ball.stamp_ns, "launch", ball=ball.state._replace(removed=True))

    def _fly(self, ball: _Ball, until_ns: int, blades: Floats, events: list[Event]) -> None:
        for hit in self._court.advance(ball.row, (until_ns - ball.stamp_ns) // TICK_NS, blades):
            stamp_ns = ball.stamp_ns + hit.after_ns
            player, surface, part = name_of(self._court, hit)
            leaving = ball.launched._replace(
                stamp_ns=stamp_ns, position=hit.position, velocity=hit.velocity, spin=hit.spin
            )
            events.append(Event(stamp_ns, "contact", player, surface, part, leaving))
            if player:
                ball.expires_ns = tick_at_or_before(stamp_ns) + LIFE_NS
        ball.stamp_ns = until_ns

    def _carry(self, ball: _Ball, until_ns: int, track: Tracker, events: list[Event]) -> _Ball:
        carried = palm.carry(ball.state, until_ns, track)
        self._put(carried)
        if not carried.held_by:
            events.append(Event(carried.stamp_ns, "launch", ball.launched.held_by, ball=carried))
        return self._balls[carried.id]


def _blade_poses(track: Tracker, from_ns: int, until_ns: int, owner: int) -> Floats:
    stamps = np.arange(from_ns - BLADE_WINDOW_TICKS * TICK_NS, until_ns + 1, TICK_NS)
    poses = np.full((len(_RACQUETS), len(stamps), 7), np.nan)
    for index, (frame, player) in enumerate(_RACQUETS.items()):
        if owner in (0, player):
            poses[index] = track(frame, stamps)
    return poses
