"""Where a mix goes: a sound device, or a WAV file."""

import wave
from collections.abc import Callable
from pathlib import Path
from typing import Any

from audio_node.mixer import Mixer
from courtside_core.clock import MS, SECOND, to_ns
from courtside_core.errors import CourtsideError
from courtside_core.paths import unused
from courtside_core.rig.sound import Sound
from courtside_core.sound import RATE_HZ

_DEVICE_BUFFER_S = 0.02  # less would run dry while another thread holds the interpreter
_WAV_LAG_NS = 400 * MS  # the file trails the game, so that even a late sound lands on its stamp
_LONGEST_WAV_BLOCK_NS = 5 * SECOND
_LONGEST_WAV_FRAMES = 6 * 3600 * RATE_HZ  # the format holds 4 GB


class Device:
    def __init__(self, sound: Sound, now_ns: Callable[[], int]) -> None:
        self.mixer = Mixer()
        self.gaps = 0
        self._now_ns = now_ns
        try:
            import sounddevice  # which loads PortAudio, and looks for devices
        except OSError:
            raise CourtsideError("no sound: PortAudio is missing; install libportaudio2") from None
        try:
            self._stream = sounddevice.OutputStream(
                RATE_HZ, 0, sound.device, 2, "float32", _DEVICE_BUFFER_S, callback=self._fill
            )
            self.delay_ns = to_ns(self._stream.latency + sound.delay_ms / 1000)
            self._stream.start()
        except (sounddevice.PortAudioError, ValueError) as error:
            outputs = [d["name"] for d in sounddevice.query_devices() if d["max_output_channels"]]
            reason = f"{error}. The outputs are: {'; '.join(outputs)}"
            raise CourtsideError(f"no sound: {reason if outputs else 'no device'}") from None

    @property
    def is_playing(self) -> bool:
        return self._stream.active

    def close(self) -> None:
        self._stream.close()

    def _fill(self, block: Any, frames: int, _: Any, status: Any) -> None:
        self.gaps += status.output_underflow
        block[:] = self.mixer.render(self._now_ns() + self.delay_ns, frames)


class WavFile:
    """Its header is brought up to date with each block, so a killed node leaves a whole file."""

    def __init__(self, stem: Path, start_ns: int) -> None:
        self.mixer = Mixer()
        self.path = unused(stem, ".wav")
        self.start_ns = start_ns
        """The stamp of the first sample."""
        self._written = 0
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._file = self.path.open("xb", buffering=0)
        self._wav = wave.Wave_write(self._file)
        self._wav.setparams((2, 2, RATE_HZ, 0, "NONE", ""))

    def keep_up(self, now_ns: int) -> None:
        until_ns = now_ns - _WAV_LAG_NS
        next_ns = self.start_ns + self._written * SECOND // RATE_HZ
        if abs(until_ns - next_ns) > _LONGEST_WAV_BLOCK_NS or now_ns < next_ns - _WAV_LAG_NS:
            self.start_ns += until_ns - next_ns  # time jumped, and the file goes straight on
        elif (frames := (until_ns - next_ns) * RATE_HZ // SECOND) > 0:
            if self._written + frames > _LONGEST_WAV_FRAMES:
                raise CourtsideError("a WAV holds six hours")
            block = self.mixer.render(next_ns, frames)
            self._wav.writeframes((block * 32767).round().astype("<i2").tobytes())
            self._written += frames

    def close(self, now_ns: int) -> None:
        with self._file, self._wav:
            self.keep_up(now_ns + _WAV_LAG_NS)
