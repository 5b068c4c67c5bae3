"""Runs one node until it is told to stop, and leaves nothing behind."""

import _thread
import gc
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from courtside_core.rig.network import Network
from courtside_ros.network import plan_network
from courtside_ros.node import Node
from courtside_ros.signals import on_stop_signal


def start_ros(arguments: list[str] | None = None, opened: Network | None = None) -> None:
    """Confined as the graph is, even when `ros2 run` started this process."""
    os.environ.update(plan_network(opened).environment)
    rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)


def run_node(kind: type[Node], name: str) -> None:
    stopping, started = threading.Event(), threading.Event()
    start_ros()
    node, executor = kind(name), SingleThreadedExecutor()
    bell = node.create_guard_condition(lambda: None)  # `wake` alone does not end `spin_once`

    def stop() -> None:
        stopping.set()
        bell.trigger()
        if not started.is_set():
            _thread.interrupt_main()  # compiling the kernels takes longer than a stop may

    def spin() -> None:
        try:
            while not stopping.is_set():
                executor.spin_once()
        finally:
            stopping.set()

    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        on_stop_signal(stop)
        node.start()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        started.set()
        gc.freeze()  # or a full collection of all that was imported stalls a rally
        executor.add_node(node)
        if node.work is None:
            spin()
            return
        with ThreadPoolExecutor() as pool:
            spinning = pool.submit(spin)
            try:
                node.work(stopping)
            finally:
                stop()
            spinning.result()
    except KeyboardInterrupt:
        pass
    finally:
        started.set()
        node.close()
        node.destroy_node()
        rclpy.shutdown()
