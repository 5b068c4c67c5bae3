"""Starts and restarts the graph's nodes as child processes, where there is no `ros2 launch`."""

import os
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from multiprocessing.process import BaseProcess
from typing import IO, TypeVar

import rclpy
from rclpy.node import Node
from rclpy.utilities import ok

from courtside_cli.processes import fork_node, start_program
from courtside_core.errors import CourtsideError
from courtside_ros.arguments import Launch
from courtside_ros.graph import MOST_RESTARTS, RESTART_DELAY_S, Graph, NodeDescription, prepare
from courtside_ros.installation import PACKAGE, prefix
from courtside_ros.main_loop import start_ros
from courtside_ros.signals import on_stop_signal

_GRACE_S = 10.0  # as long as ros2 launch waits; DDS can hold a publisher for 3 s as readers leave
_Own = TypeVar("_Own", bound=Node)


class Supervisor:
    def __init__(
        self, graph: Graph, *, log_level: str = "info", output: IO[str] | None = None
    ) -> None:
        self.stopping = threading.Event()
        self.failed = False
        self._graph, self._output = graph, output
        self._log_level = ["--log-level", log_level]
        # Now, because `join` changes this process's own settings.
        self._environments = {node.name: graph.environment_of(node) for node in graph.nodes}
        self._processes: dict[str, BaseProcess] = {}
        self._restarts: Counter[str] = Counter()
        self._restart_at_s: dict[str, float] = {}
        self._own_node = ExitStack()

    def __enter__(self) -> "Supervisor":
        on_stop_signal(self.stopping.set)
        print(self._graph.summary, file=self._output, flush=True)
        for node in self._graph.nodes:
            self._start(node)
        if self._graph.viewer:
            how = self._graph.viewer, self._graph.environment, self._output
            self._processes["viewer"] = start_program(*how, is_node=False)
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes.values():
            if process.is_alive() and process.pid:
                os.kill(process.pid, signal.SIGINT)
        deadline_s = time.monotonic() + _GRACE_S
        for name, process in self._processes.items():
            process.join(max(0.0, deadline_s - time.monotonic()))
            process.kill()
            process.join()
            status = process.exitcode
            if status and not self.failed and name not in (*self._restart_at_s, "viewer"):
                self._fail(f"{name} did not stop cleanly (status {status})")
        self._own_node.close()

    def join(self, make_node: Callable[[], _Own]) -> _Own:
        """A node in this process. It leaves last, for the reason in courtside_ros.leaving."""
        start_ros([], self._graph.network)
        self._own_node.callback(rclpy.shutdown)
        node = make_node()
        self._own_node.callback(node.destroy_node)
        return node

    def tend(self) -> None:
        """Restart whatever has died."""
        for node in self._graph.nodes:
            status = self._processes[node.name].exitcode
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
                self._start(node)

    def _start(self, node: NodeDescription) -> None:
        how = self._command(node), self._environments[node.name], self._output
        if ok():  # DDS does not survive a fork
            self._processes[node.name] = start_program(*how, is_node=True)
        else:
            self._processes[node.name] = fork_node(f"{node.executable}.node", *how)

    def _fail(self, problem: str) -> None:
        self.failed = True
        print(f"courtside: {problem}", file=sys.stderr)

    def _command(self, node: NodeDescription) -> list[str]:
        program = [sys.executable, str(prefix() / "lib" / PACKAGE / node.executable)]
        options = ["--ros-args", "-r", f"__node:={node.name}", *node.ros_arguments]
        return program + options + self._log_level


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
