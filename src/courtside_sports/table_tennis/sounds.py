"""What table tennis sounds and feels like. The modes are chosen, not fitted to recordings."""

from courtside_core.cues import Cue
from courtside_core.names import PLAYERS
from courtside_core.sound import Clip, Mode, struck
from courtside_core.state import Event, MatchState
from courtside_sports.ball_sounds import BallSounds, Ring
from courtside_sports.game import Game

_SHELL = (Mode(5900, 0.005, 1.5), Mode(7300, 0.004, 1.2), Mode(8900, 0.003, 0.8))
# For each surface: how long a gentle touch lasts, and what rings.
_SURFACES = {
    "table": (0.0006, (Mode(420, 0.016, 0.2), Mode(1250, 0.011, 0.6), Mode(2300, 0.007, 0.8))),
    "racquet": (0.0012, (Mode(280, 0.012, 0.2), Mode(1050, 0.009, 1.3), Mode(1900, 0.005, 0.7))),
    "rim": (0.0005, (Mode(1600, 0.006, 0.7), Mode(3100, 0.004, 0.9))),
    "net": (0.02, (Mode(140, 0.03, 1.2), Mode(330, 0.018, 1.6), Mode(760, 0.01, 1.6))),
    "post": (0.0005, (Mode(2150, 0.04, 0.5), Mode(4700, 0.025, 0.6))),
    "floor": (0.0007, (Mode(190, 0.02, 0.15), Mode(820, 0.008, 0.4), Mode(3000, 0.005, 0.6))),
}
_MACHINE = (Mode(110, 0.03, 0.15), Mode(260, 0.02, 0.2))


class Sounds(BallSounds):
    def __init__(self, game: Game) -> None:
        self._game = game

    def clip(self, cue: Cue, listener: int) -> Clip | None:
        event = cue.event
        is_fed = (event.kind, event.subject) == ("launch", "machine")
        if is_fed and event.ball and event.ball.owner in (0, listener):
            return Clip(struck(_MACHINE, 0.002), event.ball.position)
        return super().clip(cue, listener)

    def _ring(self, contact: Event) -> Ring:
        contact_s, modes = _SURFACES.get(contact.part) or _SURFACES[contact.subject.split("_")[0]]
        return contact_s, (*modes, *_SHELL)

    def announcement(self, before: MatchState, now: MatchState) -> str:
        """As an umpire calls it: the next server's score first, and the server if that changes."""
        if now.phase == "point" and now.turn in PLAYERS and now.score != before.score:
            server, receiver = now.score if now.turn == PLAYERS[0] else now.score[::-1]
            score = f"{server} all" if server == receiver else f"{server}, {receiver}"
            return score if now.turn == before.turn else f"{score}. Player {now.turn} to serve"
        if (before.phase, now.phase) == ("point", "serve") and before.turn:
            return ""
        return super().announcement(before, now)
