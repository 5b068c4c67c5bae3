"""Reads a club's motion: where it aims, when it is held still, and what it does at the ball."""

import math
from collections import deque

import numpy as np

from courtside_core.clock import MS, SECOND
from courtside_core.vectors import ZERO, Vec3
from courtside_sports.golf.clubs import Swing

_ADDRESS_M, _STILL_M, _STILL_NS = 0.3, 0.015, 1500 * MS
_BACKSWING_M, _SWEET_M = 0.03, 0.3  # the least that is a swing, and the furthest that is a hit
_HALF_WINDOW_NS = 8 * MS  # one period of a tracker, so that its corners cancel
_FASTEST_M_S = 70.0


class SwingReader:
    """Places are from the ball, with x towards the target."""

    def __init__(self) -> None:
        self.aim_rad: float | None = None
        """Where the face looks, while the club is at rest at the ball."""
        self.is_still = False
        self._samples: deque[tuple[float, ...]] = deque(maxlen=64)
        self._rest: tuple[int, Vec3] = 0, ZERO
        self._is_drawn_back = False
        self._impact_ns = 0

    def add(self, stamp_ns: int, head: Vec3, face: Vec3) -> Swing | None:
        """A swing comes out just after its impact, with angles from the x axis."""
        if math.isnan(head[0]):
            self._samples.clear()
            self.aim_rad, self.is_still, self._impact_ns, self._is_drawn_back = (
                None,
                False,
                0,
                False,
            )
            return None
        self._watch_the_address(stamp_ns, head, face)
        if self._samples and not self._impact_ns:
            before_ns, before_x = self._samples[-1][:2]
            if before_x < 0.0 <= head[0] and self._is_drawn_back:
                self._impact_ns = round(
                    stamp_ns - (stamp_ns - before_ns) * head[0] / (head[0] - before_x)
                )
                self._is_drawn_back = False
        self._samples.append((stamp_ns, *head, *face))
        if self._impact_ns and stamp_ns >= self._impact_ns + _HALF_WINDOW_NS:
            impact_ns, self._impact_ns = self._impact_ns, 0
            return self._swing_at(impact_ns)
        return None

    def _watch_the_address(self, stamp_ns: int, head: Vec3, face: Vec3) -> None:
        if math.dist(head, self._rest[1]) > _STILL_M or not self._samples:
            self._rest = stamp_ns, head
        still_ns, is_at_the_ball = stamp_ns - self._rest[0], math.hypot(*head) < _ADDRESS_M
        self.is_still = is_at_the_ball and still_ns >= _STILL_NS
        is_aiming = is_at_the_ball and still_ns >= 100 * MS
        self.aim_rad = math.atan2(face[1], face[0]) if is_aiming else None
        self._is_drawn_back = (self._is_drawn_back or head[0] < -_BACKSWING_M) and not self.is_still

    def _swing_at(self, impact_ns: int) -> Swing | None:
        seconds = np.array([(sample[0] - impact_ns) / SECOND for sample in self._samples])
        times = np.linspace(-_HALF_WINDOW_NS, _HALF_WINDOW_NS, 9) / SECOND
        columns = np.array([sample[1:] for sample in self._samples]).T
        rows = np.column_stack([np.interp(times, seconds, column) for column in columns])
        speed_m_s = np.linalg.norm(np.diff(rows[:, :3], axis=0), axis=1).sum() / np.ptp(times)
        (ahead, left, _), (*head, face_x, face_y, _) = rows[-1, :3] - rows[0, :3], rows[4]
        if math.hypot(*head) > _SWEET_M or speed_m_s > _FASTEST_M_S:
            return None
        return Swing(float(speed_m_s), math.atan2(face_y, face_x), math.atan2(left, ahead))
