"""A click for each grasp, and a knock when things meet. The modes are chosen, not fitted."""

from courtside_core.cues import Cue
from courtside_core.sound import Clip, Mode, struck
from courtside_core.sound import Sounds as Silence
from courtside_core.state import MatchState
from courtside_sports.game import Game

_KNOCK = struck((Mode(210, 0.02, 0.3), Mode(640, 0.012, 0.25)), 0.002)
_TONES = {
    what: struck((Mode(pitch_hz, 0.05, 0.2),), 0.0)
    for what, pitch_hz in {"grab": 880, "release": 587, "drop": 294, "posed": 1175}.items()
}


class Sounds(Silence):
    def __init__(self, game: Game) -> None:
        pass

    def clip(self, cue: Cue, listener: int) -> Clip | None:
        event = cue.event
        if event.kind == "contact" and event.ball:
            return Clip(_TONES.get(event.subject, _KNOCK), event.ball.position)
        return Clip(_TONES["posed"]) if event.kind == "posed" else None

    def announcement(self, before: MatchState, now: MatchState) -> str:
        """Nothing is said during the work, where the microphone would take it for a command."""
        return "" if now.phase == "working" else super().announcement(before, now)
