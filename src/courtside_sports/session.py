"""What every mode's rules share: time, who is present, and what players and services ask for."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from courtside_core.clock import NEVER_NS, to_ns
from courtside_core.names import frame_of
from courtside_core.state import (
    ACT_BUTTON,
    DWELL,
    PAUSE_BUTTON,
    QUIT_BUTTON,
    TRIGGER,
    BallState,
    Event,
    MatchState,
)
from courtside_core.vectors import ZERO

_BUTTONS = {ACT_BUTTON: "serve", TRIGGER: "serve", PAUSE_BUTTON: "pause", QUIT_BUTTON: "quit"}
_WISHES = {str(button): wish for button, wish in _BUTTONS.items()}


class Session(ABC):
    """Phases `waiting`, `paused` and `over` live here; a mode adds those in between."""

    def __init__(self) -> None:
        self._phase = "waiting"
        self._call = "Waiting for the players"
        self._now_ns = 0
        self._due_ns = NEVER_NS
        self._tracked: set[str] = set()
        self._balls: dict[int, BallState] = {}
        self._commands: list[Event] = []

    @property
    @abstractmethod
    def state(self) -> MatchState: ...

    def advance(self, until_ns: int, events: Iterable[Event]) -> list[Event]:
        for event in events:
            self._pass_time(event.stamp_ns)
            self._notice(event)
        self._pass_time(until_ns)
        commands, self._commands = self._commands, []
        return commands

    def refusal(self, request: str, detail: str = "") -> str | None:
        if request == "start" and self._phase not in ("paused", "over"):
            return "play is waiting for players" if self._phase == "waiting" else "play is on"
        if request == "pause" and self._phase in ("paused", "over"):
            return f"play is already {self._phase}"
        if request == "serve" and not self._may_serve():
            return f"nobody can serve in the phase '{self._phase}'"
        return None

    @abstractmethod
    def _begin(self) -> None:
        """Leave the phase `waiting`, if enough players are here."""

    def _forget_score(self) -> None:  # noqa: B027 (free play has no score)
        """Make ready for a new match."""

    def _take_up(self, past: MatchState) -> None:  # noqa: B027
        """Adopt the score of rules that are gone."""

    @abstractmethod
    def _may_serve(self) -> bool: ...

    @abstractmethod
    def _serve(self, player: int) -> None:
        """A player pressed the button, or a service call did it for them as player 0."""

    @abstractmethod
    def _watch(self, event: Event) -> None:
        """Judge an event during play."""

    def _fall_due(self) -> None:  # noqa: B027 (nor any phase that runs out)
        """The time that was given to `_enter` has passed."""

    def _enter(self, phase: str, call: str, for_s: float | None = None) -> None:
        self._phase, self._call = phase, call
        self._due_ns = NEVER_NS if for_s is None else self._now_ns + to_ns(for_s)

    def _stop(self, phase: str, call: str) -> None:
        self._clear_balls()
        self._enter(phase, call)
        if phase == "waiting":
            self._begin()

    def _wait_for_racquet(self, loss: Event, called: str = "racquet") -> None:
        """If that is what was lost, play stops and a rally is a let."""
        if loss.subject == frame_of(loss.player, "racquet"):
            lost = f"player {loss.player}'s {called} was lost"
            self._stop("waiting", f"Let: {lost}" if self._phase == "rally" else lost.capitalize())

    def _clear_balls(self) -> None:
        for ball in self._balls.values():
            self._command("launch", ball._replace(removed=True))
        self._balls.clear()

    def _command(self, kind: str, ball: BallState, player: int = 0) -> None:
        if not ball.removed:
            self._balls[ball.id] = BallState(0, ball.id, ZERO, owner=ball.owner)
        self._commands.append(Event(self._now_ns, kind, player, ball=ball))

    def _pass_time(self, until_ns: int) -> None:
        while self._due_ns <= until_ns:
            self._now_ns, self._due_ns = self._due_ns, NEVER_NS
            self._fall_due()
        self._now_ns = until_ns

    def _notice(self, event: Event) -> None:
        if event.kind == "found":
            self._tracked.add(event.subject)
        elif event.kind == "lost":
            self._tracked.discard(event.subject)

        if event.kind == "press" and event.subject == str(DWELL):
            # Players stand still by chance too, so it only ever serves when a serve is awaited.
            self._grant("serve" if self._phase == "serve" else "", event.player)
        elif event.kind == "press":
            self._grant(_WISHES.get(event.subject, ""), event.player)
        elif past := MatchState.from_request(event):
            self._take_up(past)
            if past.phase in ("paused", "over"):
                self._stop(past.phase, f"Play is {past.phase}")
        elif event.kind == "request":
            self._grant(event.subject, 0)
        elif self._phase == "waiting":
            self._begin()
        elif self._phase not in ("paused", "over"):
            self._watch(event)

    def _grant(self, wish: str, player: int) -> None:
        who = f"Player {player}" if player else "The operator"
        # A player's buttons also mean "start", once play has stopped.
        if player and (wish, self._phase) in (("pause", "paused"), ("serve", "over")):
            wish = "start"
        if self.refusal(wish):
            return
        if wish in ("start", "reset"):
            if wish == "reset" or self._phase == "over":
                self._forget_score()
            self._stop("waiting", "Waiting for the players")
        elif wish == "pause":
            self._stop("paused", f"{who} paused")
        elif wish == "quit" and self._phase != "over":
            self._stop("over", f"{who} quit")
        elif wish == "serve":
            self._serve(player)
