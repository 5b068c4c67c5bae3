"""A recorded game of one hour between two bots, which should hold its rates and its memory.

Memory is each node's own, without what it shares. Growth runs from the tenth minute to the last.
"""

import re
import tempfile
from pathlib import Path

import numpy as np

from bench.reference.live import live_game

MINUTES, SETTLING_MINUTES = 60, 10
RATES = {
    "tracker": "player1/racquet per second",
    "physics": "tf messages per second",
    "player1_render": "tf messages per second",
    "player1_depth": "depth frames per second",
}


def run(data: Path) -> dict:
    rates, memory_mb = [], []
    with tempfile.TemporaryDirectory() as out, live_game(f"record:={out}/bag") as game:
        game.wait_for(lambda: game.reports.keys() >= {*game.processes()})
        processes = game.processes()
        for _ in range(MINUTES):
            for _ in range(60):
                game.watch_for(1.0)
                rates.append([float(game.reports[n][1].get(key, 0)) for n, key in RATES.items()])
            memory_mb.append([_own_mb(pid) for pid in processes.values()])  # fails after a restart
        games, phase = sum(game.match.games), game.match.phase
    by_minute = np.reshape(rates, (MINUTES, 60, -1)).mean(axis=1).T
    growth_mb = np.subtract(memory_mb[-1], memory_mb[SETTLING_MINUTES - 1])
    return {
        "games": games,
        "last_phase": phase,
        "per_second": {
            name: {"first_minute": each[0], "last_minute": each[-1], "worst_minute": each.min()}
            for name, each in zip(RATES, by_minute, strict=True)
        },
        "memory_mb": sum(memory_mb[-1]),
        "growth_mb": dict(zip(processes, growth_mb, strict=True)),
    }


def _own_mb(pid: int) -> float:
    totals = Path(f"/proc/{pid}/smaps_rollup").read_text()
    return int(re.findall(r"Pss_Anon: +(\d+)", totals)[0]) / 1000
