"""A whole game between two bots, started as a user starts it, and a node that watches it."""

import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import rclpy
from rclpy.executors import SingleThreadedExecutor

from bench.reference.command import program
from courtside_ros import topics
from courtside_ros.main_loop import start_ros


class LiveGame:
    def __init__(self, launcher: subprocess.Popen) -> None:
        self._launcher, self._node = launcher, rclpy.create_node("bench")
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self._node)
        self.match = None
        self.reports: dict[str, tuple[int, dict[str, str]]] = {}
        """Each node's latest, with its stamp."""
        self.listen(topics.MATCH_STATE, lambda match: setattr(self, "match", match))
        self.listen(topics.DIAGNOSTICS, self._on_diagnostics)

    def listen(self, topic: topics.Topic, callback: Callable) -> None:
        self._node.create_subscription(topic.type, topic.name, callback, topic.qos)

    def publisher(self, topic: topics.Topic):
        return self._node.create_publisher(topic.type, topic.name, topic.qos)

    def processes(self) -> dict[str, int]:
        pid = self._launcher.pid
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        commands = {int(child): Path(f"/proc/{child}/cmdline").read_text() for child in children}
        return {re.findall(r"__node:=(\w+)", words)[0]: child for child, words in commands.items()}

    def wait_for(self, condition: Callable[[], object], patience_s: float = 120) -> float:
        """The seconds that it took."""
        began_s = time.monotonic()
        while not condition():
            if time.monotonic() - began_s > patience_s:
                raise TimeoutError
            self._executor.spin_once(timeout_sec=0.05)
        return time.monotonic() - began_s

    def wait_for_a_rally(self) -> None:
        self.wait_for(lambda: self.match and self.match.phase == "rally" and self.match.streak)

    def watch_for(self, seconds: float) -> None:
        until_s = time.monotonic() + seconds
        self.wait_for(lambda: time.monotonic() > until_s, 2 * seconds)

    def _on_diagnostics(self, array) -> None:
        stamp_ns = array.header.stamp.sec * 10**9 + array.header.stamp.nanosec
        for status in array.status:
            self.reports[status.name] = stamp_ns, {each.key: each.value for each in status.values}


@contextmanager
def live_game(*arguments: str) -> Iterator[LiveGame]:
    command = [*program(), "launch", "table_tennis", "rig:=demo", "best_of:=99", *arguments]
    with subprocess.Popen(command, stdout=sys.stderr) as launcher:
        start_ros([])
        try:
            game = LiveGame(launcher)
            game.wait_for_a_rally()
            yield game
        finally:
            launcher.send_signal(signal.SIGINT)
            rclpy.shutdown()
