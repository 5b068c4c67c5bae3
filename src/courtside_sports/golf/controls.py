"""Play with a pointer. Sideways aims, and up hits harder; a press swings."""

import math

from courtside_core.pose import Pose
from courtside_core.state import MatchState, Pointer, Posture
from courtside_core.vectors import clamp
from courtside_sports.game import Game
from courtside_sports.golf.caddie import Caddie, target_of
from courtside_sports.golf.clubs import Swing, gentlest_m_s
from courtside_sports.golf.state import Turn
from courtside_sports.golf.swinger import Swinger
from courtside_sports.outdoors import controls
from courtside_sports.seats import DESK_EYES

_WIDEST_RAD, _STEP_RAD = 0.35, 0.004
_NOD_DEG = 20.0  # the head tilts with the pointer, which is how the scene knows its height
_WOBBLE_RAD, _UNEVENNESS = 0.02, 0.02


class Controls(Swinger):
    def __init__(self, game: Game, player: int) -> None:
        super().__init__(game, player)
        self._pointer, self._random = Pointer(), game.random(1, player)
        self._pointing, self._is_in_a_menu = controls.Controls(game, player), False

    def hear(self, match: MatchState) -> None:
        self._is_in_a_menu = bool(match.choices)

    def point(self, pointer: Pointer) -> None:
        self._pointer = pointer
        self._pointing.point(pointer)

    def posture(self, stamp_ns: int) -> Posture:
        if self._is_in_a_menu:
            return self._pointing.posture(stamp_ns)
        head = Pose.from_rpy_deg(DESK_EYES, (0.0, -_NOD_DEG * self._pointer.y, 0.0))
        turn = self._play.turn
        if self._may_swing and turn.is_ready:
            face, path, force = self._random.normal(0.0, 1.0, 3).tolist()
            speed_m_s = pointed_speed_m_s(self._caddie, turn, head) * (1 + _UNEVENNESS * force)
            self._aim_rad = turn.aim_rad
            self._swing = stamp_ns, Swing(speed_m_s, _WOBBLE_RAD * face, _WOBBLE_RAD * path)
        elif self._swing is None:
            wanted_rad = -_WIDEST_RAD * self._pointer.x
            self._aim_rad += clamp(wanted_rad - self._aim_rad, -_STEP_RAD, _STEP_RAD)
        return Posture(head, self._station_from_ball @ self._club(stamp_ns))


def pointed_speed_m_s(caddie: Caddie, turn: Turn, head: Pose) -> float:
    """In the middle it would reach the target on level ground; at the top, go twice as far."""
    up = -head.rpy_deg()[1] / _NOD_DEG
    away_m = math.dist(turn.spot, target_of(caddie.course.holes[turn.hole], turn.spot))
    wanted_m = (away_m + 0.25) * (1 + clamp(up, -1.0, 1.0) * (1.0 if up > 0 else 0.8))
    speed_m_s = caddie.speed_m_s(turn.club, caddie.lie(turn.hole, turn.spot), wanted_m)
    return max(gentlest_m_s(turn.club), speed_m_s)
