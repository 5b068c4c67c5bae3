"""A study's blocks: returning the computer's serves, and a game in which the computer serves.

A block reports through the world, so its results are in every bag. Each report has the order's id
as its subject. A `block` says began, done or stopped, and a `trial` holds one player's values.
"""

import json
from collections import Counter

import numpy as np

from courtside_core.names import PLAYERS, frame_of, opponent_of
from courtside_core.state import BallState, Event, MatchState
from courtside_core.vectors import ZERO, norm
from courtside_sports.session import Session
from courtside_sports.table_tennis.layout import side_of
from courtside_sports.table_tennis.match import LONGEST_SILENCE_S
from courtside_sports.table_tennis.rally import Rally, Verdict
from courtside_sports.table_tennis.settings import Shot
from courtside_sports.table_tennis.tasks import Order

BALL = 0
READY_S = 2.0
_LEFT_AND_RIGHT = ("left_m", "from_left_m", "sidespin_rad_s")


def make_block(request: Event) -> Session | None:
    try:
        order = Order.model_validate_json(request.part)
    except ValueError:
        return None
    if order.task.has_opponent:
        return ServedGame(order, PLAYERS)
    return Serves(order, (request.player,)) if request.player in PLAYERS else None


def _drawn(shot: Shot, turn: int, left: int) -> dict[str, object]:
    """Ranges are drawn from by the turn alone, so that everybody gets the same balls."""
    if ball := shot.recorded:
        signs = {"position": (1, left, 1), "velocity": (1, left, 1), "spin": (left, 1, left)}
        return {"recorded": {key: np.multiply(xyz, signs[key]).tolist() for key, xyz in ball}}
    random = np.random.default_rng(turn)
    return {
        key: random.uniform(*span) * (left if key in _LEFT_AND_RIGHT else 1)
        for key, span in shot
        if span
    }


class Block(Session):
    """Ends in the phase `rest`, which nothing but another block or mode leaves."""

    def __init__(self, order: Order, players: tuple[int, ...]) -> None:
        super().__init__()
        self._order, self._task, self._players = order, order.task, players
        self._score: Counter[int] = Counter()
        self._trials = 0
        self._shot = ""
        self._served: BallState | None = None
        self._report("block", "began")

    @property
    def state(self) -> MatchState:
        score = tuple(self._score[player] for player in PLAYERS)
        return MatchState(self._phase, score, streak=self._trials, call=self._call)

    def refusal(self, request: str, detail: str = "") -> str | None:
        return "the block is over" if self._phase == "rest" else super().refusal(request)

    def _notice(self, event: Event) -> None:
        if event.kind == "roll_call" and self._phase != "rest":
            self._report("block", "began")  # so whoever conducts it knows that the referee lives
        super()._notice(event)

    def _grant(self, wish: str, player: int) -> None:
        if wish in ("reset", "quit") and self._phase != "rest" and player in (0, *self._players):
            self._finish("stopped", "Stopped")
        elif player in (0, *self._players):
            super()._grant(wish, player)

    def _begin(self) -> None:
        if self._all_present():
            self._enter("ready", "Get ready", READY_S)

    def _all_present(self) -> bool:
        return all(frame_of(player, "racquet") in self._tracked for player in self._players)

    def _feed(self, receiver: int, turn: int, *, owner: int = 0, mirrored: bool = False) -> None:
        self._shot, shot = list(self._task.shots.items())[turn % len(self._task.shots)]
        drawn = _drawn(shot, turn, -1 if mirrored else 1)
        self._clear_balls()
        self._served = None
        self._balls[BALL] = ball = BallState(0, BALL, ZERO, owner=owner)
        self._commands.append(Event(self._now_ns, "shoot", receiver, "", json.dumps(drawn), ball))

    def _contact_in(self, event: Event) -> BallState | None:
        """The served ball, if it touched something."""
        if event.ball is None or event.ball.id != BALL:
            return None
        if (event.kind, event.subject) == ("launch", "machine"):
            self._served = event.ball
        return event.ball if event.kind == "contact" and self._served else None

    def _report_trial(self, player: int, served: BallState, **values: object) -> None:
        trial = {
            "trial": self._trials,
            "began_ns": served.stamp_ns,
            "ended_ns": self._now_ns,
            "shot": self._shot,
            "speed_m_s": round(norm(served.velocity), 2),
        }
        self._report("trial", json.dumps(trial | values), player)

    def _report(self, kind: str, part: str, player: int = 0) -> None:
        self._commands.append(Event(self._now_ns, kind, player, self._order.id, part))

    def _finish(self, outcome: str, call: str) -> None:
        self._stop("rest", call)
        self._report("block", outcome)


