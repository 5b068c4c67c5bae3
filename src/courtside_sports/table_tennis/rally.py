"""Judges one rally, from the toss to its end, by the ITTF's laws 2.6 to 2.10."""

import math
from typing import NamedTuple

from courtside_core.clock import MS, SECOND
from courtside_core.names import opponent_of
from courtside_core.state import BallState, Event
from courtside_core.vectors import GRAVITY_M_S2
from courtside_sports.table_tennis.layout import HALF_LENGTH, HALF_WIDTH, TABLE_HEIGHT, side_of

LEAST_TOSS_M = 0.16
MOST_TOSS_LEAN_DEG = 30.0
MOST_TOSS_SPIN_RAD_S = 20.0
ONE_STROKE_NS = 120 * MS  # a second touch within one stroke is not deliberate, so it is legal
EXPEDITE_RETURNS = 13


class Verdict(NamedTuple):
    winner: int
    """0 for a let."""
    reason: str


class Rally:
    def __init__(self, server: int, toss: BallState, *, expedited: bool = False) -> None:
        self.ball_id = toss.id
        self.strokes = 0
        self._server = server
        self._toss = toss
        self._expedited = expedited
        self._striker = server
        self._struck_ns = 0
        self._last_seen = toss
        self._bounces: list[int] = []  # the halves that the ball has touched since it was struck
        self._netted = False

    def judge(self, contact: Event) -> Verdict | None:
        """None while the ball is still in play."""
        assert contact.ball is not None
        if self.strokes == 0:
            verdict = self._judge_service_stroke(contact, contact.ball)
        elif contact.subject == "racquet":
            verdict = self._judge_stroke(contact, contact.ball)
        elif contact.subject == "table":
            verdict = self._judge_bounce(side_of(contact.ball.position[0]))
        elif contact.subject == "net":
            self._netted, verdict = True, None
        else:
            verdict = self.dead("Side of the table" if contact.subject == "table_side" else "Out")
        self._last_seen = contact.ball
        return verdict

    def dead(self, reason: str) -> Verdict:
        """The verdict if the ball goes out of play now."""
        if self.strokes == 0:
            return self._against_striker("Missed serve")
        if self._has_landed:
            return Verdict(self._striker, "Not returned")
        return self._against_striker(reason)

    @property
    def _due_bounces(self) -> list[int]:
        far = opponent_of(self._striker)
        return [self._striker, far] if self.strokes == 1 else [far]

    @property
    def _has_landed(self) -> bool:
        return self._bounces == self._due_bounces

    def _against_striker(self, reason: str) -> Verdict:
        return Verdict(opponent_of(self._striker), reason)

    def _judge_service_stroke(self, contact: Event, ball: BallState) -> Verdict | None:
        if contact.subject != "racquet":
            return self.dead("Missed serve")
        if contact.player != self._server:
            return Verdict(self._server, "Obstruction")
        vx, vy, vz = self._toss.velocity
        if vz < math.sqrt(2 * GRAVITY_M_S2 * LEAST_TOSS_M):
            return self._against_striker("Toss under 16 cm")
        if math.degrees(math.atan2(math.hypot(vx, vy), vz)) > MOST_TOSS_LEAN_DEG:
            return self._against_striker("Toss not vertical")
        if math.hypot(*self._toss.spin) > MOST_TOSS_SPIN_RAD_S:
            return self._against_striker("Toss with spin")
        if (ball.stamp_ns - self._toss.stamp_ns) / SECOND < _seconds_to_apex(vz):
            return self._against_striker("Served on the rise")
        for x, _, z in (self._toss.position, ball.position):
            if side_of(x) != self._server or abs(x) < HALF_LENGTH:
                return self._against_striker("Served over the table")
            if z < TABLE_HEIGHT:
                return self._against_striker("Served below the table")
        self._strike(contact)
        return None

    def _judge_stroke(self, contact: Event, ball: BallState) -> Verdict | None:
        if contact.player == self._striker:
            if not self._bounces and contact.stamp_ns - self._struck_ns <= ONE_STROKE_NS:
                return None
            return self._against_striker("Double hit")
        if self._has_landed:
            self._strike(contact)
            return None
        if not self._may_yet_land(ball):
            return self._against_striker("Out")
        if self.strokes == 1 and self._netted:
            return Verdict(0, "Let")
        return Verdict(self._striker, "Volley")

    def _judge_bounce(self, half: int) -> Verdict | None:
        if self._has_landed:
            return Verdict(self._striker, "Double bounce")
        self._bounces.append(half)
        if self._bounces != self._due_bounces[: len(self._bounces)]:
            missed = "Service fault" if self.strokes == 1 else "Own half"
            return self._against_striker("Net" if self._netted else missed)
        if self._has_landed and self.strokes == 1 and self._netted:
            return Verdict(0, "Let")
        if self._expedited and self.strokes == 2 * EXPEDITE_RETURNS:
            return Verdict(self._striker, "Thirteen returns")
        return None

    def _may_yet_land(self, ball: BallState) -> bool:
        """Above the playing surface, or travelling towards it."""
        x, y, _ = ball.position
        if abs(x) > HALF_LENGTH and side_of(x) != self._striker:
            return False
        return abs(y) <= HALF_WIDTH or y * (y - self._last_seen.position[1]) < 0

    def _strike(self, contact: Event) -> None:
        self.strokes += 1
        self._striker, self._struck_ns = contact.player, contact.stamp_ns
        self._bounces, self._netted = [], False


def _seconds_to_apex(upwards_m_s: float) -> float:
    """Against drag, for a ball whose terminal speed is 8 m/s."""
    return 8.0 / GRAVITY_M_S2 * math.atan(upwards_m_s / 8.0)
