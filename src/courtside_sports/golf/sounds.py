"""What golf sounds and feels like. The modes are chosen, not fitted to recordings."""

from courtside_core.cues import Cue
from courtside_core.sound import Clip, Mode
from courtside_core.state import Event, MatchState
from courtside_core.vectors import norm
from courtside_sports.ball_sounds import BallSounds, Ring
from courtside_sports.game import Game

_THUD: Ring = 0.008, (Mode(150, 0.015, 1.6),)
_RINGS: dict[str, Ring] = {
    "driver": (0.0005, (Mode(3300, 0.03, 1.3), Mode(4700, 0.02, 1.0), Mode(900, 0.006, 0.5))),
    "iron": (0.0006, (Mode(2400, 0.008, 1.5), Mode(700, 0.008, 0.6))),
    "wedge": (0.0008, (Mode(1900, 0.007, 1.5), Mode(450, 0.012, 0.6))),
    "putter": (0.0006, (Mode(1500, 0.012, 5.0),)),
    "cup": (0.001, (Mode(620, 0.07, 2.0), Mode(1130, 0.05, 1.6))),
}


class Sounds(BallSounds):
    def __init__(self, game: Game) -> None:
        pass

    def clip(self, cue: Cue, listener: int) -> Clip | None:
        """A struck ball was at rest, wherever the last one flew. One that drops has no speed."""
        event = cue.event
        if event.kind != "contact" or not event.ball:
            return None
        if event.subject == "racquet":
            return super().clip(Cue(event, norm(event.ball.velocity)), listener)
        return super().clip(Cue(event, 8.0) if event.subject == "cup" else cue, listener)

    def announcement(self, before: MatchState, now: MatchState) -> str:
        return super().announcement(before, now).partition("\n")[0]

    def _ring(self, contact: Event) -> Ring:
        return _RINGS.get(contact.part) or _RINGS.get(contact.subject, _THUD)
