"""What a bot and a pointer share: a club that waits, addresses the ball and swings."""

import math

from courtside_core.clock import SECOND
from courtside_core.pose import Pose
from courtside_core.state import BallState, MatchState, Snapshot
from courtside_core.vectors import clamp
from courtside_sports.game import Game
from courtside_sports.golf.caddie import Caddie
from courtside_sports.golf.clubs import Swing
from courtside_sports.golf.golfer import HEAD_M_PER_RAD, WIDEST_ARC_RAD, club_at
from courtside_sports.golf.stance import station_from_ball
from courtside_sports.golf.state import Play, play_in

_BEHIND_M = 0.07  # at the address, the face is short of the ball
_BACK_S, _DOWN_S, _HELD_S, _RETURN_S = 0.9, 0.28, 1.6, 1.2


class Swinger:
    def __init__(self, game: Game, player: int) -> None:
        self._player, self._caddie = player, Caddie(game.settings)
        self._station_from_ball = station_from_ball(game, player)
        self._play = Play(game.settings.usual_weather)
        self._aim_rad = 0.0
        self._swing: tuple[int, Swing] | None = None

    def see(self, ball: BallState) -> None: ...

    def hear(self, match: MatchState) -> None: ...

    def watch(self, world: Snapshot) -> None:
        self._play = play_in(world.condition, len(self._caddie.course.holes)) or self._play

    @property
    def _may_swing(self) -> bool:
        return self._play.turn.player == self._player and self._swing is None

    def _club(self, stamp_ns: int) -> Pose:
        """From the ball."""
        began_ns, (speed_m_s, face_rad, path_rad) = self._swing or (0, Swing(1.0))
        arc = self._swing and _arc_at((stamp_ns - began_ns) / SECOND, speed_m_s / HEAD_M_PER_RAD)
        self._swing = self._swing if arc else None
        arc_rad, share = arc or (0.0, 0.0)
        club = club_at(arc_rad, self._aim_rad + share * path_rad, self._aim_rad + share * face_rad)
        return Pose((-_BEHIND_M * (1 - share), 0.0, 0.0)) @ club


def _arc_at(seconds: float, rate_rad_s: float) -> tuple[float, float] | None:
    """Back, then half a pendulum's period through the ball, then a pause, and home again.

    The second value is how far it has left the address, so that its errors do not jump in.
    """
    width_rad = clamp(rate_rad_s * _DOWN_S * 2 / math.pi, 0.06, WIDEST_ARC_RAD)
    through_s = math.pi * width_rad / rate_rad_s
    if seconds < _BACK_S:
        share = _eased(seconds / _BACK_S)
        return -share * width_rad, share
    if (seconds := seconds - _BACK_S) < through_s + _HELD_S:
        return -width_rad * math.cos(math.pi * min(seconds / through_s, 1.0)), 1.0
    if (seconds := seconds - through_s - _HELD_S) < _RETURN_S:
        share = 1 - _eased(seconds / _RETURN_S)
        return share * width_rad, share
    return None


def _eased(share: float) -> float:
    return (1 - math.cos(math.pi * share)) / 2
