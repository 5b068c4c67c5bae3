"""tracker_node: one /tf message a tick for all the stations, and Joy when a button changes."""

import select
import threading
from collections.abc import Sequence
from functools import partial
from typing import Any

from sensor_msgs.msg import Joy

from courtside_core.activity import Controls
from courtside_core.clock import MS, SECOND
from courtside_core.errors import CourtsideError
from courtside_core.names import PLAYERS, frame_of
from courtside_core.pose import Transform
from courtside_core.state import Pointer
from courtside_ros import messages, topics, wire
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node
from tracker_node.sources import Buttons, SerialTracker, on_station

_POINTER_PERIOD_NS = SECOND // 120
_STRAGGLER_NS = 2 * MS  # how long a sample waits for the other stations to share its message
_START_UP_NS = 30 * SECOND  # simulated trackers appear only once the kernels are compiled


class TrackerNode(Node):
    _trackers: Sequence[SerialTracker] = ()

    def start(self) -> None:
        super().start()
        rig = self.game.rig
        self._trackers = [SerialTracker(rig, name) for name in rig.trackers]
        self._tf = self.publisher(topics.TF)
        self._joys = {player: self.publisher(topics.JOY.of(player)) for player in PLAYERS}
        self._buttons: dict[int, Buttons] = {}
        self._logged: dict[str, str] = {}
        self._started_ns = self.now_ns()
        self._lock = threading.Lock()
        self._controls: dict[int, Controls] = {}
        for number in (n for n, player in rig.players.items() if player.seat == "mouse"):
            from courtside_core.compiled import compiling  # only a pointer needs Numba

            with compiling():
                self._controls[number] = self.game.controls(number)
            self.subscribe(topics.WINDOW_INPUT.of(number), partial(self._on_window_input, number))
        if self._controls:
            self.keep_informed(list(self._controls.values()), self._lock)

    def work(self, stopping: threading.Event) -> None:
        waiting: list[Transform] = []
        due_ns = self.now_ns()
        while not stopping.is_set():
            connected = [tracker for tracker in self._trackers if tracker.device]
            readable = select.select(connected, [], [], max(0, due_ns - self.now_ns()) / SECOND)[0]
            now_ns = self.now_ns()
            for tracker in readable:
                waiting += tracker.read(now_ns)
            missing = {frame for tracker in connected for frame in tracker.frames}
            missing -= {transform.child for transform in waiting}
            if waiting and missing:
                due_ns = min(due_ns, now_ns + _STRAGGLER_NS)
            if now_ns >= due_ns or (waiting and not missing):
                self._publish(now_ns, waiting + self._pointed(now_ns))
                # Pointers keep step with a tracker while there is one, and keep time otherwise.
                due_ns = now_ns + _POINTER_PERIOD_NS + (2 * _STRAGGLER_NS if waiting else 0)
                waiting = []
            for tracker in self._trackers:
                tracker.tend(now_ns)

    def close(self) -> None:
        for tracker in self._trackers:
            tracker.close()

    def health(self) -> tuple[list[str], dict[str, object]]:
        is_starting = self.now_ns() - self._started_ns < _START_UP_NS
        values: dict[str, object] = {}
        for tracker in self._trackers:
            is_expected = is_starting and tracker.name.startswith("simulated")
            if tracker.problem != self._logged.get(tracker.name, "") and not is_expected:
                self._logged[tracker.name] = tracker.problem
                self.get_logger().warning(f"{tracker.name}: {tracker.problem or 'connected'}")
            if device := tracker.device:
                values[f"{tracker.name} bytes skipped"] = device.skipped_bytes
        return [f"{each.name}: {each.problem}" for each in self._trackers if each.problem], values

    def _pointed(self, now_ns: int) -> list[Transform]:
        with self._lock:
            postures = {player: each.posture(now_ns) for player, each in self._controls.items()}
        return [
            on_station(now_ns, player, part, pose)
            for player, posture in postures.items()
            for part, pose in (("racquet", posture.racquet), ("head", posture.head))
        ]

    def _publish(self, now_ns: int, transforms: list[Transform]) -> None:
        if transforms:
            self._tf.publish(wire.encode_transforms(transforms))
            self.counts.update(transform.child for transform in transforms)
        for tracker in self._trackers:
            for player, buttons in tracker.buttons.items():
                self._publish_buttons(now_ns, player, buttons)

    def _publish_buttons(self, now_ns: int, player: int, buttons: Buttons) -> None:
        if buttons != self._buttons.get(player):
            self._buttons[player] = buttons
            header = messages.to_header(now_ns, frame_of(player, "racquet"))
            self._joys[player].publish(Joy(header=header, buttons=buttons.held, axes=buttons.axes))

    def _on_window_input(self, player: int, window: Any) -> None:
        if len(window.axes) != 2 or not all(-1.0 <= axis <= 1.0 for axis in window.axes):
            raise CourtsideError("the pointer needs two axes, each from -1 to 1")
        with self._lock:
            self._controls[player].point(Pointer(*window.axes))
        self._publish_buttons(self.now_ns(), player, Buttons(tuple(window.buttons)))


def main() -> None:
    run_node(TrackerNode, "tracker")
