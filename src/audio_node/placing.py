"""Turns a sound at a point into what the left and right ear get."""

import math

import numpy as np

from courtside_core.pose import Floats
from courtside_core.sound import RATE_HZ
from courtside_core.vectors import Vec3, clamp, norm, unit

SOUND_M_S = 343.0
HEAD_RADIUS_M = 0.0875
_NEAREST_M = 0.5  # closer than this, a sound gets no louder
_MARGIN = 128  # samples, for the delay between the ears and the ring of the head's filter


def for_headphones(samples: Floats, from_head: Vec3) -> Floats:
    """A rigid, round head: Woodworth's delay, and Brown and Duda's shadow."""
    length = len(samples) + _MARGIN
    size = 1 << length.bit_length()
    spectrum = np.fft.rfft(samples, size)
    # Frequency in units of the time that sound takes to cross the head's radius.
    s = 2j * np.pi * np.fft.rfftfreq(size, 1 / RATE_HZ) * HEAD_RADIUS_M / SOUND_M_S
    ears = []
    for side in (1, -1):
        angle = math.acos(clamp(side * unit(from_head)[1], -1.0, 1.0))
        detour = 1 - math.cos(angle) if angle < math.pi / 2 else 1 + angle - math.pi / 2
        treble = 1.05 + 0.95 * math.cos(angle * 180 / 150)
        response = np.exp(-s * detour) * (2 + treble * s) / (2 + s)
        ears.append(np.fft.irfft(spectrum * response)[:length])
    return np.column_stack(ears) * _spreading(from_head)


def for_speakers(samples: Floats, from_head: Vec3) -> Floats:
    """Panned at constant power. Speakers stay put, so `from_head` is in the room's axes."""
    pan = math.pi / 4 * (1 - unit(from_head)[1])
    return np.outer(samples, (math.cos(pan), math.sin(pan))) * _spreading(from_head)


def from_nowhere(samples: Floats) -> Floats:
    return np.column_stack([samples, samples])


def _spreading(from_head: Vec3) -> float:
    return 1 / max(norm(from_head), _NEAREST_M)
