"""Spoken commands, from eSpeak NG. The first run downloads the speech model."""

import numpy as np
import pytest
from huggingface_hub.errors import HfHubHTTPError

from bench.reference.speech import COMMANDS, NOISY, QUIET, clatter, recorded, spoken
from courtside_core.errors import CourtsideError
from courtside_devices.utterances import RATE_HZ, Utterances
from courtside_devices.voice import FOLDER_VARIABLE, Recogniser, model_files


@pytest.fixture(scope="module")
def model():
    try:
        model_files()
    except (OSError, HfHubHTTPError) as error:
        pytest.skip(f"the speech model cannot be downloaded: {error}")


@pytest.mark.parametrize(("voice", "noise"), [("en-us", QUIET), ("en-us+f1", NOISY)])
def test_commands_are_heard_and_other_words_are_not(model, voice, noise):
    recogniser, random = Recogniser(COMMANDS), np.random.default_rng(0)
    talk = "hello", "grab", "repeat", "green", "release", "please", "grab a coffee", "reset"
    said = []
    for words in talk:
        sound = spoken(words, voice, random, noise)
        blocks = (sound[at : at + 1233] for at in range(0, len(sound), 1233))
        said += [(words, word) for block in blocks for word in recogniser.hear(block)]
    assert said == [("grab", "grab"), ("release", "release")]


def test_clatter_and_silence_are_not_commands(model):
    random = np.random.default_rng(0)
    sound = b"".join(clatter(random) for _ in range(8)) + bytes(2 * RATE_HZ)
    assert Recogniser(COMMANDS).hear(sound) == []


@pytest.mark.parametrize(("length_s", "cuts"), [(0.04, 0), (0.5, 1), (2.0, 0)])
def test_only_a_sound_of_a_words_length_is_cut_out(length_s, cuts):
    tone = 0.3 * np.sin(0.5 * np.arange(length_s * RATE_HZ))
    sound = recorded(np.pad(tone, RATE_HZ), np.random.default_rng(0), NOISY)
    lengths_s = [len(cut) / RATE_HZ for cut in Utterances().ending_in(sound)]
    assert lengths_s == pytest.approx([0.2 + length_s + 0.24] * cuts)


def test_a_folder_without_the_model_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(CourtsideError, match=f"speech model from {tmp_path}.*encoder_model"):
        Recogniser(COMMANDS)


def test_a_word_that_the_model_lacks_is_named(model):
    with pytest.raises(CourtsideError, match="'unclasp' is too rare"):
        Recogniser(["unclasp"])
