"""A runner on a treadmill. Only its feet tell how fast that goes."""

from courtside_core.body.skeleton import HANDS, HEAD
from courtside_core.clock import SECOND
from courtside_core.pose import Pose
from courtside_core.state import BallState, MatchState, Posture, Snapshot
from courtside_core.vectors import add, clamp
from courtside_sports.game import Game
from courtside_sports.jogging.gait import joints_moving, strides_hz
from courtside_sports.jogging.world import pace_m_s
from courtside_sports.outdoors.race import Racer, race_in

_BELT_M_S2 = 1.5


class Bot:
    def __init__(self, game: Game, player: int) -> None:
        self._game, self._player, self._stamp_ns = game, player, 0
        self._belt_m_s = self._wanted_m_s = self._strides = 0.0

    def see(self, ball: BallState) -> None: ...

    def hear(self, match: MatchState) -> None: ...

    def watch(self, world: Snapshot) -> None:
        """It starts its belt during the countdown."""
        if race := race_in(world, Racer):
            is_on = race.racers[self._player - 1].status in ("ready", "racing")
            self._wanted_m_s = pace_m_s(self._game, self._player, race.clock_s) * is_on

    def posture(self, stamp_ns: int) -> Posture:
        step_s, self._stamp_ns = clamp((stamp_ns - self._stamp_ns) / SECOND, 0.0, 0.5), stamp_ns
        most_m_s = _BELT_M_S2 * step_s
        self._belt_m_s += clamp(self._wanted_m_s - self._belt_m_s, -most_m_s, most_m_s)
        self._strides += step_s * strides_hz(self._belt_m_s)
        joints = joints_moving(self._belt_m_s, self._strides)
        head, hand = (tuple(joints[joint].tolist()) for joint in (HEAD, HANDS[1]))
        return Posture(Pose(add(head, (0.075, 0.0, 0.0))), Pose(hand), joints=joints)
