"""Spoken commands, by PocketSphinx. A command is an English word that is said on its own."""

from collections.abc import Sequence

from pocketsphinx import Decoder, Endpointer

RATE_HZ = 16_000
_LONGEST_BYTES = 2 * RATE_HZ * 2  # two seconds; anything longer is talk
_PHONES = (
    "AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW V W "
    "Y Z ZH"
)


class Recogniser:
    """Each word competes with every other string of sounds, so being nearest is not enough."""

    def __init__(self, words: Sequence[str], other_chance: float = 1e-3) -> None:
        self._words, self._unheard, self._speech = words, b"", b""
        self._pauses = Endpointer(window=0.21, ratio=0.7, sample_rate=RATE_HZ)
        self._decoder = decoder = Decoder(
            lm=None, loglevel="FATAL", samprate=RATE_HZ, bestpath=False
        )
        arcs = [(0, 2, 1.0, word) for word in words]
        for phone in _PHONES.split():
            decoder.add_word(f"_{phone}", phone, False)
            arcs += [
                (start, end, other_chance, f"_{phone}") for start, end in ((0, 1), (1, 1), (1, 2))
            ]
        decoder.add_fsg("commands", decoder.create_fsg("commands", 0, 2, arcs))
        decoder.activate_search("commands")

    def hear(self, samples: bytes) -> list[str]:
        """From 16-bit sound in blocks of any size: the commands that have just ended."""
        said, size = [], self._pauses.frame_bytes
        self._unheard += samples
        while len(self._unheard) >= size:
            frame, self._unheard = self._unheard[:size], self._unheard[size:]
            self._speech = (self._speech + (self._pauses.process(frame) or b""))[:_LONGEST_BYTES]
            if self._speech and not self._pauses.in_speech:
                speech, self._speech = self._speech, b""
                said += self._command_in(speech) if len(speech) < _LONGEST_BYTES else []
        return said

    def _command_in(self, speech: bytes) -> list[str]:
        self._decoder.start_utt()
        self._decoder.process_raw(speech, full_utt=True)
        self._decoder.end_utt()
        heard = self._decoder.hyp()
        return [heard.hypstr] if heard and heard.hypstr in self._words else []
