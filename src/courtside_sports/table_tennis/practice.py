"""Play without a referee: against the ball machine, or free."""

import itertools
from collections import Counter

from courtside_core.names import PLAYERS, frame_of, opponent_of
from courtside_core.state import BallState, Event, MatchState
from courtside_core.vectors import ZERO
from courtside_sports.session import Session
from courtside_sports.table_tennis.layout import side_of

SHARED_BALL = 0
READY_S = 1.0


class Practice(Session):
    """The score counts each player's good returns, and the streak counts the balls fed."""

    def __init__(self, interval_s: float, *, own_balls: bool) -> None:
        super().__init__()
        self._interval_s = interval_s
        self._own_balls = own_balls
        self._receivers = itertools.cycle(PLAYERS)
        self._returns: Counter[int] = Counter()
        self._feeds = 0
        self._bounced_for: dict[int, int] = {}  # by ball: who may strike it now
        self._struck_by: dict[int, int] = {}  # by ball: whose return is in the air

    @property
    def state(self) -> MatchState:
        returns = tuple(self._returns[player] for player in PLAYERS)
        return MatchState(self._phase, returns, streak=self._feeds, call=self._call)

    def _present(self) -> list[int]:
        return [player for player in PLAYERS if frame_of(player, "racquet") in self._tracked]

    def _begin(self) -> None:
        if self._present():
            self._enter("practice", "Practice: good returns", READY_S)

    def _forget_score(self) -> None:
        self._returns.clear()
        self._feeds = 0

    def _take_up(self, past: MatchState) -> None:
        self._returns = Counter(dict(zip(PLAYERS, past.score, strict=True)))

    def _may_serve(self) -> bool:
        return self._phase == "practice"

    def _serve(self, player: int) -> None:
        if player and self._own_balls:
            self._feed(player)
        else:
            self._fall_due()

    def _fall_due(self) -> None:
        present = self._present()
        if not self._own_balls:
            present = [next(player for player in self._receivers if player in present)]
        for player in present:
            self._feed(player)
        self._enter("practice", self._call, self._interval_s)

    def _feed(self, player: int) -> None:
        owner = player if self._own_balls else 0
        self._command("feed", BallState(0, owner or SHARED_BALL, ZERO, owner=owner), player)
        self._feeds += 1

    def _watch(self, event: Event) -> None:
        if not self._present():
            self._stop("waiting", "Waiting for a player")
        if event.ball is None or event.subject == "net":
            return
        ball = event.ball.id
        bounced_for, struck_by = self._bounced_for.pop(ball, 0), self._struck_by.pop(ball, 0)
        if event.subject == "racquet" and event.player == bounced_for:
            self._struck_by[ball] = event.player
        elif event.subject == "table":
            half = side_of(event.ball.position[0])
            self._bounced_for[ball] = 0 if bounced_for else half
            if half == opponent_of(struck_by):
                self._returns[struck_by] += 1
                if not self._own_balls:  # the machine lets a rally run
                    self._enter("practice", self._call, self._interval_s)


class FreePlay(Session):
    """No score, and no ball until someone launches one or asks the machine for one."""

    def __init__(self) -> None:
        super().__init__()
        self._begin()

    @property
    def state(self) -> MatchState:
        return MatchState(self._phase, call=self._call)

    def _begin(self) -> None:
        self._enter("free", "Free play")

    def _may_serve(self) -> bool:
        return self._phase == "free"

    def _serve(self, player: int) -> None:
        self._command("feed", BallState(0, SHARED_BALL, ZERO), player or PLAYERS[0])

    def _watch(self, event: Event) -> None:
        """Remembers the balls, so that a pause or a reset can clear them."""
        if event.kind == "launch" and event.ball:
            self._balls[event.ball.id] = event.ball
            if event.ball.removed:
                del self._balls[event.ball.id]
