"""A match: waiting, ready, then serve, rally and point until it is over."""

from courtside_core.clock import SECOND
from courtside_core.names import PLAYERS, frame_of
from courtside_core.state import BallState, Event, MatchState
from courtside_core.vectors import ZERO
from courtside_sports.session import Session
from courtside_sports.table_tennis.layout import OWN_FRAME, TOSS_FROM
from courtside_sports.table_tennis.rally import Rally, Verdict
from courtside_sports.table_tennis.score import Score

BALL = 0
TOSS_M_S = 2.6
READY_S, BETWEEN_POINTS_S, BETWEEN_GAMES_S = 1.0, 0.8, 4.0
LONGEST_SILENCE_S = 6.0  # no flight lasts this long, so the ball has come to rest somewhere
EXPEDITE_AFTER_NS = 600 * SECOND


class Match(Session):
    def __init__(self, best_of: int, tossers: frozenset[int] = frozenset()) -> None:
        super().__init__()
        self._tossers = tossers
        self._score = Score(best_of)
        self._rally: Rally | None = None
        self._played_ns = 0  # in this game's rallies
        self._tossed_ns = 0

    @property
    def state(self) -> MatchState:
        score = self._score
        turn = 0 if score.game_winner or self._phase == "over" else score.server
        strokes = self._rally.strokes if self._rally else 0
        return MatchState(
            self._phase, score.points, score.games, turn, score.winner, strokes, self._call
        )

    def _begin(self) -> None:
        if all(frame_of(player, "racquet") in self._tracked for player in PLAYERS):
            is_let = self._call.startswith("Let")  # which must stay up long enough to be read
            self._enter("ready", self._call if is_let else "Get ready", READY_S)

    def _forget_score(self) -> None:
        self._score, self._rally, self._played_ns = Score(self._score.best_of), None, 0

    def _take_up(self, past: MatchState) -> None:
        """The expedite system's clock starts afresh."""
        (first, second), (won, lost) = past.score, past.games
        self._score = Score(self._score.best_of, (first, second), (won, lost))

    def _may_serve(self) -> bool:
        return self._phase == "serve"

    def _serve(self, player: int) -> None:
        server = self._score.server
        if player == 0 or (player == server and server not in self._tossers):
            toss = BallState(0, BALL, TOSS_FROM, (0.0, 0.0, TOSS_M_S)).moved(OWN_FRAME[server])
            self._command("launch", toss, server)
            self._enter("rally", "", LONGEST_SILENCE_S)

    def _watch(self, event: Event) -> None:
        ball = event.ball
        if event.kind == "lost":
            self._wait_for_racquet(event)
        elif ball is None or ball.held_by or ball.removed or self._phase not in ("serve", "rally"):
            return
        elif event.kind == "launch" and self._rally is None:
            # The toss may come from the button, the free hand, or anyone's /ball/launch.
            self._balls[ball.id] = ball
            self._rally = Rally(self._score.server, ball, expedited=self._score.expedited)
            self._tossed_ns = event.stamp_ns
            self._enter("rally", "", LONGEST_SILENCE_S)
        elif event.kind == "contact" and self._rally and ball.id == self._rally.ball_id:
            self._enter("rally", "", LONGEST_SILENCE_S)
            if verdict := self._rally.judge(event):
                self._award(verdict)

    def _fall_due(self) -> None:
        if self._phase == "rally":
            self._award(self._rally.dead("Dead ball") if self._rally else Verdict(0, "Let"))
            return
        if self._score.game_winner:
            self._score, self._played_ns = self._score.next_game(), 0
        if self._played_ns >= EXPEDITE_AFTER_NS:
            self._score = self._score.expedite()
        self._clear_balls()
        self._rally = None
        server = self._score.server
        self._enter("serve", f"Player {server} to serve")
        if server in self._tossers:
            self._command("launch", BallState(0, BALL, ZERO, held_by=server), server)

    def _award(self, verdict: Verdict) -> None:
        winner, reason = verdict
        if self._rally:
            self._played_ns += self._now_ns - self._tossed_ns
        if winner:
            self._score = self._score.after_point(winner)
        if self._score.winner:
            self._enter("over", f"Player {winner} wins the match")
        elif self._score.game_winner:
            self._enter("point", f"Game to player {winner}", BETWEEN_GAMES_S)
        else:
            call = f"{reason}: point to player {winner}" if winner else reason
            self._enter("point", call, BETWEEN_POINTS_S)
