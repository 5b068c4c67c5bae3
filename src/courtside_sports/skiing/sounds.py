"""What skiing sounds and feels like. All of it is chosen, not fitted to recordings."""

import numpy as np

from courtside_core.clock import SECOND
from courtside_core.cues import Cue
from courtside_core.pose import Floats
from courtside_core.sound import RATE_HZ, Clip, Mode, struck
from courtside_sports.outdoors.sounds import RaceSounds, chime
from courtside_sports.outdoors.words import from_words
from courtside_sports.skiing.world import SLIDE_PERIOD_NS

_PULSES = {"tree": 1.0, "missed gate": 0.4}


class Sounds(RaceSounds):
    def _own_clip(self, cue: Cue) -> Clip | None:
        event = cue.event
        if event.kind == "slide":
            said = from_words(event.part)
            speed_m_s, scraping_m_s = (abs(said.get(n, 0.0)) for n in ("speed_m_s", "scraping_m_s"))
            return Clip(_sliding(speed_m_s, scraping_m_s, event.stamp_ns))
        if event.kind == "beat":
            drum = Mode(70, 0.05, 0.3) if event.part in ("0", "2") else Mode(900, 0.012, 0.1)
            return Clip(struck([drum], 0.0005) * (1.4 if event.part == "0" else 1.0))
        if event.kind == "danger":
            return Clip(chime(1760, 1760, apart_s=0.09))
        if event.subject == "tree":
            return Clip(struck([Mode(85, 0.09, 0.9), Mode(210, 0.04, 0.6)], 0.004))
        notes_hz = {"gate": (1320,), "missed gate": (220, 165)}.get(event.subject)
        return Clip(chime(*notes_hz)) if notes_hz else None

    def pulse(self, cue: Cue) -> float:
        return _PULSES.get(cue.event.subject, 0.0)


def _sliding(speed_m_s: float, scraping_m_s: float, seed: int) -> Floats:
    """A grain of noise that overlaps the next by half. Speed makes it loud, and edging bright."""
    count = 2 * SLIDE_PERIOD_NS * RATE_HZ // SECOND
    pitch = np.fft.rfftfreq(count, 1 / RATE_HZ) / (
        350 + 25 * speed_m_s + 450 * min(scraping_m_s, 6)
    )
    noise = np.fft.rfft(np.random.default_rng(seed).standard_normal(count))
    hiss = np.fft.irfft(noise * pitch / (1 + pitch**2) ** 1.5)
    level = min(0.002 * speed_m_s + 0.012 * scraping_m_s, 0.12)
    return level * hiss / hiss.std() * np.sin(np.linspace(0, np.pi, count))
