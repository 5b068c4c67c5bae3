"""From the tracker's last byte to the renderer, against empty stock nodes. The target is 0.75.

Two bots play through their serial lines. The chains take turns on the same simulator, so that both
meet the same machine. A pose is timed until the renderer has it in its frame tree. A stroke is
timed from the first sample after the contact, until the ball state that this sample confirms; the
state that physics foresaw may have come before. No frames are drawn, as the baseline draws none.
"""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np

from bench.reference.command import cpu_s, program
from courtside_core.clock import MS, SECOND
from courtside_ros.arguments import resolve
from courtside_ros.graph import prepare
from courtside_ros.signals import STOP_SIGNALS
from courtside_sports.rehearsal import Rehearsal

ROUNDS, SETTLING_S, ROUND_S = 8, 8.0, 20.0
_COUNTED = ("tracker", "physics", "referee")


def run(data: Path) -> dict:
    launch = resolve("table_tennis", {"best_of": 99})
    Rehearsal(launch.game).play(5)  # compiles the kernels
    graph = prepare(launch)
    rounds = defaultdict(list)
    with graph.claim, tempfile.TemporaryDirectory() as scratch:
        for _ in range(ROUNDS):
            for chain in ("ours", "stock"):
                rounds[chain].append(_play(graph, chain, Path(scratch)))
    ours, stock = (_summary(rounds[chain]) for chain in ("ours", "stock"))
    return {
        "ours": ours["pose_ms"],
        "baseline": stock["pose_ms"],
        "ratio": ours["pose_ms"] / stock["pose_ms"],
        "stroke_ratio": ours["stroke_ms"] / stock["stroke_ms"],
        "cpu_ratio": ours["cpu_percent"] / stock["cpu_percent"],
        "courtside": ours,
        "stock": stock,
    }


def _play(graph, chain: str, scratch: Path) -> dict:
    nodes = {node.name.removeprefix("player1_"): node for node in graph.nodes}
    processes = {}
    try:
        for name in ("sim", *_COUNTED, "render"):
            role = f"{'stock' if chain == 'stock' and name != 'sim' else 'timed'}_{name}"
            command = [sys.executable, "-m", "bench.reference.chain", role, scratch / name]
            if chain == "ours" and name in _COUNTED:
                command = program(f"{name}_node.node")
            network = graph.environment_of(nodes[name]) if chain == "ours" else graph.environment
            processes[name] = subprocess.Popen(
                [*command, "--ros-args", *nodes[name].ros_arguments],
                env=os.environ | network | {"OPENBLAS_NUM_THREADS": "1"},
                preexec_fn=_hold_signals if role.startswith("timed") else None,
            )
        time.sleep(SETTLING_S)
        began_ns, before_s = time.time_ns(), {n: cpu_s(processes[n].pid) for n in _COUNTED}
        time.sleep(ROUND_S)
        cpu = {n: 100 * (cpu_s(processes[n].pid) - before_s[n]) / ROUND_S for n in _COUNTED}
    finally:
        for process in processes.values():
            process.terminate()
        for process in processes.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()
    noted = defaultdict(list)
    for file in scratch.iterdir():
        for topic, *times in pickle.loads(file.read_bytes()):
            noted[topic].append(times)
        file.unlink()
    ended_ns = began_ns + round((ROUND_S - 0.5) * SECOND)
    return cpu | _delays_ms({t: np.array(rows) for t, rows in noted.items()}, began_ns, ended_ns)


def _hold_signals() -> None:
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)


def _delays_ms(noted: dict, began_ns: int, ended_ns: int) -> dict:
    written_ns, due_ns = noted["written"].T
    poses, balls, strokes = (
        rows[(began_ns < rows[:, 0]) & (rows[:, 0] < ended_ns + margin_ns)]
        for rows, margin_ns in (
            (noted["/tf"], 0),
            (noted["/ball/state"], SECOND),
            (noted["stroke"], 0),
        )
    )

    def last_byte_ns(stamps_ns):  # a sample is stamped while it is on the line, or just before
        return written_ns[np.searchsorted(due_ns, stamps_ns)]

    stamps_ns = noted["/tf"][:, 1]
    confirmed_ns = last_byte_ns(stamps_ns[np.searchsorted(stamps_ns, strokes[:, 1])])
    answered_ns = balls[np.searchsorted(balls[:, 0], confirmed_ns), 0]
    return {
        "pose": (poses[:, 0] - last_byte_ns(poses[:, 1])) / MS,
        "stroke": (answered_ns - confirmed_ns) / MS,
    }


def _summary(rounds: list[dict]) -> dict:
    summary = {}
    for kind in ("pose", "stroke"):
        delays_ms = np.concatenate([each[kind] for each in rounds])
        summary[f"{kind}_ms"], summary[f"{kind}_p99_ms"] = np.percentile(delays_ms, [50, 99])
        summary[f"{kind}s"] = len(delays_ms)
    cpu = {f"{n}_cpu_percent": np.mean([each[n] for each in rounds]) for n in _COUNTED}
    return summary | cpu | {"cpu_percent": sum(cpu.values())}
