"""How many times real time `resimulate --check` runs on a ten-minute bag. The target is 50.

Each command is timed whole, start-up included. The bags are rehearsed matches between bots, and
memory is the peak of a process that writes or reads one of ten minutes and one of an hour.
"""

import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from bench.reference.command import program
from bench.reference.rehearsed import Message, rehearsed
from courtside_core.clock import SECOND
from courtside_sports.game import Game

TARGET = 50.0
_RECORDER = """
import sys; from pathlib import Path
from bench.reference.rehearsed import write_bag
from bench.resimulate import stored
write_bag(Path(sys.argv[1]), stored(Path(sys.argv[2]), int(sys.argv[3])))
"""
# A child's peak would start from its parent's, so a small process stands between.
_MEASURED = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, timeout=600)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def stored(path: Path, seconds: int) -> Iterator[Message]:
    with path.open("rb") as file:
        every = iter(lambda: pickle.load(file) if file.peek(1) else None, None)
        yield from takewhile(lambda message: message[1] <= (1 + seconds) * SECOND, every)


def measured(*words: object) -> dict[str, float]:
    began_s = time.perf_counter()
    command = [sys.executable, "-c", _MEASURED, *map(str, words)]
    peak_kb = int(subprocess.check_output(command))
    return {"seconds": time.perf_counter() - began_s, "peak_mb": peak_kb / 1024}


def run(data: Path) -> dict:
    results: dict[str, dict] = {}
    with tempfile.TemporaryDirectory() as scratch:
        messages = Path(scratch, "messages")
        with messages.open("wb") as file:
            for message in rehearsed(Game.load(seats={1: "bot", 2: "bot"}, best_of=99), 3600):
                pickle.dump(message, file)
        for name, seconds in (("ten_minutes", 600), ("one_hour", 3600)):
            bag = Path(scratch, name)
            results[name] = {
                "record": measured(sys.executable, "-c", _RECORDER, bag, messages, seconds),
                "resimulate": measured(*program(), "resimulate", bag, "--check"),
                "export": measured(*program(), "export", bag),
                "analyze": measured(*program(), "analyze", bag),
            }
    times = 600 / results["ten_minutes"]["resimulate"]["seconds"]
    return {"ours": times, "baseline": TARGET, "ratio": times / TARGET, **results}
