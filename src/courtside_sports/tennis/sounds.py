"""What tennis sounds and feels like. The modes are chosen, not fitted to recordings."""

from courtside_core.sound import Mode
from courtside_core.state import Event, MatchState
from courtside_sports.ball_sounds import BallSounds, Ring
from courtside_sports.game import Game

_BALL = Mode(260, 0.012, 1.6), Mode(1150, 0.005, 2.0)
_RINGS: dict[str, Ring] = {
    "strings": (0.003, (Mode(560, 0.03, 2.2), Mode(1240, 0.015, 1.2), Mode(140, 0.03, 0.4))),
    "frame": (0.002, (Mode(150, 0.04, 0.8), Mode(1700, 0.008, 1.6))),
    "hard": (0.003, (Mode(480, 0.01, 2.0), Mode(1900, 0.004, 1.5))),
    "clay": (0.005, (Mode(330, 0.008, 1.8), Mode(2800, 0.012, 1.5))),
    "grass": (0.008, (Mode(170, 0.012, 1.6),)),
    "net": (0.02, (Mode(110, 0.05, 1.6), Mode(300, 0.03, 1.8))),
    "post": (0.002, (Mode(870, 0.12, 1.2), Mode(2350, 0.06, 1.2))),
    "fence": (0.015, (Mode(90, 0.06, 1.8), Mode(240, 0.03, 1.2))),
}


class Sounds(BallSounds):
    def __init__(self, game: Game) -> None:
        self._rings = _RINGS | {"court": _RINGS[game.settings.surface]}

    def announcement(self, before: MatchState, now: MatchState) -> str:
        """The server is named only at the start of a game."""
        if now.call.endswith("to serve") and any(now.score):
            return ""
        return super().announcement(before, now)

    def _ring(self, contact: Event) -> Ring:
        contact_s, modes = self._rings.get(contact.part) or self._rings[contact.subject]
        return contact_s, (*modes, *_BALL)
