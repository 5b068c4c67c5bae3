"""What the console hears of the graph. It exists only while someone needs it."""

import threading
import time
from collections import defaultdict
from contextlib import suppress
from functools import partial
from typing import Any

from console_node.meter import Meter
from courtside_core.clock import MS, NEVER_NS, SECOND
from courtside_core.compiled import compiling
from courtside_core.errors import CourtsideError
from courtside_core.frames import FrameTree
from courtside_core.names import PLAYERS, frame_of
from courtside_core.state import MatchState, Snapshot
from courtside_ros import topics, wire
from courtside_ros.node import Node
from courtside_ros.world_view import WorldView

_PARTS = ("racquet", "head")
_FRAMES = [frame_of(player, part) for player in PLAYERS for part in _PARTS]
_SILENT_S = 3.0
_STALE_NS = 2 * SECOND


class Watch:
    """Made and closed by the thread that spins ROS, and read by any."""

    def __init__(self, node: Node) -> None:
        self._node, self._lock = node, threading.Lock()
        self._frames, self._meters = FrameTree(), defaultdict[str, Meter](Meter)
        self._statuses: dict[str, tuple[float, Any]] = {}
        with compiling():
            self._frames.warm_up()
        for transform in node.game.static_transforms():
            self._frames.add(transform, static=True)
        self._began_s = time.monotonic()
        self._world = WorldView(node)
        moving = topics.TF._replace(qos=topics.reliable(1000))
        self._subscriptions = [
            node.subscribe(topics.TF_STATIC, partial(self._on_transforms, True), raw=True),
            node.subscribe(moving, partial(self._on_transforms, False), raw=True),
            node.subscribe(topics.DIAGNOSTICS, self._on_diagnostics),
        ]

    def close(self) -> None:
        self._world.close()
        for subscription in self._subscriptions:
            self._node.destroy_subscription(subscription)

    def latest(self) -> tuple[Snapshot, MatchState]:
        return self._world.snapshot(self._node.now_ns()), self._world.match

    def view(self) -> dict[str, Any]:
        """The match, and where everything that moves was last seen."""
        now_ns = self._node.now_ns()
        world, frames = self._world.snapshot(now_ns), {}
        with self._lock:
            for frame in _FRAMES:
                seen_ns = min(now_ns, self._frames.known_until_ns(frame) or 0)
                if now_ns - seen_ns < _STALE_NS and (pose := self._frames.pose(frame, seen_ns)):
                    frames[frame] = [round(metres, 2) for metres in pose.position]
        return {
            "match": vars(self._world.match),
            "balls": [ball.position for ball in world.balls],
            "frames": frames | {name: pose.position for name, pose in world.bodies.items()},
        }

    def health(self, expected: list[str]) -> list[dict[str, Any]]:
        statuses, rows = self._statuses, []
        for name in (*expected, *sorted(statuses.keys() - set(expected))):
            heard_s, status = statuses.get(name, (self._began_s, None))
            if time.monotonic() - heard_s > _SILENT_S:
                level, message = "silent", "nothing is coming from it"
            elif status is None:
                level, message = "unknown", ""
            else:
                level, message = "ok" if status.level == status.OK else "warn", status.message
            rows.append({"name": name, "level": level, "message": message, "values": self.of(name)})
        return rows

    def of(self, node: str) -> dict[str, str]:
        """The values in a node's diagnostics, unless it has fallen silent."""
        heard_s, status = self._statuses.get(node, (0.0, None))
        is_fresh = status and time.monotonic() - heard_s < _SILENT_S
        return {pair.key: pair.value for pair in status.values} if status and is_fresh else {}

    def quality(self, player: int, began_ns: int, ended_ns: int) -> dict[str, float | None]:
        """How one player was tracked and drawn in this time, which has just ended."""
        now_ns, drawing = self._node.now_ns(), self.of(f"player{player}_render")
        rate = _number(drawing.get("frames per second"))
        with self._lock:
            racquet, head = (self._meters[frame_of(player, part)] for part in _PARTS)
            return {
                "racquet_lost_ms": racquet.lost_ms(began_ns, ended_ns, now_ns),
                "head_lost_ms": head.lost_ms(began_ns, ended_ns, now_ns),
                "tracker_latency_ms": racquet.latency_ms(began_ns, ended_ns),
                "display_latency_ms": _number(drawing.get("latency_ms")) if rate else None,
                "frames_per_s": rate,
            }

    def recent_quality(self) -> list[dict[str, float | None]]:
        now_ns = self._node.now_ns()
        return [self.quality(player, now_ns - 2000 * MS, now_ns) for player in PLAYERS]

    def _on_transforms(self, static: bool, data: bytes) -> None:
        now_ns = self._node.now_ns()
        with self._lock:
            for transform in wire.decode_transforms(data):
                with suppress(CourtsideError):  # physics reports these
                    if static or transform.stamp_ns < now_ns + _STALE_NS:
                        self._frames.add(transform, static=static)
                # After each, because one message may hold several poses of a frame.
                for frame in _FRAMES:
                    if 0 < (known_ns := self._frames.known_until_ns(frame) or 0) < NEVER_NS:
                        self._meters[frame].note(known_ns, now_ns)

    def _on_diagnostics(self, array: Any) -> None:
        heard = {status.name: (time.monotonic(), status) for status in array.status}
        self._statuses = self._statuses | heard


def _number(text: str | None) -> float | None:
    try:
        return float(text or "")
    except ValueError:
        return None
