"""Tells a tracker's glitches from a hand's motion."""

from typing import Any

import numpy as np

from courtside_core.clock import LONGEST_GAP_NS, MS, SECOND
from courtside_core.compiled import quat_at, routine, step, store, vec3_at
from courtside_core.vectors import Quat, Vec3, norm, sub, turn_between

_SPEED_WINDOW_NS = 30 * MS
_SHORTEST_STEP_NS = 12 * MS  # samples that are stamped on arrival can come in a burst
_SLACK_M, _SLACK_RAD = 0.04, 0.5
_ACCELERATION_M_S2, _MOST_SPEED_GAIN_M_S = 400.0, 7.0
_FASTEST_M_S, _FASTEST_RAD_S = 45.0, 80.0

GUARD = np.dtype(
    [
        ("has_passed", "i8"),
        ("passed_ns", "i8"),
        ("passed", "f8", 7),
        ("has_suspect", "i8"),
        ("suspect", "f8", 7),
        ("window_start_ns", "i8"),
        ("window_start", "f8", 3),
        ("speed_m_s", "f8"),
    ],
    align=True,
)
"""One sensor's past. It begins as zeros."""


@routine
def passes(guard: Any, stamp_ns: int, position: Vec3, orientation: Quat) -> bool:
    """Only if a hand could have got there from the last sample that passed.

    A sensor that jumps and stays is believed again only after a gap too long to be bridged, so the
    jump never becomes a swing.
    """
    if not guard.has_passed or abs(stamp_ns - guard.passed_ns) > LONGEST_GAP_NS:
        _start_window(guard, stamp_ns, position, _FASTEST_M_S / 4)
    elif not _is_reachable(guard, stamp_ns, position, orientation):
        guard.has_suspect = True
        store(guard.suspect, 0, position + orientation)
        return False
    guard.has_passed, guard.has_suspect, guard.passed_ns = True, False, stamp_ns
    store(guard.passed, 0, position + orientation)
    elapsed_ns = stamp_ns - guard.window_start_ns
    if elapsed_ns >= _SPEED_WINDOW_NS:
        speed_m_s = norm(sub(position, vec3_at(guard.window_start, 0))) * SECOND / elapsed_ns
        # A swing pauses as it reverses.
        _start_window(guard, stamp_ns, position, max(speed_m_s, guard.speed_m_s / 2))
    return True


@step
def _start_window(guard: Any, stamp_ns: int, position: Vec3, speed_m_s: float) -> None:
    guard.window_start_ns, guard.speed_m_s = stamp_ns, speed_m_s
    store(guard.window_start, 0, position)


@step
def _is_reachable(guard: Any, stamp_ns: int, position: Vec3, orientation: Quat) -> bool:
    elapsed_s = max(stamp_ns - guard.passed_ns, _SHORTEST_STEP_NS) / SECOND
    metres, radians = _apart(guard.passed, position, orientation)
    from_suspect = _strangeness(*_apart(guard.suspect, position, orientation))
    # Reach grows with time, which must not let in a sensor that has stayed where it jumped to.
    if guard.has_suspect and from_suspect < _strangeness(metres, radians) / 2:
        elapsed_s = _SHORTEST_STEP_NS / SECOND
    gain_m_s = min(_ACCELERATION_M_S2 * elapsed_s, _MOST_SPEED_GAIN_M_S)
    fastest_m_s = min(2 * guard.speed_m_s + gain_m_s, _FASTEST_M_S)
    return (
        metres <= _SLACK_M + fastest_m_s * elapsed_s
        and radians <= _SLACK_RAD + _FASTEST_RAD_S * elapsed_s
    )


@routine
def _apart(row: Any, position: Vec3, orientation: Quat) -> tuple[float, float]:
    """In metres, and in radians."""
    return norm(sub(position, vec3_at(row, 0))), norm(turn_between(quat_at(row, 3), orientation))


@routine
def _strangeness(metres: float, radians: float) -> float:
    return metres / _SLACK_M + radians / _SLACK_RAD
