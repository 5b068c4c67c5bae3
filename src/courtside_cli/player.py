"""`courtside replay`: the viewers, and a bag played to them as `ros2 bag play --clock` would."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import rclpy
from rclpy.node import Node
from rosgraph_msgs.msg import Clock

from courtside_cli.supervisor import Supervisor
from courtside_core.clock import SECOND, to_ns
from courtside_core.errors import CourtsideError
from courtside_core.names import PLAYERS
from courtside_ros import messages, replay, topics
from courtside_ros.arguments import has_display
from courtside_ros.recording import Recording

_CLOCK_PERIOD_S = 1 / 120
_LONGEST_START_S = 180.0
_LATCHED = (topics.SESSION, topics.TF_STATIC, topics.MATCH_STATE, topics.ROBOT_DESCRIPTION)
# What drives the game or reports on its nodes is left out: nothing here should act on it.
_SHOWN = (
    *_LATCHED,
    *(topics.TF, topics.BALL_STATE, topics.BALL_CONTACTS, topics.WORLD_STATE, topics.WORLD_EVENTS),
    *map(topics.POINTS.of, PLAYERS),
)


class Player(Node):
    def __init__(self, recording: Recording) -> None:
        super().__init__("player", start_parameter_services=False)
        self._recording = recording
        self._outlets = {
            topic.name: self.create_publisher(topic.type, topic.name, topic.qos)
            for topic in (*_SHOWN, topics.CLOCK)
        }

    def wait_for(self, nodes: set[str], carries_on: Callable[[], bool]) -> None:
        """A node reports once it has started."""

        def on_report(report: Any) -> None:
            nodes.difference_update(status.name for status in report.status)

        reports = topics.DIAGNOSTICS
        self.create_subscription(reports.type, reports.name, on_report, reports.qos)
        give_up_s = time.monotonic() + _LONGEST_START_S
        while nodes and carries_on():
            if time.monotonic() > give_up_s:
                raise CourtsideError(f"{', '.join(sorted(nodes))} did not start")
            rclpy.spin_once(self, timeout_sec=0.1)

    def play(self, from_ns: int, speed: float, carries_on: Callable[[], bool]) -> None:
        self._tell_time(from_ns)
        earlier: dict[object, tuple[str, bytes]] = {}
        for topic, _, data in self._recording.messages(_LATCHED, until_ns=from_ns):
            earlier[data if topic == topics.TF_STATIC else topic.name] = topic.name, data
        for name, data in earlier.values():
            self._outlets[name].publish(data)

        began_s, ticks, clock_ns = time.monotonic(), 0, from_ns
        for topic, received_ns, data in self._recording.messages(_SHOWN, from_ns):
            while clock_ns < received_ns:
                if not carries_on():
                    return
                ticks += 1
                time.sleep(max(0.0, began_s + ticks * _CLOCK_PERIOD_S - time.monotonic()))
                clock_ns = from_ns + to_ns(ticks * _CLOCK_PERIOD_S * speed)
                self._tell_time(clock_ns)
            self._outlets[topic.name].publish(data)

    def _tell_time(self, now_ns: int) -> None:
        self._outlets[topics.CLOCK.name].publish(Clock(clock=messages.to_time(now_ns)))


def run_replay(
    bag: Path, start_s: float, speed: float, loop: bool, given: Mapping[str, Any]
) -> int:
    recording = Recording(bag)
    length_s = (recording.end_ns - recording.start_ns) / SECOND
    if not start_s < length_s - (1 if loop else 0):
        raise CourtsideError(f"--start is {start_s:g} s, but {bag} lasts {length_s:.1f} s")
    if not (given["headless"] or has_display()):
        raise CourtsideError("a window is wanted, but there is no display; add --headless")
    graph = replay.prepare({**given, "bag": recording.path})
    with Supervisor(graph, log_level="warn") as supervisor:

        def carries_on() -> bool:
            supervisor.tend()
            return not supervisor.stopping.is_set()

        player = supervisor.join(lambda: Player(recording))
        player.wait_for({node.name for node in graph.nodes}, carries_on)
        print(f"Playing {length_s - start_s:.1f} s of {recording.path}", flush=True)
        while carries_on():
            player.play(recording.start_ns + to_ns(start_s), speed, carries_on)
            if not loop:
                break
    return int(supervisor.failed)
