"""Trackers that another ROS node drives: PoseStamped topics, frames on TF, and a headset."""

import os
from collections import deque
from collections.abc import Iterable
from functools import partial
from typing import Any

from geometry_msgs.msg import PoseStamped

from courtside_core.clock import NEVER_NS
from courtside_core.errors import CourtsideError
from courtside_core.frames import FrameTree
from courtside_core.pose import Pose
from courtside_devices.device_clock import DeviceClock
from courtside_devices.tracking import Buttons, Clock, Report, Sample
from courtside_ros import messages, topics, wire
from courtside_ros.node import Node

_MOST_WAITING = 4096


class _Mailbox:
    """Hands samples from the thread that spins to the one that selects."""

    def __init__(self) -> None:
        self._waiting: deque[Report] = deque(maxlen=_MOST_WAITING)
        self._bell = os.eventfd(0, os.EFD_NONBLOCK)
        self._clocks: dict[str, DeviceClock] = {}

    def fileno(self) -> int:
        return self._bell

    def read(self, now: Clock) -> list[Report]:
        os.eventfd_read(self._bell)
        return [self._waiting.popleft() for _ in range(len(self._waiting))]

    def facts(self) -> dict[str, object]:
        return {}

    def close(self) -> None:
        """The subscriptions, and the bell that they ring, last as long as the node."""

    def _post(self, sensor: str, stamp_ns: int, now_ns: int, pose: Pose) -> None:
        if sensor not in self._clocks:
            self._clocks[sensor] = DeviceClock(may_be_ours=True)
        stamp_ns = self._clocks[sensor].to_host_ns(stamp_ns, now_ns) if stamp_ns else now_ns
        self._deliver([Sample(sensor, stamp_ns, pose)])

    def _deliver(self, reports: list[Report]) -> None:
        self._waiting.extend(reports)
        os.eventfd_write(self._bell, 1)


class PoseTopics(_Mailbox):
    def __init__(self, node: Node, names: Iterable[str]) -> None:
        super().__init__()
        self._node = node
        for name in names:
            topic = topics.Topic(name, PoseStamped, topics.best_effort(100))
            node.subscribe(topic, partial(self._on_pose, name))

    def _on_pose(self, name: str, message: Any) -> None:
        stamp_ns = messages.from_time(message.header.stamp)
        self._post(name, stamp_ns, self._node.now_ns(), messages.from_pose(message.pose))


class HeadsetTopics(_Mailbox):
    """What the player's renderer reads from OpenXR. Its stamps are on the game's clock already."""

    def __init__(self, node: Node, player: int, racquet: str) -> None:
        super().__init__()
        self._racquet = racquet
        node.subscribe(topics.HEADSET_POSES.of(player), self._on_poses, raw=True)
        node.subscribe(topics.HEADSET_JOY.of(player), self._on_joy)

    def _on_poses(self, data: bytes) -> None:
        seen = wire.decode_transforms(data)
        self._deliver([Sample(sensor, stamp_ns, pose) for stamp_ns, _, sensor, pose in seen])

    def _on_joy(self, joy: Any) -> None:
        if len(joy.axes) != 2 or not all(-1.0 <= axis <= 1.0 for axis in joy.axes):
            raise CourtsideError("the stick needs two axes, each from -1 to 1")
        held = sum(bool(down) << bit for bit, down in enumerate(joy.buttons))
        self._deliver([Buttons(self._racquet, held, (-joy.axes[0], joy.axes[1]))])


class TfFrames(_Mailbox):
    def __init__(self, node: Node, frames: Iterable[str], base: str) -> None:
        super().__init__()
        self._node, self._base, self.tree = node, base, FrameTree()
        self._posted_ns = dict.fromkeys(frames, 0)
        self._seen: set[str] = set()
        self.tree.warm_up()
        node.subscribe(topics.TF_STATIC, partial(self._on_transforms, True), raw=True)
        node.subscribe(topics.LATEST_TF, partial(self._on_transforms, False), raw=True)

    def facts(self) -> dict[str, object]:
        return {"frames": ", ".join(sorted(self._seen.copy())) or "none"}

    def _on_transforms(self, static: bool, data: bytes) -> None:
        now_ns = self._node.now_ns()
        for transform in wire.decode_transforms(data):
            if transform.child.startswith("player"):
                continue
            if transform.parent_from_child.is_sound():
                self.tree.add(transform, static=static)
                self._seen.add(transform.child)
            else:
                self._node.refuse("/tf", f"'{transform.child}' has an impossible pose")
        for frame, posted_ns in self._posted_ns.items():
            known_ns = self.tree.known_until_ns(frame, self._base) or 0
            if posted_ns < known_ns < NEVER_NS and (
                pose := self.tree.pose(frame, known_ns, self._base)
            ):
                self._posted_ns[frame] = known_ns
                self._post(frame, known_ns, now_ns, pose)
