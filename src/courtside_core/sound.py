"""What an activity sounds and feels like. audio_node plays it, and physics sends the pulses."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from courtside_core.cues import Cue
from courtside_core.pose import Floats
from courtside_core.state import MatchState
from courtside_core.vectors import Vec3

RATE_HZ = 48_000
_AUDIBLE_DECAYS = 7  # 60 dB


class Clip(NamedTuple):
    samples: Floats
    """One channel at RATE_HZ, as heard from a metre away. Full scale is 1."""
    position: Vec3 | None = None
    """In the arena. A chime or a beat that comes from nowhere has none."""


class Mode(NamedTuple):
    """One way in which a struck thing rings."""

    frequency_hz: float
    decay_s: float
    """The time in which its amplitude falls to 1/e."""
    amplitude: float


def struck(modes: Iterable[Mode], contact_s: float) -> Floats:
    """Damped sines. A blow that lasts `contact_s` hardly excites what is faster than itself."""
    frequency_hz, decay_s, amplitude = np.array(list(modes)).T
    time_s = np.arange(round(_AUDIBLE_DECAYS * decay_s.max() * RATE_HZ))[:, np.newaxis] / RATE_HZ
    excited = amplitude / np.hypot(1.0, 2 * frequency_hz * contact_s)
    return (np.sin(2 * np.pi * frequency_hz * time_s) * np.exp(-time_s / decay_s)) @ excited


class Sounds:
    """An activity's `sounds` module overrides these. Without one, only the calls are spoken."""

    def clip(self, cue: Cue, listener: int) -> Clip | None:
        """What one player hears at an event's stamp."""
        return None

    def pulse(self, cue: Cue) -> float:
        """How strongly the event's player feels it, from 0 to 1."""
        return 0.0

    def announcement(self, before: MatchState, now: MatchState) -> str:
        """What the referee says aloud. "Player 1" is replaced by that player's name."""
        return now.call if now.call != before.call else ""
