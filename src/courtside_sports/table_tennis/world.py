"""Balls, swept against the table, the net and the racquets' measured paths."""

import math

from courtside_core.activity import Tracker
from courtside_core.ball.court import Hit
from courtside_core.ball.kernel import FASTEST_BLADE_M_S
from courtside_core.clock import NEVER_NS, to_ns
from courtside_core.names import PLAYERS, frame_of
from courtside_core.state import BALL_LIMITS, BallState, Event
from courtside_core.vectors import Vec3
from courtside_sports.ball_world import RACQUETS, BallWorld
from courtside_sports.game import Game
from courtside_sports.table_tennis import palm
from courtside_sports.table_tennis.equipment import make_court, name_of
from courtside_sports.table_tennis.layout import BLADE_RADIUS
from courtside_sports.table_tennis.machine import BallMachine
from courtside_sports.table_tennis.rules import tossers
from courtside_sports.table_tennis.settings import Machine, Shot


class World(BallWorld):
    def __init__(self, game: Game) -> None:
        super().__init__(make_court(game.settings))
        self.frames = RACQUETS | {frame_of(player, "hand"): player for player in tossers(game)}
        self._game = game
        self._machines = {p: BallMachine(game.settings, p, game.random(0, p)) for p in PLAYERS}
        # Compiles the kernels now, rather than in the first rally.
        self.forecast(BallMachine(game.settings, 1, game.random()).feed(0, 0, 0))

    def apply(self, command: Event) -> list[Event]:
        if command.kind == "feed" and command.ball and command.player in PLAYERS:
            wanted = command.ball
            ball = self._machines[command.player].feed(command.stamp_ns, wanted.id, wanted.owner)
            return [Event(command.stamp_ns, "launch", 0, "machine", ball=ball), *self._put(ball)]
        if command.kind == "shoot" and command.ball and command.player in PLAYERS:
            return self._shoot(command, command.ball)
        return super().apply(command)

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

    def unaffected_until_ns(self, frame: str, seen_ns: int, seen_at: Vec3) -> int:
        until_ns = NEVER_NS
        for ball in self._balls.values():
            if ball.launched.held_by:
                return seen_ns
            if frame in RACQUETS and ball.launched.owner in (0, RACQUETS[frame]):
                gap_m = math.dist(ball.row.data[:3], seen_at) - 2 * BLADE_RADIUS
                soonest_s = gap_m / (FASTEST_BLADE_M_S + BALL_LIMITS["velocity"])
                until_ns = min(until_ns, min(seen_ns, ball.stamp_ns) + to_ns(soonest_s))
        return until_ns

    def _held(self, ball: BallState, until_ns: int, track: Tracker) -> BallState:
        return palm.carry(ball, until_ns, track)

    def _name_of(self, hit: Hit) -> tuple[int, str, str]:
        return name_of(self._court, hit)
