"""A scramble: each plays from the same spot, and the team goes on from the ball that it likes."""

import math
from typing import NamedTuple

from courtside_core.activity import Rules
from courtside_core.clock import SECOND
from courtside_core.names import PLAYERS
from courtside_core.state import CHOICE_BUTTONS, Event, MatchState
from courtside_sports.game import Game
from courtside_sports.golf.course import in_metres
from courtside_sports.lobby import Lobby
from courtside_sports.outdoors.weather import Spot
from courtside_sports.outdoors.words import from_words, to_words
from courtside_sports.session import Session

HERE, HOLED, LOST = map(str, CHOICE_BUTTONS[:3])  # what an outdoor player's buttons say
MOST_OVER_PAR = 5
_GONE_NS = 30 * SECOND
_RESULT_S, _HOLED_S, _BOTS_CHOOSE_S, _PEOPLE_CHOOSE_S = 1.5, 4.0, 2.0, 20.0
_AS_IF_FURTHER = {"green": 0.6, "fairway": 1.0, "rough": 1.25, "sand": 1.6}
_NAMES = {-3: "An albatross", -2: "An eagle", -1: "A birdie", 0: "Par", 1: "A bogey"}
_TUTORIAL = (
    (
        "Aiming",
        "Rest the club at the ball, and turn its face.\n"
        "With a mouse, point left or right to aim,\n"
        "and higher or lower to hit harder or softer.",
    ),
    (
        "Swinging",
        "Swings are practice until you are ready.\n"
        "Press, or hold the club still, and the next one counts.\n"
        "Buttons 1 to 4 change the club.",
    ),
    (
        "The scramble",
        "You both play from the same spot.\n"
        "Then choose the better ball, and play on from there.\n"
        "The hole is over when either ball drops.",
    ),
)


class Result(NamedTuple):
    lie: str
    spot: Spot


