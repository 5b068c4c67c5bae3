"""Each node is killed in mid-rally, and should be back within 5 s with the score intact.

A node is back at its first report, which it sends a second after it has started. Then a renderer
and the recorder are frozen, again and again, and the longest silence of physics is noted.
"""

import os
import signal
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np

from bench.reference.live import LiveGame, live_game
from courtside_ros import topics

FROZEN = "player1_render", "recorder"
FREEZES, FREEZE_S = 10, 5.0


def run(data: Path) -> dict:
    with tempfile.TemporaryDirectory() as out, live_game(f"record:={out}/bag") as game:
        game.wait_for(lambda: sum(game.match.score) and game.reports.keys() >= {*game.processes()})
        silence_s = _longest_silence_s(game)
        states: list = []
        game.listen(topics.EVERY_MATCH_STATE, states.append)
        back_s = {name: _kill(game, name) for name in game.processes()}
        game.wait_for_a_rally()
    return {
        "slowest_s": max(back_s.values()),
        "score_survived": never_fell(states),
        "back_s": back_s,
        "longest_silence_while_frozen_s": silence_s,
    }


def never_fell(states: list) -> bool:
    """Of match states. The points start again only after a game has been won."""
    return all(
        min(np.subtract(now.games, before.games)) >= 0
        and (min(np.subtract(now.score, before.score)) >= 0 or max(before.score) >= 11)
        for before, now in pairwise(states)
    )


def _kill(game: LiveGame, name: str) -> float:
    game.wait_for_a_rally()
    os.kill(game.processes()[name], signal.SIGKILL)
    killed_ns = time.time_ns() + 10**8  # by when it is surely dead
    return game.wait_for(lambda: game.reports[name][0] > killed_ns)


def _longest_silence_s(game: LiveGame) -> float:
    heard_s: list[float] = []
    game.listen(topics.WORLD_EVENTS, lambda _: heard_s.append(time.monotonic()))
    for pid in [game.processes()[name] for name in FROZEN] * FREEZES:
        game.wait_for_a_rally()
        os.kill(pid, signal.SIGSTOP)
        try:
            game.watch_for(FREEZE_S)
        finally:
            os.kill(pid, signal.SIGCONT)
    return np.diff(heard_s).max()
