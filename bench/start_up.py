"""Seconds from a warm start to play, against as many bare rclpy processes. The target is 1.5.

The demo is playing once its referee has both players. The bare processes have found each
other when each has heard from every one. `courtside --help` is timed too; its target is 0.3 s.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.reference.command import program
from courtside_ros.arguments import resolve
from courtside_ros.graph import describe_nodes
from courtside_ros.network import plan_network

ROUNDS = 5
_BARE = """
import sys, rclpy
from std_msgs.msg import String
rclpy.init()
node, heard = rclpy.create_node(f"bare{sys.argv[1]}"), set()
speaker = node.create_publisher(String, "/here", 50)
node.create_timer(0.1, lambda: speaker.publish(String(data=sys.argv[1])))
node.create_subscription(String, "/here", lambda word: heard.add(word.data), 50)
while len(heard) < int(sys.argv[2]):
    rclpy.spin_once(node)
print("found", flush=True)
rclpy.spin(node)
"""


def seconds_until(word: str, commands: list[list]) -> float:
    began_s = time.perf_counter()
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    environment = os.environ | plan_network().environment
    processes = [
        subprocess.Popen(["timeout", "300", *words], env=environment, **options)
        for words in commands
    ]
    try:
        assert all(any(word in line for line in process.stdout) for process in processes)
        return time.perf_counter() - began_s
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.communicate()


def run(data: Path) -> dict:
    count = len(describe_nodes(resolve("table_tennis", {}))) + 1  # with the spectator
    rounds = []
    for _ in range(1 + ROUNDS):  # the first compiles
        with tempfile.TemporaryDirectory() as out:
            demo = [*program(), "demo", "--headless", "--out", out]
            bare = [
                [sys.executable, "-c", _BARE, str(number), str(count)] for number in range(count)
            ]
            asked = [
                ("Play has begun", [demo]),
                ("found", bare),
                ("Usage", [[*program(), "--help"]]),
            ]
            rounds.append([seconds_until(*each) for each in asked])
    ours, bare_s, help_s = map(statistics.median, zip(*rounds[1:], strict=True))
    return {"ours": ours, "baseline": bare_s, "ratio": ours / bare_s, "help_s": help_s}
