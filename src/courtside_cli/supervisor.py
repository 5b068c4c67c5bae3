"""Starts and restarts the graph's nodes as child processes, where there is no `ros2 launch`."""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from typing import IO

from courtside_core.errors import CourtsideError
from courtside_ros.arguments import Launch
from courtside_ros.graph import MOST_RESTARTS, RESTART_DELAY_S, Graph, NodeDescription, prepare
from courtside_ros.installation import PACKAGE, prefix
from courtside_ros.signals import on_stop_signal

_GRACE_S = 10.0  # as long as ros2 launch waits; DDS can hold a publisher for 3 s as readers leave
_PR_SET_PDEATHSIG = 1
_LIBC = ctypes.CDLL(None)


class Supervisor:
    def __init__(
        self, graph: Graph, *, log_level: str = "info", output: IO[str] | None = None
    ) -> None:
        self.stopping = threading.Event()
        self.failed = False
        self._graph, self._output = graph, output
        self._log_level = ["--log-level", log_level]
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._restarts: Counter[str] = Counter()
        self._restart_at_s: dict[str, float] = {}

    def __enter__(self) -> "Supervisor":
        on_stop_signal(self.stopping.set)
        print(self._graph.summary, file=self._output, flush=True)
        for node in self._graph.nodes:
            self._start_node(node)
        if self._graph.viewer:
            self._start("viewer", self._graph.viewer, self._graph.environment)
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes.values():
            process.send_signal(signal.SIGINT)
        deadline_s = time.monotonic() + _GRACE_S
        for name, process in self._processes.items():
            try:
                status = process.wait(deadline_s - time.monotonic())
            except subprocess.TimeoutExpired:
                process.kill()
                status = process.wait()
            if status and not self.failed and name not in (*self._restart_at_s, "viewer"):
                self._fail(f"{name} did not stop cleanly (status {status})")

    def tend(self) -> None:
        """Restart whatever has died."""
        for node in self._graph.nodes:
            status = self._processes[node.name].poll()
            if status is None or self.stopping.is_set():
                continue
            if node.ends_the_game(status) or self._restarts[node.name] == MOST_RESTARTS:
                self.stopping.set()
                if status:
                    self._fail(f"{node.name} cannot run, so the game has ended")
            elif time.monotonic() > self._restart_at_s.setdefault(
                node.name, time.monotonic() + RESTART_DELAY_S
            ):
                print(f"{node.name} ended with status {status}; restarting it", file=sys.stderr)
                del self._restart_at_s[node.name]
                self._restarts[node.name] += 1
                self._start_node(node)

    def _fail(self, problem: str) -> None:
        self.failed = True
        print(f"courtside: {problem}", file=sys.stderr)

    def _start_node(self, node: NodeDescription) -> None:
        program = [sys.executable, str(prefix() / "lib" / PACKAGE / node.executable)]
        options = ["--ros-args", "-r", f"__node:={node.name}", *node.ros_arguments]
        self._start(
            node.name, program + options + self._log_level, self._graph.environment_of(node)
        )

    def _start(self, name: str, command: list[str], settings: dict[str, str]) -> None:
        def prepare_child() -> None:
            _LIBC.prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)  # in case we are killed outright
            if name == "viewer":
                signal.pthread_sigmask(signal.SIG_SETMASK, [])

        environment = os.environ | settings
        self._processes[name] = subprocess.Popen(
            command, env=environment, stdout=self._output, preexec_fn=prepare_child
        )


def run_graph(launch: Launch) -> int:
    with Supervisor(prepare(launch)) as supervisor:
        while not supervisor.stopping.wait(0.1):
            supervisor.tend()
    return int(supervisor.failed)


def parse_arguments(words: list[str]) -> dict[str, str]:
    for word in words:
        if ":=" not in word:
            raise CourtsideError(f"'{word}' should be written NAME:=VALUE")
    return dict(word.split(":=", 1) for word in words)
