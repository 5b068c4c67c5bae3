"""Tells a tracker's glitches from a hand's motion."""

import math

from courtside_core.clock import LONGEST_GAP_NS, MS, SECOND
from courtside_core.pose import Pose

_SPEED_WINDOW_NS = 30 * MS
_SHORTEST_STEP_NS = 12 * MS  # samples that are stamped on arrival can come in a burst
_SLACK_M, _SLACK_RAD = 0.04, 0.5
_ACCELERATION_M_S2, _MOST_SPEED_GAIN_M_S = 400.0, 7.0
_FASTEST_M_S, _FASTEST_RAD_S = 45.0, 80.0


class Guard:
    """Passes a sample only if a hand could have got there from the last one that passed.

    A sensor that jumps and stays is believed again only after a gap too long to be bridged, so the
    jump never becomes a swing.
    """

    def __init__(self) -> None:
        self._passed: tuple[int, Pose] | None = None
        self._suspect: Pose | None = None
        self._window_start = 0, Pose()
        self._speed_m_s = 0.0

    def passes(self, stamp_ns: int, pose: Pose) -> bool:
        if self._passed is None or abs(stamp_ns - self._passed[0]) > LONGEST_GAP_NS:
            self._window_start, self._speed_m_s = (stamp_ns, pose), _FASTEST_M_S / 4
        elif not self._is_reachable(*self._passed, stamp_ns, pose):
            self._suspect = pose
            return False
        self._passed, self._suspect = (stamp_ns, pose), None
        since_ns, start = self._window_start
        if stamp_ns - since_ns >= _SPEED_WINDOW_NS:
            speed_m_s = math.dist(start.position, pose.position) * SECOND / (stamp_ns - since_ns)
            self._speed_m_s = max(speed_m_s, self._speed_m_s / 2)  # a swing pauses as it reverses
            self._window_start = stamp_ns, pose
        return True

    def _is_reachable(self, from_ns: int, start: Pose, stamp_ns: int, pose: Pose) -> bool:
        metres, radians = _apart(start, pose)
        if metres <= _SLACK_M and radians <= _SLACK_RAD:
            return True
        elapsed_s = max(stamp_ns - from_ns, _SHORTEST_STEP_NS) / SECOND
        # Reach grows with time, which must not let in a sensor that has stayed where it jumped to.
        if self._suspect and _strangeness(self._suspect, pose) < _strangeness(start, pose) / 2:
            elapsed_s = _SHORTEST_STEP_NS / SECOND
        gain_m_s = min(_ACCELERATION_M_S2 * elapsed_s, _MOST_SPEED_GAIN_M_S)
        fastest_m_s = min(2 * self._speed_m_s + gain_m_s, _FASTEST_M_S)
        return (
            metres <= _SLACK_M + fastest_m_s * elapsed_s
            and radians <= _SLACK_RAD + _FASTEST_RAD_S * elapsed_s
        )


def _apart(a: Pose, b: Pose) -> tuple[float, float]:
    """In metres, and in radians."""
    (here, (x, y, z, w)), (there, (i, j, k, real)) = a, b
    return math.dist(here, there), 2 * math.acos(min(abs(x * i + y * j + z * k + w * real), 1.0))


def _strangeness(a: Pose, b: Pose) -> float:
    metres, radians = _apart(a, b)
    return metres / _SLACK_M + radians / _SLACK_RAD
