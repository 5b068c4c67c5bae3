"""Play with a pointer. It chooses where the blade goes; depth, timing and angle are assisted."""

import numpy as np

from courtside_core.clock import MS
from courtside_core.pose import Pose
from courtside_core.state import BallState, MatchState, Pointer, Posture
from courtside_core.vectors import FORWARD, Vec3, add_scaled, clamp
from courtside_sports.game import Game
from courtside_sports.hand import COMMITTED_NS, Hand, Stroke
from courtside_sports.pointing import sight_through
from courtside_sports.seats import DESK_EYES, DESKTOP
from courtside_sports.table_tennis.layout import HALF_LENGTH, OWN_FRAME
from courtside_sports.table_tennis.strokes import Intent, StrokePlanner, held_at
from courtside_sports.table_tennis.watcher import Watcher
from courtside_sports.watching import Chances

ASSIST_M = 0.25  # a ball that passes this near the pointer is met
_SWING_NS = 190 * MS
_WAITING_X = -HALF_LENGTH - 0.3


class Controls:
    def __init__(self, game: Game, player: int) -> None:
        own_from_station = OWN_FRAME[player] @ game.arena_from_station(player)
        self._station_from_own = own_from_station.inverse()
        self._eyes = own_from_station.apply(DESK_EYES)
        self._own_from_station = own_from_station
        self._screen = (game.rig.players[player].display or DESKTOP).front
        self._planner = StrokePlanner(game.settings, player)
        self._watcher = Watcher(self._planner.court, player)
        self._chances: Chances | None = None
        self._struck_for = -1
        self.point(Pointer(0.2, -0.5))
        self._hand = Hand(self._under_pointer(), 20.0, 400.0)

    def point(self, pointer: Pointer) -> None:
        self._sight: Vec3 = self._own_from_station.turn(sight_through(self._screen, pointer))

    def see(self, ball: BallState) -> None:
        self._watcher.see(ball)
        self._chances = self._watcher.chances()

    def hear(self, match: MatchState) -> None:
        """The ball says all that the assistance needs."""

    def posture(self, stamp_ns: int) -> Posture:
        if self._hand.is_committed(stamp_ns):
            self._struck_for = self._watcher.turns
        elif self._chances is None:
            self._hand.stroke = None
        elif self._hand.stroke is None and self._struck_for != self._watcher.turns:
            self._hand.stroke = self._plan(self._chances, stamp_ns)
        self._hand.move(stamp_ns, self._under_pointer(), settle_s=0.04)
        return Posture(Pose(DESK_EYES), self._station_from_own @ self._hand.blade)

    def _under_pointer(self) -> Pose:
        distance_m = (_WAITING_X - self._eyes[0]) / max(self._sight[0], 0.1)
        return held_at(add_scaled(self._eyes, self._sight, distance_m), FORWARD)

    def _plan(self, chances: Chances, now_ns: int) -> Stroke | None:
        """Swings once the moment at which the ball passes nearest to the pointer is close."""
        to_ball = chances.rows[:, :3] - self._eyes
        beside = to_ball - np.outer(to_ball @ self._sight, self._sight)
        miss_m = np.linalg.norm(beside, axis=1)
        cost = 0.3 * np.abs(chances.rows[:, 0] - _WAITING_X) + (0 if chances.is_serve else miss_m)
        possible = chances.stamps_ns - now_ns > COMMITTED_NS + 30 * MS
        possible &= chances.is_serve | (miss_m < ASSIST_M)
        index = int(np.where(possible, cost, np.inf).argmin())
        if not possible[index] or chances.stamps_ns[index] - now_ns > _SWING_NS:
            return None
        # Meeting the ball with the pointer to its left sends it left.
        left_m = clamp(-3.0 * float(beside[index, 1]), -0.5, 0.5)
        plan = self._planner.serve if chances.is_serve else self._planner.rally
        return plan(chances.ball(index), Intent(0.85, left_m, 4.2, 0.8, 0.1))
