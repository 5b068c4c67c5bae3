"""Spoken commands, by the Moonshine speech model. A command is an English word said on its own."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download, try_to_load_from_cache

from courtside_core.errors import CourtsideError
from courtside_core.pose import Floats
from courtside_devices.utterances import RATE_HZ, Utterances

MODEL, FOLDER_VARIABLE = "onnx-community/moonshine-base-ONNX", "COURTSIDE_VOICE_MODEL"
_FILES = "onnx/encoder_model.onnx", "onnx/decoder_model_merged.onnx", "tokenizer.json"
_START, _END = 1, 2  # tokens
_LEAST_CHANCE = 0.15
_LEAST_CHANCES = {"grab": 0.02}  # the model is never sure of one syllable between two soft stops


class Recogniser:
    """Asks how likely each command is, since a transcript would favour commoner words."""

    def __init__(self, words: Sequence[str]) -> None:
        self._utterances = Utterances()
        self._encoder, self._decoder, tokens = _load()
        self._spellings = {word: _spellings_of(word, tokens) for word in words}
        self._endings = [_END, *(tokens[mark] for mark in ".,!?")]
        self._no_past = {"use_cache_branch": np.array([False])} | {
            past.name: np.zeros((0, past.shape[1], 1, past.shape[3]), np.float32)
            for past in self._decoder.get_inputs()
            if past.name.startswith("past")
        }

    def hear(self, samples: bytes) -> list[str]:
        """From 16-bit sound in blocks of any size: the commands that have just ended."""
        sounds = self._utterances.ending_in(samples)
        return [word for sound in sounds if (word := self._command_in(sound))]

    def _command_in(self, sound: Floats) -> str | None:
        padded = np.pad(sound, RATE_HZ // 4).astype(np.float32)  # it learnt from longer clips
        (encoded,) = self._encoder.run(None, {"input_values": padded[None]})
        first = self._chances_after([_START], encoded)
        first /= np.delete(first, _END).sum()  # given that anything was said
        word = max(self._spellings, key=lambda word: first[self._spellings[word]].sum())
        spellings = self._spellings[word]
        second = self._chances_after([_START, spellings[0]], encoded)
        alone = second[self._endings + spellings].sum()  # the model often writes a lone word twice
        chance = first[spellings].sum() * alone
        return word if chance > _LEAST_CHANCES.get(word, _LEAST_CHANCE) else None

    def _chances_after(self, tokens: list[int], encoded: Floats) -> Floats:
        given = {"input_ids": np.array([tokens]), "encoder_hidden_states": encoded}
        logits = self._decoder.run(["logits"], given | self._no_past)[0][0, -1].astype(float)
        return np.exp(logits - np.logaddexp.reduce(logits))


def _spellings_of(word: str, tokens: dict[str, int]) -> list[int]:
    known = [tokens[way] for way in (f"▁{word.title()}", f"▁{word}") if way in tokens]
    if not known:
        raise CourtsideError(f"'{word}' is too rare a word to be a spoken command")
    return known


def _load() -> tuple[Any, Any, dict[str, int]]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or it reports to its maker, from its import on
    import onnxruntime

    source = os.environ.get(FOLDER_VARIABLE) or "Hugging Face"
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    try:
        *networks, tokenizer = model_files()
        encoder, decoder = (onnxruntime.InferenceSession(path, options) for path in networks)
        return encoder, decoder, json.loads(tokenizer.read_bytes())["model"]["vocab"]
    except Exception as error:  # neither library's errors have a narrower base
        raise CourtsideError(
            f"cannot load the speech model from {source}. {FOLDER_VARIABLE} may "
            f"name a folder with {', '.join(_FILES)} of {MODEL}. The cause: {error}"
        ) from None


def model_files() -> list[Path]:
    if folder := os.environ.get(FOLDER_VARIABLE):
        return [Path(folder, name) for name in _FILES]
    kept = {name: try_to_load_from_cache(MODEL, name) for name in _FILES}
    return [
        Path(at if isinstance(at, str) else hf_hub_download(MODEL, n)) for n, at in kept.items()
    ]
