"""Spoken commands, by PocketSphinx. A command is an English word that is said on its own."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path

from pocketsphinx import Decoder, Endpointer

RATE_HZ = 16_000
_LEAD_FRAMES, _LONGEST_FRAMES = 14, 70  # of 30 ms; anything longer is talk
_RIVALS, _RIVAL_CHANCE = 1500, 1e-5


class Recogniser:
    """Commands compete with the commonest English words, or any sound would be one of them."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words, self._unheard = words, b""
        self._pauses = Endpointer(window=0.21, ratio=0.7, sample_rate=RATE_HZ)
        self._frames: deque[bytes] = deque(maxlen=_LEAD_FRAMES + _LONGEST_FRAMES)
        self._spoken_frames = 0
        self._decoder = decoder = Decoder(loglevel="FATAL", samprate=RATE_HZ, bestpath=False)
        language, lines = decoder.get_lm(), Path(decoder.config["dict"]).read_text().splitlines()
        known = sorted((line.split()[0] for line in lines), key=lambda w: -language.prob([w]))
        rivals = (word for word in known[:_RIVALS] if not word.startswith(tuple(words)))
        chances = dict.fromkeys(rivals, _RIVAL_CHANCE) | dict.fromkeys(words, 1.0)
        for word in words:
            for number, sounds in enumerate(_accents(decoder.lookup_word(word)), 20):
                decoder.add_word(f"{word}({number})", sounds, False)
        arcs = [(0, 1, chance, word) for word, chance in chances.items()]
        decoder.add_fsg("one word", decoder.create_fsg("one word", 0, 1, arcs))
        decoder.activate_search("one word")

    def hear(self, samples: bytes) -> list[str]:
        """From 16-bit sound in blocks of any size: the commands that have just ended."""
        said, size = [], self._pauses.frame_bytes
        self._unheard += samples
        while len(self._unheard) >= size:
            frame, self._unheard = self._unheard[:size], self._unheard[size:]
            self._frames.append(frame)
            self._pauses.process(frame)
            spoken = self._spoken_frames
            self._spoken_frames = spoken + 1 if self._pauses.in_speech else 0
            if not self._pauses.in_speech and 0 < spoken < _LONGEST_FRAMES:
                said += self._command_in(b"".join(list(self._frames)[-spoken - _LEAD_FRAMES :]))
        return said

    def _command_in(self, speech: bytes) -> list[str]:
        self._decoder.start_utt()
        self._decoder.process_raw(speech, full_utt=True)
        self._decoder.end_utt()
        heard = self._decoder.hyp()
        return [heard.hypstr] if heard and heard.hypstr in self._words else []


def _accents(american: str) -> list[str]:
    """With a British short a, and with a last consonant that is sounded out."""
    ways = [american, american.replace("AE", "AA")]
    ways += [f"{way} AH" for way in ways if way.endswith((" B", " D", " G"))]
    return sorted(set(ways) - {american})
