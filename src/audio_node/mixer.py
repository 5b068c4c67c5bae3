"""Adds up sounds that are each due at a stamp."""

import threading
from dataclasses import dataclass

import numpy as np

from courtside_core.clock import MS, SECOND
from courtside_core.pose import Floats
from courtside_core.sound import RATE_HZ

_MOST_VOICES = 64
_LATEST_NS = 500 * MS  # a sound later than this would be taken for another event
_EARLIEST_NS = 10 * SECOND  # and one this early was due before time jumped back


@dataclass
class _Voice:
    due_ns: int
    unplayed: Floats
    has_begun: bool = False


class Mixer:
    """One thread may add while another renders."""

    def __init__(self) -> None:
        self._voices: list[_Voice] = []
        self._lock = threading.Lock()

    def add(self, due_ns: int, stereo: Floats) -> None:
        with self._lock:
            self._voices = [*self._voices[1 - _MOST_VOICES :], _Voice(due_ns, stereo)]

    def render(self, heard_ns: int, frames: int) -> Floats:
        """The block that will be heard from `heard_ns`. A late sound begins at once, whole.

        Once begun, a sound goes by samples alone, so a clock that jitters or pauses cannot tear it.
        """
        block = np.zeros((frames, 2))
        with self._lock:
            self._voices = [
                voice
                for voice in self._voices
                if len(voice.unplayed)
                and (voice.has_begun or -_LATEST_NS < voice.due_ns - heard_ns < _EARLIEST_NS)
            ]
            for voice in self._voices:
                wait = 0 if voice.has_begun else (voice.due_ns - heard_ns) * RATE_HZ // SECOND
                if (first := max(wait, 0)) < frames:
                    played, voice.unplayed = np.split(voice.unplayed, [frames - first])
                    block[first : first + len(played)] += played
                    voice.has_begun = True
        return np.tanh(block)  # bends what would clip
