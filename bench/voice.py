"""Spoken commands that are heard, and other sounds that pass for one, in synthesised speech."""

import time
from collections import Counter, defaultdict

import numpy as np

from bench.reference.speech import COMMANDS, HELD_OUT, NOISY, QUIET, TUNING, trials
from courtside_devices.voice import Recogniser


def run(data):
    scripts = {"tuning": TUNING, "held out": HELD_OUT}
    return {name: heard(trials(each, np.random.default_rng(0))) for name, each in scripts.items()}


def heard(takes, recogniser=Recogniser):
    rooms = {noise: recogniser(COMMANDS) for noise in (QUIET, NOISY)}
    counts, passed, costs_s = Counter(), defaultdict(list), []
    for kind, engine, text, noise, sound in takes:
        began_s = time.thread_time()
        said = rooms[noise].hear(sound)
        costs_s.append(time.thread_time() - began_s)
        row = f"{text if kind == 'commands' else kind}, {engine}"
        counts[row] += 1
        if said == [text] if kind == "commands" else said:
            passed[row].append(text)
    rows = {
        row: {"obeyed": len(passed[row]), "of": count, "which": dict(Counter(passed[row]))}
        for row, count in counts.items()
    }
    return rows | {"one core, ms": {"median": 1e3 * np.median(costs_s), "most": 1e3 * max(costs_s)}}
