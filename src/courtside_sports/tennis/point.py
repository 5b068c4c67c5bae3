"""Judges one service and its rally from contacts alone, by the ITF's rules 16 to 25."""

from typing import Literal, NamedTuple

from courtside_core.activity import CourtLines
from courtside_core.clock import MS
from courtside_core.names import opponent_of
from courtside_core.state import Event
from courtside_core.vectors import Vec3
from courtside_sports.tennis.layout import ENDS, HALF_WIDTH, LINES, SERVICE_LINE
from courtside_sports.tennis.score import Score

ONE_STROKE_NS = 150 * MS  # a second touch within one swing is not deliberate, so it is legal
_SERVICE_BOX = CourtLines("court", SERVICE_LINE, HALF_WIDTH / 2)


class Verdict(NamedTuple):
    kind: Literal["point", "fault", "let"]
    reason: str
    winner: int = 0


class Point:
    def __init__(self, score: Score) -> None:
        self.strokes = 0
        self._score = score
        self._striker = score.server
        self._struck_ns = 0
        self._bounced = self._netted = False

    @property
    def state(self) -> str:
        """As the automaton in "Anyone for Tennis?" names it. Any verdict is its `update`."""
        if self.strokes == 0:
            return "start"
        by = "server" if self._striker == self._score.server else "receiver"
        return ("service" if self.strokes == 1 else by) + "Bounced" * self._bounced

    def judge(self, contact: Event) -> Verdict | None:
        """None while the ball is still in play."""
        assert contact.ball is not None
        from_striker = ENDS[self._score.end(self._striker)].apply(contact.ball.position)
        if contact.subject == "racquet":
            return self._judge_stroke(contact, from_striker)
        if contact.subject == "net" and (self.state, contact.part) != ("service", "post"):
            self._netted = True
            return None
        if contact.subject == "court" and self.strokes and not self._bounced:
            return self._judge_bounce(from_striker)
        return self.dead()

    def dead(self) -> Verdict:
        """The verdict if the ball goes out of play now."""
        if self.strokes == 0:
            return Verdict("let", "Toss again")
        if self._bounced:
            return Verdict("point", "Ace" if self.strokes == 1 else "Not up", self._striker)
        return self._against_striker("Out")

    def _against_striker(self, reason: str) -> Verdict:
        if self.state == "service":
            return Verdict("fault", reason)
        return Verdict("point", reason, opponent_of(self._striker))

    def _judge_stroke(self, contact: Event, from_striker: Vec3) -> Verdict | None:
        is_striker = contact.player == self._striker
        if self.strokes == 0:
            if not is_striker:
                return self.dead()
        elif is_striker:
            is_one_swing = contact.stamp_ns - self._struck_ns <= ONE_STROKE_NS and not self._bounced
            return None if is_one_swing else self._against_striker("Double hit")
        elif self.state == "service":
            volleyed = Verdict("point", "Serve volleyed", self._striker)
            return Verdict("let", "Let") if self._netted else volleyed
        elif from_striker[0] < 0 and not self._bounced:
            return Verdict("point", "Foul shot", self._striker)
        self.strokes += 1
        self._striker, self._struck_ns = contact.player, contact.stamp_ns
        self._bounced = self._netted = False
        return None

    def _judge_bounce(self, from_striker: Vec3) -> Verdict | None:
        x, y, z = from_striker
        if x < 0:
            return self._against_striker("Net" if self._netted else "Short")
        in_box = _SERVICE_BOX.enclose((x, y + self._score.side * HALF_WIDTH / 2, z))
        if not (in_box if self.strokes == 1 else LINES.enclose(from_striker)):
            return self._against_striker("Out")
        if self.strokes == 1 and self._netted:
            return Verdict("let", "Let")
        self._bounced = True
        return None
