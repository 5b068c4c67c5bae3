"""tracker_node: every local station's poses in one /tf message a tick, and each player's Joy."""

import os
import select
import threading
from collections import Counter
from functools import partial
from typing import Any

from rcl_interfaces.msg import FloatingPointRange, ParameterDescriptor

from courtside_core.activity import Controls
from courtside_core.batch import Batch, Links
from courtside_core.clock import MS, SECOND
from courtside_core.compiled import compiling
from courtside_core.errors import CourtsideError
from courtside_core.names import frame_of
from courtside_core.pose import Transform
from courtside_core.state import Pointer
from courtside_devices.tracking import Buttons
from courtside_ros import tf_wire, topics
from courtside_ros.acted_skeleton import ActedSkeleton
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node
from tracker_node.buttons import PlayerButtons
from tracker_node.impairment import PARAMETERS, Impairment
from tracker_node.sources import Source

_POINTER_PERIOD_NS = SECOND // 120
_STRAGGLER_NS = 2 * MS  # how long a sample waits for the other stations to share its message
_START_UP_NS = 30 * SECOND  # simulated trackers and headsets appear once the kernels are compiled


class TrackerNode(Node):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._sources: list[Source] = []
        self._controls: dict[int, Controls] = {}
        self._skeletons: dict[int, ActedSkeleton] = {}
        self._buttons: dict[int, PlayerButtons] = {}
        self._impairments: dict[str, Impairment] = {}
        self._logged: dict[str, list[str]] = {}
        self._sent: Counter[Links] = Counter()
        self._lock = threading.Lock()

    def start(self) -> None:
        super().start()
        rig = self.game.rig
        players = self.launch.players_here("tracker")
        used = {sensor.tracker for player in players.values() for sensor in player.sensors.values()}
        with compiling():
            self._sources = [Source(self, rig, name) for name in rig.trackers if name in used]
        self._tf = self.publisher(topics.TF)
        self._started_ns = self.now_ns()
        for number, player in players.items():
            self._buttons[number] = PlayerButtons(self, rig, number)
            if player.seat != "external":
                self._declare_impairment(number)
            if player.seat == "mouse":
                with compiling():
                    self._controls[number] = self.game.controls(number)
                self._skeletons[number] = ActedSkeleton(self, number)
            if player.display:
                self.subscribe(topics.WINDOW_INPUT.of(number), partial(self._on_window, number))
        self.add_post_set_parameters_callback(self._impair)
        if self._controls:
            self.keep_informed(list(self._controls.values()), self._lock)

    def work(self, stopping: threading.Event) -> None:
        """Whatever can be done before the wait is, so that no pose waits for it."""
        links: Links = ()
        rows = b""
        wands: list[tuple[int, Buttons]] = []
        due_ns = now_ns = self.now_ns()
        while not stopping.is_set():
            live: set[tuple[str, str]] = set()
            connected: dict[int, Source] = {}
            for source in self._sources:
                source.connection.tend(now_ns)
                if driver := source.connection.driver:
                    live.update(source.live_links(now_ns))
                    connected[driver.fileno()] = source
            impaired = [each for each in self._impairments.values() if not each.is_idle]
            wake_ns = (
                min(due_ns, *(each.next_release_ns for each in impaired)) if impaired else due_ns
            )
            wait_s = max(0, wake_ns - self.now_ns()) / SECOND
            readable = select.select(list(connected), (), (), wait_s)[0]
            now_ns = self.now_ns()
            for file in readable:
                new_links, new_rows = connected[file].read(now_ns, wands)
                links, rows = links + new_links, rows + new_rows
            if (links and live.issubset(links)) or now_ns >= due_ns:
                if self._controls or impaired:
                    self._add_to_and_send(now_ns, Batch(links, rows), is_impaired=bool(impaired))
                else:
                    self._publish(links, rows)
                # Pointers keep step with a tracker while there is one, and keep time otherwise.
                due_ns = now_ns + _POINTER_PERIOD_NS + (2 * _STRAGGLER_NS if links else 0)
                links, rows = (), b""
            elif links:
                due_ns = min(due_ns, now_ns + _STRAGGLER_NS)
            if impaired:
                released = [t for each in self._impairments.values() for t in each.release(now_ns)]
                self._publish(*Batch.of(released))
            while wands:
                player, wand = wands.pop(0)
                self._buttons[player].from_wand(wand)

    def close(self) -> None:
        for source in self._sources:
            source.connection.close()

    def health(self) -> tuple[list[str], dict[str, object]]:
        now_ns, problems = self.now_ns(), []
        values: dict[str, object] = {}
        sent, self._sent = self._sent, Counter()
        for links, messages in list(sent.items()):
            for _, frame in links:
                self.counts[frame] += messages
        for source in self._sources:
            own = source.problems(now_ns)
            self._log_change(source.name, own, now_ns)
            problems += own
            values |= source.values()
        for player, impairment in self._impairments.items():
            problems += [f"{player}: {problem}" for problem in impairment.problems()]
        return problems, values

    def _declare_impairment(self, player: int) -> None:
        impairment = self._impairments[f"player{player}"] = Impairment(self.game.random(6, player))
        for name, (description, limits) in PARAMETERS.items():
            about = ParameterDescriptor(description=description)
            about.floating_point_range = (
                [FloatingPointRange(from_value=limits[0], to_value=limits[1])] if limits else []
            )
            given = self.declare_parameter(
                f"player{player}.{name}", getattr(impairment, name), about
            )
            setattr(impairment, name, given.value)

    def _impair(self, parameters: list[Any]) -> None:
        for parameter in parameters:
            player, _, name = parameter.name.partition(".")
            if player in self._impairments:
                setattr(self._impairments[player], name, parameter.value)

    def _add_to_and_send(self, now_ns: int, tracked: Batch, *, is_impaired: bool) -> None:
        pointed = Batch.of(self._pointed(now_ns))
        batch = Batch(tracked.links + pointed.links, tracked.rows + pointed.rows)
        if not is_impaired:
            self._publish(*batch)
            return
        for player, impairment in self._impairments.items():
            impairment.take(now_ns, [t for t in batch.transforms() if t.child.startswith(player)])

    def _log_change(self, name: str, problems: list[str], now_ns: int) -> None:
        before = self._logged.get(name)
        is_starting = before is None and now_ns - self._started_ns < _START_UP_NS
        comes_late = name.startswith("simulated") or self.game.rig.trackers[name].type == "openxr"
        if problems == before or (problems and is_starting and comes_late):
            return
        self._logged[name] = problems
        if problems or before:
            self.get_logger().warning("; ".join(problems) or f"{name} is tracking again")

    def _pointed(self, now_ns: int) -> list[Transform]:
        with self._lock:
            postures = {player: each.posture(now_ns) for player, each in self._controls.items()}
        for player, posture in postures.items():
            self._skeletons[player].show(now_ns, posture)
        return [
            Transform(now_ns, frame_of(player, "station"), frame_of(player, part), pose)
            for player, posture in postures.items()
            for part, pose in (("racquet", posture.racquet), ("head", posture.head))
        ]

    def _publish(self, links: Links, rows: bytes) -> None:
        if links:
            self._tf.publish(tf_wire.encode(links, rows))
            batch, sent_ns = Batch(links, rows), self.now_ns()
            os.sched_yield()  # readers may have woken on this core, and the rest can wait
            self.note_age("pose age on leaving", sent_ns - batch.first_stamp_ns())
            self._sent[links] += 1
            for buttons in self._buttons.values():
                if buttons.follows_poses:
                    buttons.watch(batch.transforms())

    def _on_window(self, player: int, window: Any) -> None:
        if len(window.axes) != 2 or not all(-1.0 <= axis <= 1.0 for axis in window.axes):
            raise CourtsideError("the pointer needs two axes, each from -1 to 1")
        if player in self._controls:
            with self._lock:
                self._controls[player].point(Pointer(*window.axes))
        self._buttons[player].from_window(list(window.buttons))


def main() -> None:
    run_node(TrackerNode, "tracker")
