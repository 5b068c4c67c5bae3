"""Synthesised speech and noise, in one set to tune on and one to measure with."""

import itertools
import subprocess
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter, resample_poly

from audio_node.speech import speak

COMMANDS = "grab", "release"
QUIET, NOISY = 0.002, 0.02  # of full scale; speech peaks at 0.7


class Script(NamedTuple):
    espeak: str
    piper: str
    flite: str
    words: str
    talk: str
    alike: str  # one sound away from a command, or the command with an ending


TUNING = Script(
    espeak="en en-us en-us+m2 en-us+m4 en-us+m7 en-us+f1 en-us+f4 en+m3 en+f2",
    piper="en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    flite="",
    words="""no okay left right up down wait ready start again great good closer careful turn move
    take hold drop open thanks sorry robot camera linkage cube spring repeat reset hello table green
    please really grand bad rub wrap ground police relax receive least believe lab red rest""",
    talk="""pass me the cube, can you see it, that is great, at least, a bit more, grab a coffee,
    the new release, do not release it""",
    alike="crab graph grub gram grabbed relief released",
)
HELD_OUT = Script(
    espeak="en-us+m1 en-us+m3 en-us+m6 en-us+f2 en-us+f3 en+m2 en+f4 en-gb-x-rp en-gb-scotland",
    piper="en/en_US/john/medium/en_US-john-medium en/en_GB/cori/high/en_GB-cori-high",
    flite="awb kal16 rms slt",
    words="""yes yeah stop go back forward higher lower slowly faster nearly there here what why how
    when who maybe sure fine nice wow oops ouch well now next first last done finished pause resume
    record replay return remove replace reverse rotate reach repair result review reduce refresh
    relay reload delete increase decrease complete unless realise elbow wrist hand finger shoulder
    arm head knees handle lever crank rocker joint hinge cylinder block box bench marker screen
    laptop cable battery sensor tracker picture window door chair floor ceiling light coffee tea
    water lunch break morning tomorrow Friday minute second one two three four five six seven eight
    nine ten twelve twenty zero blue yellow black grey brown orange purple push pull lift grip grasp
    catch throw touch press slide twist swing shake carry place put give bring keep leave look watch
    listen help try check test run walk stand sit gravity group grid grade grass glad gap track trap
    bag map tab add that have rapid rabbit problem program heavy easy broken stuck loose tight wrong
    better enough almost exactly perfect cheese peace piece these freeze breeze niece Alice Louise
    Chris Greg Brad Robert Maria Elise""",
    talk="""good morning, how are you, over here, not that one, let me try, hold on, one more time,
    a little to the left, is it recording, I have got it, put it down, thank you, well done,
    oh really, yes please, all of these, call the police, not too bad, in the lab, grab a chair,
    I will grab lunch, press release, when is the release, we should release the data next week,
    the linkage turns quite smoothly when you pull the handle towards you""",
    alike="drab gab grad grabs grabber relies relieve relace releases lease",
)


def spoken(text, voice, random, noise=QUIET, engine="eSpeak"):
    """16-bit sound at 16 kHz, between two pauses, over a room's noise."""
    speech = {"eSpeak": _by_espeak, "Piper": _by_piper, "Flite": _by_flite}[engine](
        text, voice, random
    )
    return recorded(np.pad(speech, (4000, 8000)), random, noise)


def recorded(sound, random, noise=QUIET):
    hiss, rumble = random.normal(size=(2, len(sound)))
    room = QUIET * hiss + (noise - QUIET) * lfilter([0.2], [1, -0.98], rumble)
    return (32767 * (sound + room).clip(-1, 1)).astype("<i2").tobytes()


def clatter(random):
    """A knock, a scrape or a beep."""
    seconds = np.arange(round(16_000 * random.uniform(0.2, 1.0))) / 16_000
    tone = np.sin(2 * np.pi * random.uniform(100, 2000) * seconds)
    rough = lfilter([1], [1, -random.uniform(0, 0.98)], random.normal(size=len(seconds)))
    share = random.uniform()
    sound = (share * tone + (1 - share) * rough / np.abs(rough).max()) * np.exp(
        -random.uniform(0, 15) * seconds
    )
    return recorded(np.pad(0.7 * sound, (4000, 8000)), random)


def trials(script, random):
    """Kind, synthesiser, text, noise and sound. Every other take is in the noisy room."""
    casts = ("eSpeak", script.espeak, 2), ("Piper", script.piper, 20), ("Flite", script.flite, 10)
    for engine, voices, takes in casts:
        for voice in voices.split():
            noises = itertools.cycle((QUIET, NOISY))
            for kind, texts in {
                "commands": [word for word in COMMANDS for _ in range(takes)],
                "other words": script.words.split(),
                "talk": [" ".join(phrase.split()) for phrase in script.talk.split(",")],
                "sound-alikes": script.alike.split(),
            }.items():
                for text, noise in zip(texts, noises, strict=False):
                    yield kind, engine, text, noise, spoken(text, voice, random, noise, engine)
    for _ in range(100):
        yield "noises", "no voice", "clatter", QUIET, clatter(random)


def _by_espeak(text, voice, _):
    return 2 * resample_poly(speak(text, voice), 1, 3)


def _by_flite(text, voice, random):
    pace = f"duration_stretch={random.uniform(0.9, 1.4)}"
    command = ["flite", "-voice", voice, "--setf", pace, "-t", text, "-o", "/dev/stdout"]
    speech = np.frombuffer(subprocess.check_output(command, timeout=30), "<i2", offset=44)
    return 0.7 * speech / np.abs(speech).max()


def _by_piper(text, voice, random):
    from piper import SynthesisConfig

    manner = SynthesisConfig(length_scale=random.uniform(0.9, 1.4), volume=0.7)
    (sentence,) = _piper(voice).synthesize(f"{text}.", manner)
    return resample_poly(sentence.audio_float_array, 16_000, sentence.sample_rate)


@cache
def _piper(voice):
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    onnxruntime.set_seed(0)
    files = (
        hf_hub_download("rhasspy/piper-voices", voice + end) for end in (".onnx", ".onnx.json")
    )
    return PiperVoice.load(*files)
