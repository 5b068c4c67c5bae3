"""The referee: waiting, ready, then serve, rally and point until the match is over."""

from dataclasses import replace

from courtside_core.names import PLAYERS, frame_of, opponent_of
from courtside_core.state import CHOICE_BUTTONS, BallState, Event, MatchState
from courtside_core.vectors import ZERO
from courtside_sports.session import Session
from courtside_sports.tennis.footwork import Stance
from courtside_sports.tennis.point import Point, Verdict
from courtside_sports.tennis.score import ENDS_CHANGED, Score
from courtside_sports.tennis.settings import RESPONSES, Response, Settings

BALL = 0
READY_S, BETWEEN_SERVES_S, BETWEEN_POINTS_S, BETWEEN_GAMES_S = 1.0, 1.5, 2.5, 4.0
LONGEST_SILENCE_S = 8.0  # no flight lasts this long, so the ball has left the ground's reach
_BUTTONS = {"3": "calibrate", "4": "level"} | dict(
    zip(map(str, CHOICE_BUTTONS), ("calibrate", "level", "reset"), strict=False)
)


class Match(Session):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._promote_after = settings.promote_after
        self._level: Response = settings.response
        self._response = self._level
        self._score = Score(settings.best_of)
        self._point: Point | None = None
        self._has_faulted = self._is_reset_asked = False

    @property
    def state(self) -> MatchState:
        score = self._score
        return MatchState(
            self._phase,
            score.points,
            score.sets[-1],
            sets=tuple(games for each in score.sets[:-1] for games in each),
            turn=0 if self._phase == "over" else score.server,
            winner=score.winner,
            streak=self._point.strokes if self._point else 0,
            call=self._call,
            text=f"{self._response} ball" + f", {ENDS_CHANGED}" * score.ends_changed,
        )

    def _begin(self) -> None:
        if all(frame_of(player, "racquet") in self._tracked for player in PLAYERS):
            self._enter("ready", self._call if self._call.startswith("Let") else "Ready", READY_S)

    def _forget_score(self) -> None:
        self._score, self._point, self._has_faulted = Score(self._score.best_of), None, False

    def _take_up(self, past: MatchState) -> None:
        """The point starts with a first serve, and the ends follow from the games alone."""
        score = Score.of(past, self._score.best_of)
        changes = sum((sum(games) + 1) // 2 for games in score.sets)
        changes += score.is_tie_break * sum(score.points) // 6
        self._score = replace(score, ends_changed=changes % 2 == 1)

    def _may_serve(self) -> bool:
        return self._phase == "serve"

    def _serve(self, player: int) -> None:
        if player in (0, self._score.server):
            self._command("toss", BallState(0, BALL, ZERO), self._score.server)
            self._enter("rally", "", LONGEST_SILENCE_S)

    def _stop(self, phase: str, call: str) -> None:
        """A let in play gives the server both serves again."""
        self._has_faulted &= self._phase != "rally"
        super()._stop(phase, call)

    def _notice(self, event: Event) -> None:
        if event.kind == "gesture":
            self._obey(event.subject, event.player)
        elif event.kind == "press" and event.subject in _BUTTONS:
            self._obey(_BUTTONS[event.subject], event.player)
        else:
            super()._notice(event)

    def _obey(self, wish: str, player: int) -> None:
        """Only while a serve is awaited, so that no rally is spoilt by accident."""
        if self._phase != "serve":
            return
        was_reset_asked, self._is_reset_asked = self._is_reset_asked, False
        if wish == "calibrate":
            self._order("calibrate", player)
            self._call = f"Player {player} is calibrated"
        elif wish == "level":
            self._level = RESPONSES[(RESPONSES.index(self._level) + 1) % len(RESPONSES)]
            self._respond(self._level)
            self._call = f"Level: {self._level} ball"
        elif wish == "reset" and not was_reset_asked:
            self._is_reset_asked, self._call = True, "Once more to reset the match"
        else:
            self._grant(wish, player)

    def _watch(self, event: Event) -> None:
        ball = event.ball
        if event.kind == "lost":
            self._wait_for_racquet(event, "racket")
        elif ball is None or ball.held_by or ball.removed or self._phase not in ("serve", "rally"):
            return
        elif event.kind == "launch" and self._point is None:
            self._balls[ball.id], self._point = ball, Point(self._score)
            self._enter("rally", "", LONGEST_SILENCE_S)
        elif event.kind == "contact" and self._point and ball.id in self._balls:
            self._enter("rally", "", LONGEST_SILENCE_S)
            if verdict := self._point.judge(event):
                self._award(verdict)
            elif (
                self._response in ("friendly", "mixed")
                and 0 < self._promote_after <= self._point.strokes
            ):
                self._respond("racket")

    def _fall_due(self) -> None:
        if self._phase == "rally":
            self._award(self._point.dead() if self._point else Verdict("let", "Let"))
            return
        self._clear_balls()
        self._point, self._is_reset_asked = None, False
        self._respond(self._level)
        for player in PLAYERS:
            self._order("place", player, Stance.of(self._score, player).as_words())
        call = "Second service" if self._has_faulted else f"Player {self._score.server} to serve"
        self._enter("serve", call)

    def _award(self, verdict: Verdict) -> None:
        kind, reason, winner = verdict
        if kind == "fault" and self._has_faulted:
            reason, winner = "Double fault", opponent_of(self._score.server)
        elif kind != "point":
            self._has_faulted |= kind == "fault"
            self._enter("point", "Fault" if kind == "fault" else reason, BETWEEN_SERVES_S)
            return
        before, self._has_faulted = self._score, False
        self._score = score = before.after_point(winner)
        change = ". Change ends" * (score.ends_changed != before.ends_changed)
        if score.winner:
            self._enter("over", f"{reason}. Game, set and match, player {winner}")
        elif score.sets == before.sets:
            self._enter("point", f"{reason}. {score.called()}{change}", BETWEEN_POINTS_S)
        else:
            won = "Game and set" if len(score.sets) > len(before.sets) else "Game"
            games = score.sets[len(before.sets) - 1]
            call = f"{reason}. {won}, player {winner}, {games[winner - 1]} to {games[2 - winner]}"
            self._enter(
                "point", call + ". Tie-break" * score.is_tie_break + change, BETWEEN_GAMES_S
            )

    def _respond(self, response: Response) -> None:
        self._response = response
        self._order("response", 0, response)

    def _order(self, kind: str, player: int, subject: str = "") -> None:
        self._commands.append(Event(self._now_ns, kind, player, subject))
