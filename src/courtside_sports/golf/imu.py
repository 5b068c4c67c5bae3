"""A club's swing from its gyroscope alone, which a steel shaft cannot mislead."""

from courtside_core.clock import MS, SECOND
from courtside_core.pose import Pose
from courtside_core.vectors import (
    FORWARD,
    NO_TURN,
    Vec3,
    compose,
    from_rotation_vector,
    lerp,
    norm,
    scale,
    sub,
    turn_between,
)
from courtside_sports.golf.clubs import Swing
from courtside_sports.golf.golfer import AT_ADDRESS
from courtside_sports.golf.swing import SwingReader

_RADIUS_M = 1.32  # the head's speed for each rad/s of the shaft, with the arms' share
_LONGEST_GAP_NS, _RESTING_NS = 100 * MS, 500 * MS
_RESTING_RAD_S, _BIAS_RAD_S = 0.12, 0.03
_SHAFT = 0.0, 0.0, _RADIUS_M


class ImuClub:
    """Its axes are the club's: x out of the face, and z down the shaft.

    Whenever it rests, it is taken to be at the ball. Only its turn about the shaft is kept, as aim.
    """

    def __init__(self) -> None:
        self.reader = SwingReader()
        self._turn, self._bias = NO_TURN, (0.0, 0.0, 0.0)
        self._last: tuple[int, Vec3] | None = None
        self._moved_ns = 0

    def square_up(self) -> None:
        self._turn, self.reader = NO_TURN, SwingReader()

    def add(self, stamp_ns: int, rates_rad_s: Vec3) -> Swing | None:
        last, self._last = self._last, (stamp_ns, rates_rad_s)
        if last is None or not 0 < stamp_ns - last[0] <= _LONGEST_GAP_NS:
            self._moved_ns = stamp_ns
            return None
        rates = sub(lerp(last[1], rates_rad_s, 0.5), self._bias)
        step = from_rotation_vector(scale(rates, (stamp_ns - last[0]) / SECOND))
        self._turn = compose(self._turn, step)
        if norm(rates) > _RESTING_RAD_S:
            self._moved_ns = stamp_ns
        elif stamp_ns - self._moved_ns > _RESTING_NS:
            self._turn = from_rotation_vector((0.0, 0.0, turn_between(NO_TURN, self._turn)[2]))
            if norm(rates) < _BIAS_RAD_S:
                self._bias = lerp(self._bias, rates_rad_s, (stamp_ns - last[0]) / SECOND)
        club = AT_ADDRESS @ Pose(orientation=self._turn)
        head = sub(club.turn(_SHAFT), AT_ADDRESS.turn(_SHAFT))
        return self.reader.add(stamp_ns, head, club.turn(FORWARD))