class Serves(Block):
    """A stroke is any touch. A good return is a stroke that next lands on the far half."""

    _struck = False

    def _may_serve(self) -> bool:
        return False

    def _serve(self, player: int) -> None:
        """The computer keeps its own time."""

    def _fall_due(self) -> None:
        if self._phase == "trial":
            self._decide(is_good=False)
        elif self._trials == self._task.balls:
            self._finish("done", "Thank you. Take a rest")
        elif not self._all_present():
            self._stop("waiting", "Waiting for the racquet")
        else:
            (player,), self._struck = self._players, False
            mirrored = self._task.mirror_for_left_handers and self._order.left_handed
            self._feed(player, self._trials, owner=player, mirrored=mirrored)
            call = f"Ball {self._trials + 1} of {self._task.balls}"
            self._enter("trial", call, LONGEST_SILENCE_S)

    def _watch(self, event: Event) -> None:
        if self._phase != "trial" or not (ball := self._contact_in(event)):
            return
        if event.subject == "racquet":
            self._struck = True
        elif event.subject == "table" and self._struck:
            self._decide(is_good=side_of(ball.position[0]) not in self._players)
        elif event.subject not in ("table", "net"):
            self._decide(is_good=False)

    def _decide(self, *, is_good: bool) -> None:
        if self._served:
            (player,) = self._players
            self._trials += 1
            self._score[player] += is_good
            values = {"strokes": int(self._struck), "good_returns": int(is_good)}
            self._report_trial(player, self._served, **values)
        self._enter("point", self._call, self._task.gap_s)


class ServedGame(Block):
    """The receiver changes after every point, and calls for the ball with the button."""

    _rally: "_ServedRally | None" = None

    @property
    def state(self) -> MatchState:
        turn = 0 if self._phase == "rest" else self._receiver
        strokes = self._rally.strokes_by.total() if self._rally else 0
        score = super().state.score
        return MatchState(self._phase, score, (0, 0), turn, self._winner, strokes, self._call)

    @property
    def _receiver(self) -> int:
        return PLAYERS[self._trials % 2]

    @property
    def _winner(self) -> int:
        return next((p for p in PLAYERS if self._score[p] == self._task.points), 0)

    def _may_serve(self) -> bool:
        return self._phase == "serve"

    def _serve(self, player: int) -> None:
        if player in (0, self._receiver):
            self._feed(self._receiver, self._trials // 2)
            self._rally = _ServedRally(self._receiver)
            self._enter("rally", "", LONGEST_SILENCE_S)

    def _fall_due(self) -> None:
        if self._phase == "serve":
            self._serve(0)
        elif self._phase == "rally" and self._rally:
            self._award(self._rally, self._rally.dead("Dead ball"))
        elif self._winner:
            self._finish("done", f"Player {self._winner} wins. Take a rest")
        else:
            self._clear_balls()
            call = f"Player {self._receiver}: press for the ball"
            self._enter("serve", call, self._task.longest_wait_s)

    def _watch(self, event: Event) -> None:
        if self._phase == "rest" or self._winner:
            return
        if not self._all_present():
            self._stop("waiting", "Let: a racquet was lost")
        elif self._phase == "rally" and self._rally and self._contact_in(event):
            self._enter("rally", "", LONGEST_SILENCE_S)
            if verdict := self._rally.judge(event):
                self._award(self._rally, verdict)

    def _award(self, rally: "_ServedRally", verdict: Verdict) -> None:
        winner, reason = verdict
        if winner and self._served:
            receiver = self._receiver
            self._trials += 1
            self._score[winner] += 1
            for player in PLAYERS:
                values = {"points": int(player == winner), "strokes": rally.strokes_by[player]}
                self._report_trial(player, self._served, received=int(player == receiver), **values)
            reason = f"{reason}: point to player {winner}"
        self._enter("point", reason, self._task.gap_s)


class _ServedRally(Rally):
    """The computer's ball stands for a return from the far end. If it fails, that is a let."""

    def __init__(self, receiver: int) -> None:
        super().__init__(opponent_of(receiver), BallState(0, BALL, ZERO))
        self.strokes = 2
        self.strokes_by: Counter[int] = Counter()

    def judge(self, contact: Event) -> Verdict | None:
        if contact.player == self._striker and not self.strokes_by:
            return Verdict(0, "Let")
        return super().judge(contact)

    def _against_striker(self, reason: str) -> Verdict:
        return super()._against_striker(reason) if self.strokes_by else Verdict(0, "Let")

    def _strike(self, contact: Event) -> None:
        super()._strike(contact)
        self.strokes_by[contact.player] += 1
