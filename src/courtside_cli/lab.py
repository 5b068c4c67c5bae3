"""A lab's devices without a game: the tracker and depth nodes, and a node that watches them."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any

import rclpy
from rclpy.executors import SingleThreadedExecutor

from courtside_cli.supervisor import Supervisor
from courtside_core.errors import CourtsideError
from courtside_core.frames import FrameTree
from courtside_core.pose import Transform
from courtside_ros import topics, wire
from courtside_ros.arguments import Launch, resolve
from courtside_ros.graph import prepare
from courtside_ros.main_loop import start_ros
from courtside_ros.network import is_game_running
from courtside_ros.node import Node

_SAMPLES_KEPT = 10_000


class Lab(Node):
    def __init__(self, launch: Launch, supervisor: Supervisor | None) -> None:
        super().__init__("lab")
        self.launch, self.game, self._supervisor = launch, launch.game, supervisor
        self.frames = FrameTree()
        self.samples: dict[str, deque[tuple[int, Transform]]] = defaultdict(
            partial(deque, maxlen=_SAMPLES_KEPT)
        )
        """Each moving link's, with the time that it arrived."""
        self.statuses: dict[str, Any] = {}
        self._spinner = SingleThreadedExecutor()
        self._spinner.add_node(self)
        for transform in self.game.static_transforms():
            self.frames.add(transform, static=True)
        self.subscribe(topics.TF_STATIC, partial(self._on_transforms, True), raw=True)
        moving = topics.TF._replace(qos=topics.best_effort(100))
        self.subscribe(moving, partial(self._on_transforms, False), raw=True)
        self.subscribe(topics.DIAGNOSTICS, self._on_diagnostics)

    def watch(self, limit_s: float, until: Callable[[], object] = lambda: False) -> bool:
        """False if the time ran out."""
        give_up_s = time.monotonic() + limit_s
        while not until():
            if time.monotonic() > give_up_s:
                return False
            self._spinner.spin_once(timeout_sec=0.05)
            if self._supervisor:
                self._supervisor.tend()
                if self._supervisor.stopping.is_set():
                    raise CourtsideError("stopped; nothing was changed")
        return True

    def _on_transforms(self, static: bool, data: bytes) -> None:
        now_ns = self.now_ns()
        for transform in wire.decode_transforms(data):
            with suppress(CourtsideError):
                self.frames.add(transform, static=static)
                if not static:
                    self.samples[transform.child.lstrip("/")].append((now_ns, transform))

    def _on_diagnostics(self, array: Any) -> None:
        self.statuses |= {status.name: status for status in array.status}


def hardware_launch(rig: str) -> Launch:
    """The rig with no bots, no mouse and no windows."""
    players = resolve("table_tennis", {"rig": rig, "host": "all"}).game.rig.players
    seats = {
        f"player{n}": "tracked" if p.racquet and p.seat == "tracked" else "external"
        for n, p in players.items()
    }
    return resolve("table_tennis", {"rig": rig, "host": "all", "headless": True, **seats})


@contextmanager
def open_lab(launch: Launch, kinds: tuple[str, ...], *, may_join: bool = False) -> Iterator[Lab]:
    """Starts those kinds of node or, with `may_join`, watches a running game's."""
    if may_join and is_game_running():
        start_ros([], launch.sites.opening)
        with ExitStack() as stack:
            stack.callback(rclpy.shutdown)
            lab = Lab(launch, None)
            stack.callback(lab.destroy_node)
            yield lab
        return
    graph = prepare(launch)
    nodes = [node for node in graph.nodes if node.executable.removesuffix("_node") in kinds]
    with Supervisor(replace(graph, nodes=nodes), log_level="error") as supervisor:
        yield supervisor.join(lambda: Lab(launch, supervisor))
