"""Runs one node until it is told to stop, and leaves nothing behind."""

import _thread
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import rclpy
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import SingleThreadedExecutor
from rclpy.guard_condition import GuardCondition
from rclpy.signals import SignalHandlerOptions

from courtside_core.rig.network import Network
from courtside_ros.lane import Lane
from courtside_ros.leaving import exiting_after
from courtside_ros.network import plan_network
from courtside_ros.node import Node, TimeWentBack
from courtside_ros.signals import on_stop_signal

_LONGEST_GOODBYE_S = 2


def start_ros(arguments: list[str] | None = None, opened: Network | None = None) -> None:
    """Confined as the graph is, even when `ros2 run` started this process."""
    os.environ.update(plan_network(opened).environment)
    rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)


def run_node(kind: type[Node], name: str) -> None:
    start_ros()
    life = _Life(kind(name))
    told_to_stop = threading.Event()

    def stop() -> None:
        told_to_stop.set()
        life.stop()

    try:
        on_stop_signal(stop)
        while life.run():
            life = _Life(kind(name))
            if told_to_stop.is_set():
                break
            life.node.get_logger().info("time went back, so this node starts afresh")
    except KeyboardInterrupt:
        sys.exit(0)  # after an interrupt inside `exec`, even a caught one, Python would give 130
    finally:
        rclpy.shutdown()


class _Life:
    """One node, from its start to its end."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self._stopping, self._started = threading.Event(), threading.Event()
        # An executor's own `wake` does not end its `spin_once`.
        self._bell = node.create_guard_condition(lambda: None)
        self._lane_bell = GuardCondition(lambda: None, ReentrantCallbackGroup(), node.context)
        signal.signal(signal.SIGINT, signal.default_int_handler)

    def stop(self) -> None:
        if not self._stopping.is_set():
            self._stopping.set()
            self._bell.trigger()
            self._lane_bell.trigger()
            if not self._started.is_set():
                _thread.interrupt_main()  # compiling the kernels takes longer than a stop may

    def run(self) -> bool:
        """True if a new node should take its place."""
        try:
            self.node.start()
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            self._started.set()
            gc.freeze()  # or a full collection of all that was imported stalls a rally
            self._work()
        except TimeWentBack:
            return True
        finally:
            self._started.set()
            self._stopping.set()
            self.node.close()
            with exiting_after(_LONGEST_GOODBYE_S):
                self.node.destroy_node()
        return False

    def _work(self) -> None:
        """The first loop runs in this thread, and any that ends stops the rest."""
        node, executor = self.node, SingleThreadedExecutor()
        executor.add_node(node)
        loops: list[Callable[[], None]] = [partial(self._spin, executor)]
        if node.hurried:
            lane = Lane(node.context, [*node.hurried, self._lane_bell])
            loops.insert(0, partial(self._spin, lane.executor))
        if node.work:
            loops.insert(0, partial(node.work, self._stopping))
        with ThreadPoolExecutor() as pool:
            others = [pool.submit(self._until_it_ends, loop) for loop in loops[1:]]
            self._until_it_ends(loops[0])
            for other in others:
                other.result()

    def _until_it_ends(self, loop: Callable[[], None]) -> None:
        try:
            loop()
        finally:
            self.stop()

    def _spin(self, executor: SingleThreadedExecutor) -> None:
        while not self._stopping.is_set():
            executor.spin_once()