class Scramble(Session):
    """Its own phases are `address`, `flight`, `result`, `choice` and `holed`.

    Both scores are the team's strokes, and `sets` holds each finished hole's strokes and par.
    """

    def __init__(self, game: Game) -> None:
        super().__init__()
        self._holes = game.settings.links.holes[: game.settings.holes]
        self._outdoors, players = game.settings.live_players, game.rig.players.items()
        self._expected = {n for n, p in players if p.seat != "external"} | {*self._outdoors}
        are_all_bots = all(player.seat == "bot" for _, player in players)
        self._choosing_s = _BOTS_CHOOSE_S if are_all_bots else _PEOPLE_CHOOSE_S
        self._walkers: dict[int, Spot] = {}
        self._lost_ns: dict[int, int] = {}
        self._forget_score()

    @property
    def state(self) -> MatchState:
        strokes = sum(self._card) + self._strokes
        sets = tuple(
            n for each, hole in zip(self._card, self._holes, strict=False) for n in (each, hole.par)
        )
        turn = self._turn * (self._phase in ("address", "flight"))
        return MatchState(
            self._phase,
            (strokes, strokes),
            turn=turn,
            streak=self._swings,
            call=self._call,
            sets=sets,
        )

    def _forget_score(self) -> None:
        self._card: list[int] = []
        self._remarks: dict[int, str] = {}
        self._swings = self._turn = 0
        self._tee_up()

    def _take_up(self, past: MatchState) -> None:
        """The hole that was in play is begun again."""
        self._card = list(past.sets[::2][: len(self._holes)])
        self._tee_up()
        self._stop("waiting", "Waiting for the players")

    def _tee_up(self) -> None:
        self._number = min(len(self._card), len(self._holes) - 1)
        self._hole, self._strokes = self._holes[self._number], 0
        self._spot: Spot = self._hole.tee[:2]
        self._results: dict[int, Result] = {}

    def _present(self) -> list[int]:
        """A tracker's brief loss costs nobody their turn."""
        seen = {n for n in PLAYERS if any(f.startswith(f"player{n}/") for f in self._tracked)}
        return sorted(seen | {n for n, at in self._lost_ns.items() if self._now_ns < at + _GONE_NS})

    def _begin(self) -> None:
        if self._present() and (self._swings or self._expected <= {*self._present()}):
            self._go_on()

    def _may_serve(self) -> bool:
        """Whoever is here may start, the operator may pass a turn, and anyone takes the better."""
        return self._phase in ("address", "choice") or (
            self._phase == "waiting" and bool(self._present())
        )

    def _serve(self, player: int) -> None:
        if self._phase == "waiting":
            self._go_on()
        elif self._phase == "choice":
            self._fall_due()
        elif not player:
            self._send("wait")
            self._finish(Result("passed", self._spot))
        elif player == self._turn and player in self._outdoors:
            self._report(HERE)

    def _stop(self, phase: str, call: str) -> None:
        self._send("wait")
        super()._stop(phase, call)

    def _watch(self, event: Event) -> None:
        is_their_turn = self._phase == "address" and event.player == self._turn
        is_at_rest = (self._phase, event.kind, event.part) == ("flight", "contact", "rest")
        if event.kind == "technique":
            mean, later = from_words(event.subject).get("mean", 0), event.part.partition("\n")[2]
            self._remarks[event.player] = f"technique {mean:.0f}. {later:.200}".strip(". ")
        elif event.kind == "swing" and event.ball and is_their_turn:
            self._swings += 1
            self._command("launch", event.ball, event.player)
            self._enter("flight", "")
        elif is_at_rest and event.ball and event.ball.id == self._turn:
            self._balls.clear()
            self._finish(Result(event.subject, event.ball.position[:2]))

    def _notice(self, event: Event) -> None:
        if event.kind == "press" and event.subject in (HERE, HOLED, LOST):
            chosen = PLAYERS[event.subject == HOLED]
            if self._phase == "choice" and event.subject != LOST:
                self._play_on(chosen)
            elif self._phase == "address" and event.player == self._turn in self._outdoors:
                self._report(event.subject)
        elif event.kind == "walk" and {"x", "y"} <= (at := from_words(event.subject)).keys():
            self._walkers[event.player] = at["x"], at["y"]
        elif event.kind == "lost" and event.subject in self._tracked and event.player in PLAYERS:
            self._lost_ns[event.player] = event.stamp_ns
        super()._notice(event)

    def _report(self, button: str) -> None:
        spot = self._walkers.get(self._turn)
        if button == HERE and spot is None:
            return
        self._swings += 1
        if button == HERE and spot and (lie := self._hole.lie(spot)):
            self._send("lies", x=spot[0], y=spot[1])
            self._finish(Result(lie, spot))
        else:
            self._send("wait")
            self._finish(Result("cup" if button == HOLED else "lost", self._spot))

    def _finish(self, result: Result) -> None:
        self._results[self._turn] = result
        if result.lie == "cup":
            self._close_the_hole(self._strokes + 1)
        else:
            self._enter("result", self._described(self._turn), _RESULT_S)

    def _fall_due(self) -> None:
        if self._phase == "choice":
            self._play_on(self._playable()[0])
        else:
            self._go_on()

    def _go_on(self) -> None:
        waiting = [player for player in self._present() if player not in self._results]
        if len(self._card) == len(self._holes):
            self._stop("over", "\n".join(self._scorecard()))
        elif waiting:
            self._turn, (x, y) = waiting[0], self._spot
            self._send("address", hole=self._number, strokes=self._strokes, x=x, y=y)
            away = in_metres(math.dist(self._spot, self._hole.pin))
            self._enter("address", f"Player {self._turn} to play, {away} from the pin")
        elif len(playable := self._playable()) > 1:
            self._enter("choice", "\n".join(["Choose a ball", *self._choices()]), self._choosing_s)
        elif self._results:
            self._play_on(playable[0] if playable else 0)
        else:
            self._enter("waiting", "Waiting for the players")

    def _play_on(self, player: int) -> None:
        """With no ball to play, the team plays again from the same spot, for a penalty stroke."""
        self._strokes += 1 if player else 2
        self._spot, self._results = self._results[player].spot if player else self._spot, {}
        if self._strokes >= self._hole.par + MOST_OVER_PAR:
            self._close_the_hole(self._hole.par + MOST_OVER_PAR)
        else:
            self._go_on()

    def _close_the_hole(self, strokes: int) -> None:
        over = strokes - self._hole.par
        name = "A hole in one" if strokes == 1 else _NAMES.get(over, f"{over:+d}")
        self._card.append(strokes)
        self._enter("holed", f"Hole {self._number + 1} in {strokes}. {name}", _HOLED_S)
        self._tee_up()

    def _playable(self) -> list[int]:
        """The better first."""
        costs = {
            player: _AS_IF_FURTHER[lie] * math.dist(spot, self._hole.pin)
            for player, (lie, spot) in self._results.items()
            if lie in _AS_IF_FURTHER
        }
        return sorted(costs, key=costs.__getitem__)

    def _described(self, player: int) -> str:
        lie, spot = self._results[player]
        to_go = f", {in_metres(math.dist(spot, self._hole.pin))} to go" * (lie in _AS_IF_FURTHER)
        return f"Player {player}: {lie}{to_go}"

    def _choices(self) -> list[str]:
        better = self._playable()[0]
        return [self._described(n) + "  (better)" * (n == better) for n in sorted(self._results)]

    def _scorecard(self) -> list[str]:
        over = sum(self._card) - sum(hole.par for hole in self._holes)
        against = f"{abs(over)} {'over' if over > 0 else 'under'} par" if over else "level par"
        remarks = [f"Player {n}: {remark}" for n, remark in sorted(self._remarks.items())]
        return [f"{sum(self._card)} strokes, {against}", *remarks]

    def _send(self, kind: str, **values: float) -> None:
        self._commands.append(Event(self._now_ns, kind, self._turn, to_words(values)))


def make_rules(game: Game) -> Rules:
    modes = {"scramble": lambda: Scramble(game)}
    return Lobby("Golf", modes, ("scramble",), _TUTORIAL, game.settings.mode)
