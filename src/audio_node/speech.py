"""The referee's voice, from eSpeak NG."""

import io
import subprocess
import wave

import numpy as np

from courtside_core.errors import CourtsideError
from courtside_core.pose import Floats
from courtside_core.sound import RATE_HZ

_LONGEST_CALL = 200  # characters
_LEVEL = 0.4 / 32768


def speak(text: str, voice: str) -> Floats:
    words = text[:_LONGEST_CALL].replace("[", " ").encode()  # [[ would begin phonemes
    command = ["espeak-ng", "--stdin", "--stdout", "-b", "1", "-v", voice]
    try:
        spoken = subprocess.run(command, input=words, capture_output=True, timeout=10)
    except FileNotFoundError:
        raise CourtsideError("no speech: install espeak-ng") from None
    except subprocess.TimeoutExpired:
        raise CourtsideError("no speech: espeak-ng did not answer") from None
    if not spoken.stdout:
        raise CourtsideError(f"no speech: {spoken.stderr.decode(errors='replace').strip()}")
    with wave.open(io.BytesIO(spoken.stdout)) as wav:
        samples = np.frombuffer(wav.readframes(len(spoken.stdout)), "<i2") * _LEVEL
        stretch = RATE_HZ / wav.getframerate()
    size = 1 << len(samples).bit_length()
    resampled = np.fft.irfft(np.fft.rfft(samples, size), round(size * stretch)) * stretch
    return resampled[: round(len(samples) * stretch)]
