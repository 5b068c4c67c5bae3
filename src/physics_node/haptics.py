"""Turns events into pulses. JoyFeedback has no duration, so each is ended by a zero."""

from collections.abc import Iterable

from courtside_core.clock import MS
from courtside_core.cues import Cues
from courtside_core.names import PLAYERS
from courtside_core.sound import Sounds
from courtside_core.state import Event, Snapshot

PULSE_NS = 50 * MS


class Haptics:
    def __init__(self, sounds: Sounds) -> None:
        self._sounds = sounds
        self._cues = Cues()
        self._ends_ns: dict[int, int] = {}

    def changes(self, now_ns: int, events: Iterable[Event], world: Snapshot) -> dict[int, float]:
        """The new intensity for each player whose intensity changes."""
        ended = (p for p, end_ns in self._ends_ns.items() if not 0 < end_ns - now_ns <= PULSE_NS)
        changes = dict.fromkeys(ended, 0.0)
        for player in changes:
            del self._ends_ns[player]
        for cue in self._cues.fresh(events):
            if cue.event.player in PLAYERS and (intensity := self._sounds.pulse(cue)):
                changes[cue.event.player] = intensity
                self._ends_ns[cue.event.player] = now_ns + PULSE_NS
        self._cues.watch(world)
        return changes
