"""The rules of any race: the wait, the countdown, the splits and the ranking."""

import math
from collections.abc import Sequence

from courtside_core.activity import Rules
from courtside_core.names import PLAYERS
from courtside_core.state import BallState, Event, MatchState
from courtside_core.vectors import ZERO
from courtside_sports.game import Game
from courtside_sports.lobby import Lobby, Page
from courtside_sports.outdoors.race import clock_text, name_of
from courtside_sports.outdoors.words import from_words
from courtside_sports.session import Session

COUNTDOWN_S, OUTDOOR_COUNTDOWN_S = 3, 10
_PATIENCE_S = 60.0  # after the first player is home, the rest have as long again, and this
_BREATH_S = 1.5  # or a last push on the poles would press "Play again"
_NEWS = {"missed gate": "{} missed a gate", "tree": "{} fell"}


def race_lobby(game: Game, title: str, tutorial: Sequence[Page]) -> Rules:
    return Lobby(title, {"race": lambda: Contest(game)}, ("race",), tutorial, game.settings.mode)


class Contest(Session):
    """Its own phases are `countdown` and `race`. A score counts lines; a streak is the leg."""

    def __init__(self, game: Game) -> None:
        super().__init__()
        outdoors, players = game.settings.outdoors, game.rig.players.items()
        self._expected = {n for n, p in players if p.seat != "external" or p.skeletons} | {
            *outdoors
        }
        self._rivals = [len(PLAYERS) + 1 + n for n in range(game.settings.rivals)]
        self._countdown_s = OUTDOOR_COUNTDOWN_S if game.settings.live_players else COUNTDOWN_S
        self._lines = sum(mark.kind != "gate" for mark in game.settings.laid_out.marks)
        self._count, self._lined_up = 0, set[int]()
        self._forget_score()

    @property
    def state(self) -> MatchState:
        score = tuple(len(self._splits.get(player, ())) for player in PLAYERS)
        winner = 0
        if self._phase == "over" and (home := self._home()) and home[0] in PLAYERS:
            winner = home[0]
        text = "\n".join(self._standings()) if self._phase == "race" else ""
        return MatchState(
            self._phase,
            score,
            winner=winner,
            streak=max(score) + bool(self._splits),
            call=self._call,
            title="Race over" * (self._phase == "over"),
            text=text,
        )

    def _forget_score(self) -> None:
        self._splits: dict[int, list[float]] = {}
        self._remarks: dict[int, str] = {}
        self._closing_s = math.inf

    def _present(self) -> list[int]:
        return [n for n in PLAYERS if any(f.startswith(f"player{n}/") for f in self._tracked)]

    def _begin(self) -> None:
        present = self._present()
        if self._splits or (present and self._expected <= set(present)):
            self._serve(0)

    def _may_serve(self) -> bool:
        """Whoever is here may start without the others."""
        return self._phase == "waiting" and bool(self._present())

    def _serve(self, player: int) -> None:
        if not self._splits:
            self._lined_up = {*self._present(), *self._rivals}
            self._send("line_up", " ".join(map(str, sorted(self._lined_up))))
        self._count = self._countdown_s
        self._enter("countdown", str(self._count), 1.0)

    def _fall_due(self) -> None:
        self._count -= 1
        if self._phase == "race":
            self._close()
        elif self._count:
            self._enter("countdown", str(self._count), 1.0)
        elif self._splits:
            self._send("release")
            self._enter("race", "Go!", self._closing_s if self._closing_s < math.inf else None)
        elif present := self._present():
            for number in sorted({*present, *self._lined_up}):  # tracking may blink at the start
                self._splits[number] = []
                self._command("launch", BallState(self._now_ns, number, ZERO))
            self._enter("race", "Go!")
        else:
            self._enter("waiting", "Waiting for the players")

    def _stop(self, phase: str, call: str) -> None:
        """A pause keeps the racers where they are."""
        self._balls.clear()
        self._send("close" if phase == "over" else "hold")
        super()._stop(phase, call)

    def _watch(self, event: Event) -> None:
        if event.kind == "technique" and self._phase == "race":
            mean, later = from_words(event.subject).get("mean", 0), event.part.partition("\n")[2]
            self._remarks[event.player] = f"technique {mean:.0f}. {later:.200}".strip(". ")
        if event.kind != "contact" or not event.ball or event.ball.id not in self._splits:
            return
        number, time_s = event.ball.id, from_words(event.part).get("time_s", 0.0)
        if event.subject in _NEWS and event.player:
            self._call = _NEWS[event.subject].format(name_of(number))
        elif event.subject in ("checkpoint", "finish"):
            self._splits[number].append(time_s)
            if event.player:
                self._call = f"{name_of(number)}, {event.subject}: {self._last_split(number)}"
            if len(self._home()) == len(self._splits):
                self._close_in(_BREATH_S)
            elif event.subject == "finish" and event.player and self._closing_s == math.inf:
                self._close_in(time_s + _PATIENCE_S)

    def _close_in(self, seconds: float) -> None:
        self._closing_s = seconds
        self._enter("race", self._call, seconds)

    def _close(self) -> None:
        remarks = [f"{name_of(n)}: {remark}" for n, remark in sorted(self._remarks.items())]
        self._stop("over", "\n".join(self._standings(are_final=True) + remarks))

    def _ranking(self) -> list[int]:
        return sorted(self._splits, key=lambda n: (-len(self._splits[n]), self._splits[n][-1:]))

    def _home(self) -> list[int]:
        return [number for number in self._ranking() if len(self._splits[number]) == self._lines]

    def _standings(self, *, are_final: bool = False) -> list[str]:
        timed = self._home() if are_final else [n for n in self._ranking() if self._splits[n]]
        lines = [f"{rank}. {name_of(n)}  {self._last_split(n)}" for rank, n in enumerate(timed, 1)]
        out = [number for number in self._splits if are_final and number not in timed]
        return lines + [f"{name_of(number)} did not finish" for number in out]

    def _last_split(self, number: int) -> str:
        """With the time lost to whoever was quickest to that line."""
        own = self._splits[number]
        best_s = min(each[len(own) - 1] for each in self._splits.values() if len(each) >= len(own))
        return clock_text(own[-1]) + f"  +{own[-1] - best_s:.2f}" * (own[-1] > best_s)

    def _send(self, kind: str, part: str = "") -> None:
        self._commands.append(Event(self._now_ns, kind, part=part))
