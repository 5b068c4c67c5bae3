"""The nodes that `bench latency` starts: empty stock ones, and real ones with a stopwatch.

Run as `python -m bench.reference.chain ROLE NOTES --ros-args ...`. Each note is a topic, a time on
the system clock and a stamp; they are pickled into NOTES when the node is stopped.
"""

import os
import pickle
import select
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import rclpy
from courtside.msg import BallState, Events
from geometry_msgs.msg import TransformStamped
from tf2_msgs.msg import TFMessage

from courtside_core.clock import MS
from courtside_ros import topics, wire
from courtside_ros.messages import from_time, to_header

FRAMES = [f"player{player}/{part}" for player in (1, 2) for part in ("head", "racquet")]
SAMPLES_PER_STROKE = 80
_ON_THE_LINE_NS = 4 * MS
notes: list[tuple[str, int, int]] = []


def note(topic: str, stamp_ns: int) -> None:
    notes.append((topic, time.time_ns(), stamp_ns))


def publisher(node, topic):
    return node.create_publisher(topic.type, topic.name, topic.qos)


def subscribe(node, topic, callback) -> None:
    node.create_subscription(topic.type, topic.name, callback, topic.qos)


def stock_tracker(node) -> None:
    """It has the trackers stream as ours does, and then parses nothing."""
    from courtside_devices.is900.budget import lists_for
    from courtside_devices.is900.driver import Is900
    from courtside_ros.arguments import resolve

    rig = resolve("table_tennis", {}).game.rig
    while not all(Path(tracker.port).exists() for tracker in rig.trackers.values()):
        time.sleep(0.1)
    time.sleep(2)  # the simulator makes its ports before it answers on them
    lines = [Is900(t.port, t.baud, lists_for(rig, name), {}) for name, t in rig.trackers.items()]
    poses = publisher(node, topics.TF)

    def relay() -> None:
        while True:
            for line in lines:
                select.select([line], [], [])
                os.read(line.fileno(), 4096)
            header = to_header(time.time_ns() - _ON_THE_LINE_NS)
            transforms = [TransformStamped(header=header, child_frame_id=f) for f in FRAMES]
            with suppress(RuntimeError):  # ROS has shut down
                poses.publish(TFMessage(transforms=transforms))

    threading.Thread(target=relay, daemon=True).start()


def stock_physics(node) -> None:
    balls, events = publisher(node, topics.BALL_STATE), publisher(node, topics.WORLD_EVENTS)
    samples = iter(range(sys.maxsize))

    def on_poses(message) -> None:
        sample, header = next(samples), message.transforms[0].header
        if sample % 4 == 0:
            balls.publish(BallState(header=header))
        if sample % 12 == 0:
            events.publish(Events(header=header))
        if sample % SAMPLES_PER_STROKE == 0:
            note("stroke", from_time(header.stamp))

    subscribe(node, topics.TF, on_poses)


def stock_referee(node) -> None:
    subscribe(node, topics.WORLD_EVENTS, lambda _: None)


def stock_render(node) -> None:
    subscribe(node, topics.TF, lambda m: note("/tf", from_time(m.transforms[0].header.stamp)))
    subscribe(node, topics.BALL_STATE, lambda m: note("/ball/state", from_time(m.header.stamp)))


def timed_sim():
    from sim_node.node import SimNode

    class TimedSim(SimNode):
        def start(self) -> None:
            super().start()
            self.subscribe(topics.BALL_CONTACTS, self._on_contact)
            line = self._people[2].line  # written after the other, so it has the last byte
            deliver = line.deliver

            def timed_deliver(now_ns: int) -> None:
                if line.next_arrival_ns <= now_ns:
                    note("written", line.next_arrival_ns)
                    deliver(now_ns)

            line.deliver = timed_deliver

        def _on_contact(self, contact) -> None:
            if contact.player:
                note("stroke", from_time(contact.header.stamp))

        def _set_up_camera(self, *_):
            return lambda: None

    return TimedSim


def timed_render():
    from render_node.node import RenderNode

    stamps = {
        "/tf": lambda data: wire.decode_transforms(data)[-1].stamp_ns,
        "/ball/state": wire.decode_stamp,
    }
    arrivals = []

    class TimedRender(RenderNode):
        def subscribe(self, topic, callback, **options):
            def timed(data) -> None:
                callback(data)
                arrivals.append((topic.name, time.time_ns(), data))

            return super().subscribe(topic, timed if topic.name in stamps else callback, **options)

        def close(self) -> None:
            notes.extend((topic, at_ns, stamps[topic](data)) for topic, at_ns, data in arrivals)

    return TimedRender


def main(role: str, file: str) -> None:
    if role.startswith("timed"):
        from courtside_ros.main_loop import run_node

        run_node(globals()[role](), role)
    else:
        rclpy.init()
        node = rclpy.create_node(role)
        globals()[role](node)
        # A callback may be publishing as ROS shuts down, which is a RuntimeError.
        with suppress(KeyboardInterrupt, RuntimeError, rclpy.executors.ExternalShutdownException):
            rclpy.spin(node)
    Path(file).write_bytes(pickle.dumps(notes))


if __name__ == "__main__":
    main(*sys.argv[1:3])
