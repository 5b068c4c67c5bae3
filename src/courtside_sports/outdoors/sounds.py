"""What any race sounds like. A player hears only their own run, and the referee."""

import numpy as np

from courtside_core.cues import Cue
from courtside_core.pose import Floats
from courtside_core.sound import RATE_HZ, Clip, Mode, Sounds, struck
from courtside_core.state import MatchState
from courtside_sports.game import Game

_NOTES_HZ = {"checkpoint": (880, 1320), "finish": (660, 880, 1100, 1320)}


class RaceSounds(Sounds):
    def __init__(self, game: Game) -> None:
        self._game = game

    def clip(self, cue: Cue, listener: int) -> Clip | None:
        event = cue.event
        if event.kind == "launch" and event.ball and event.ball.id == listener:
            return Clip(chime(1100))
        if event.player != listener:
            return None
        if event.kind == "contact" and event.subject in _NOTES_HZ:
            return Clip(chime(*_NOTES_HZ[event.subject]))
        return self._own_clip(cue)

    def announcement(self, before: MatchState, now: MatchState) -> str:
        """Of the results, only the winner. Times are for reading."""
        call = super().announcement(before, now).partition("\n")[0]
        if call.startswith("1. "):
            return f"{call[3:].partition('  ')[0]} wins"
        return call.partition(":")[0]

    def _own_clip(self, cue: Cue) -> Clip | None:
        return None


def chime(*notes_hz: float, apart_s: float = 0.12) -> Floats:
    gap = round(apart_s * RATE_HZ)
    notes = [struck([Mode(hz, 0.1, 0.25), Mode(2.76 * hz, 0.04, 0.08)], 0.0001) for hz in notes_hz]
    return np.sum(
        [np.pad(s, (n * gap, (len(notes) - 1 - n) * gap)) for n, s in enumerate(notes)], 0
    )
