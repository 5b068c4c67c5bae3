"""Play with a pointer. It must find the ball, and it aims; running and timing are assisted."""

import math

from courtside_core.pose import Pose
from courtside_core.state import BallState, Pointer, Posture
from courtside_core.vectors import FORWARD, add, add_scaled, clamp, dot, sub, unit
from courtside_sports.game import Game
from courtside_sports.hand import Stroke
from courtside_sports.pointing import sight_through
from courtside_sports.seats import DESK_EYES, DESKTOP
from courtside_sports.tennis.athlete import Athlete, Intent, held_at

ASSIST_RAD = 0.12  # a ball that is seen this near the pointer, as the swing starts, is met
_RACKET_AWAY_M = 1.5


class Controls(Athlete):
    def __init__(self, game: Game, player: int) -> None:
        self._screen = (game.rig.players[player].display or DESKTOP).front
        self.point(Pointer(0.3, -0.4))
        super().__init__(game, player, 6.0, (1.0, -0.3, 0.0), noisy=False)
        self._ball: BallState | None = None
        self._has_news = False
        self._aimed: tuple[object, float] = None, 0.0

    def point(self, pointer: Pointer) -> None:
        self._sight, self._leftwards = sight_through(self._screen, pointer), -pointer.x

    def see(self, ball: BallState) -> None:
        self._watcher.see(ball)
        self._ball, self._has_news = ball.moved(self._watcher.own_frame), True

    def posture(self, stamp_ns: int) -> Posture:
        racket, self._has_news = self._play(stamp_ns, self._has_news), False
        return Posture(Pose(add(DESK_EYES, self._step)), racket)

    def _ready(self) -> Pose:
        return held_at(add_scaled(DESK_EYES, self._sight, _RACKET_AWAY_M), FORWARD)

    def _swing(self, ball: BallState, is_serve: bool) -> Stroke | None:
        if is_serve:
            box_m = -math.copysign(2.0, self._stance.left_m)
            left_m = box_m + clamp(3 * self._leftwards, -1.4, 1.4)
            return self._stroke(ball, Intent((5.2, left_m), 17.0), 0.3)
        turn = self._watcher, self._watcher.turns
        if self._aimed[0] != turn and self._ball:
            to_ball = unit(sub(self._ball.position, add(self._feet, DESK_EYES)))
            if dot(to_ball, self._sight) < math.cos(ASSIST_RAD):
                return None
            # Meeting the ball with the pointer to its left sends it left.
            self._aimed = turn, clamp(20.0 * (self._sight[1] - to_ball[1]), -3.4, 3.4)
        return self._stroke(ball, Intent((8.5, self._aimed[1]), 17.0), 0.5)
