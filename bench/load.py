"""A live game under some extra load, and under ten times as much: TF, balls and operators' pages.

Two bots play throughout. Each row is what the nodes used, and what a player or an operator got.
"""

import threading
import time
import urllib.request
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import numpy as np

from bench.reference.command import cpu_s
from bench.reference.live import LiveGame, live_game
from courtside_core.pose import Pose, Transform
from courtside_core.state import BallState
from courtside_ros import topics, wire

SETTLING_S, ROUND_S = 2.0, 12.0
_NODES = "physics", "player1_render", "console"
_REPORTED = {
    "poses a second": ("tracker", "player1/racquet per second"),
    "pose age at the renderer, ms": ("player1_render", "pose age on arrival, ms"),
    "worst commit lag, ms": ("physics", "worst commit lag, ms"),
}

Chore = tuple[float, Callable[[], object]]  # its period in seconds, and the work


def robot(game: LiveGame, links: int, rate_hz: float) -> list[Chore]:
    publisher, names = game.publisher(topics.TF), ["arena", *(f"link{n}" for n in range(links))]

    def move() -> None:
        now_ns = time.time_ns()
        chain = [Transform(now_ns, *names[n : n + 2], Pose((0, 0, 0.1))) for n in range(links)]
        publisher.publish(wire.encode_transforms(chain))

    return [(1 / rate_hz, move)]


def balls(game: LiveGame, many: int) -> list[Chore]:
    """They bounce beside the table, and are dropped again every two seconds."""
    publisher, numbers = game.publisher(topics.BALL_LAUNCH), count()

    def drop() -> None:
        number = next(numbers) % many
        ball = BallState(0, 10**6 + number, (0.05 * number, 2.0, 2.0))
        publisher.publish(wire.encode_ball(ball))

    return [(2 / many, drop)]


def operators(game: LiveGame, many: int) -> list[Chore]:
    """Each asks what the console's page asks, as often."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    console = game.reports["console"][1]["address"]

    def ask(what: str) -> Callable[[], object]:
        return lambda: direct.open(f"{console}api/{what}", timeout=30).read()

    return [(0.05, ask("view")), (1.0, ask("health")), (1.0, ask("parameters"))] * many


CASES = {  # the smaller size, and the chores at any size
    "no extra load": (0, lambda *_: []),
    "links on TF at 120 Hz": (6, lambda game, links: robot(game, links, 120)),
    "TF messages a second, of 6 links": (100, lambda game, rate_hz: robot(game, 6, rate_hz)),
    "open consoles": (1, operators),
    "balls": (6, balls),  # last, as they stay for half a minute
}


def run(data: Path) -> dict:
    with live_game() as game:
        game.wait_for(lambda: game.reports.keys() >= {*game.processes()})
        return {
            f"{size or ''} {name}".strip(): _measure(game, make(game, size))
            for name, (smaller, make) in CASES.items()
            for size in sorted({smaller, 10 * smaller})
        }


def _measure(game: LiveGame, chores: list[Chore]) -> dict:
    done, processes, reports = threading.Event(), game.processes(), []
    with ThreadPoolExecutor(len(chores) + 1) as pool:
        repeating = [pool.submit(_repeat, *chore, done) for chore in chores]
        try:
            game.watch_for(SETTLING_S)
            began_s, before_s = time.monotonic(), [cpu_s(processes[node]) for node in _NODES]
            while (elapsed_s := time.monotonic() - began_s) < ROUND_S:
                game.watch_for(1)
                reports.append([game.reports[node][1][key] for node, key in _REPORTED.values()])
            used_s = [cpu_s(processes[node]) for node in _NODES] - np.array(before_s)
        finally:
            done.set()
        calls_s = [each.result() for each in repeating]
    result = {
        f"{node}, % of a core": 100 * s / elapsed_s for node, s in zip(_NODES, used_s, strict=True)
    }
    result |= dict(zip(_REPORTED, np.median(np.array(reports, float), axis=0), strict=True))
    if chores:
        result["calls a second"] = sum(map(len, calls_s)) / (SETTLING_S + elapsed_s)
        result["median call, ms"] = 1000 * np.median(np.concatenate(calls_s))
    return result


def _repeat(period_s: float, work: Callable[[], object], done: threading.Event) -> list[float]:
    """How long each call took."""
    took_s, due_s = [], time.monotonic()
    while not done.wait(due_s - time.monotonic()):
        began_s = time.monotonic()
        work()
        took_s.append(time.monotonic() - began_s)
        due_s = max(due_s + period_s, began_s)
    return took_s
