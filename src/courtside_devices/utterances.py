"""Cuts a microphone's sound at its pauses, whatever its gain and the room's steady noise."""

from collections import deque

import numpy as np

from courtside_core.pose import Floats

RATE_HZ = 16_000
_FRAME = 320  # samples; the next five count these 20 ms
_MEMORY, _LEAD, _PAUSE, _SHORTEST, _LONGEST = 150, 10, 12, 6, 75
_OVER_ROOM_DB, _UNDER_PEAK_DB = 6.0, 35.0


class Utterances:
    def __init__(self) -> None:
        self._uncut = b""
        self._frames: deque[Floats] = deque(maxlen=_MEMORY)
        self._levels_db: deque[float] = deque(maxlen=_MEMORY)
        self._since_start = self._since_loud = 0

    def ending_in(self, samples: bytes) -> list[Floats]:
        """From 16-bit blocks of any size: each sound of a word's length, with quiet around it."""
        sound = self._uncut + samples
        whole = len(sound) - len(sound) % (2 * _FRAME)
        self._uncut = sound[whole:]
        ended = []
        for frame in np.frombuffer(sound[:whole], "<i2").reshape(-1, _FRAME) / 32768:
            self._frames.append(frame)
            self._since_loud = 0 if self._is_loud(frame) else self._since_loud + 1
            if self._since_start or not self._since_loud:
                self._since_start += 1
            if self._since_loud == _PAUSE:
                if _SHORTEST <= self._since_start - _PAUSE <= _LONGEST:
                    ended.append(np.concatenate(list(self._frames)[-self._since_start - _LEAD :]))
                self._since_start = 0
        return ended

    def _is_loud(self, frame: Floats) -> bool:
        level_db = 10 * np.log10(np.mean(np.diff(frame) ** 2) + 1e-10)  # deaf to hum and rumble
        self._levels_db.append(level_db)
        room_db, peak_db = np.percentile(self._levels_db, (10, 100))
        return bool(level_db > max(room_db + _OVER_ROOM_DB, peak_db - _UNDER_PEAK_DB))
