"""skeleton_node: every source's view of each local player in; their skeletons and joints out."""

import threading
from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np
from visualization_msgs.msg import MarkerArray

from courtside_core.body.merging import Merger
from courtside_core.body.skeleton import Skeleton, layout_of
from courtside_core.clock import MS, SECOND
from courtside_core.compiled import compiling
from courtside_core.errors import CourtsideError
from courtside_core.names import frame_of
from courtside_core.pose import Pose
from courtside_core.rig.camera import BODY_FROM_OPTICAL
from courtside_core.rig.skeletons import SkeletonSource
from courtside_devices.bvh import read_skeletons
from courtside_ros import messages, topics, wire
from courtside_ros.cloud_feed import CloudFeed
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node
from courtside_ros.tf_listener import TfListener
from skeleton_node.crowd import assigned

_AZURE_KINECT = layout_of((26, 27), (5, 6, 7, 18, 19, 20), (12, 13, 14, 22, 23, 24))
_AZURE_JOINTS, _AZURE_CONFIDENCE = 32, 0.7  # its markers carry none of their own
_FILE_PERIOD_S = 1 / 30
_SHORTEST_PERIOD_NS = 14 * MS
_MOST_BODIES = 16


class SkeletonNode(Node):
    def start(self) -> None:
        super().start()
        players = self.launch.players_here("skeleton")
        self._mergers = {number: Merger() for number, player in players.items() if player.skeletons}
        self._skeletons = {n: self.publisher(topics.SKELETON.of(n)) for n in self._mergers}
        self._published_ns = dict.fromkeys(self._mergers, 0)
        self._tf, self._lock = self.publisher(topics.TF), threading.Lock()
        self._clouds: dict[tuple[int, str], tuple[int, Any]] = {}
        self._model: Any = None
        shared: dict[tuple[str, str], dict[int, SkeletonSource]] = defaultdict(dict)
        for number, player in players.items():
            for source in player.skeletons:
                if source.file:
                    self.create_timer(
                        _FILE_PERIOD_S,
                        partial(self._play, number, source, *read_skeletons(source.file)),
                    )
                elif source.type == "camera":
                    self._watch_camera(number, source.camera)
                else:
                    shared[source.type, source.topic][number] = source
        with compiling():
            self._frames = TfListener(self, moving=False).frames
        for (kind, name), sources in shared.items():
            is_ours = kind == "skeleton"
            topic = topics.Topic(
                name, topics.SKELETON.type if is_ours else MarkerArray, topics.best_effort(10)
            )
            self.subscribe(
                topic, partial(self._on_skeleton if is_ours else self._on_markers, sources)
            )

    def work(self, stopping: threading.Event) -> None:
        """The pose model is slow, so it takes only each camera's newest cloud."""
        while not stopping.wait(0.005 if self._model else 1.0):
            for key in list(self._clouds):
                if found := self._model.find(*self._clouds.pop(key)):
                    self._add({key[0]: [found]})

    def health(self) -> tuple[list[str], dict[str, object]]:
        now_ns = self.now_ns()
        unseen = [n for n, merger in self._mergers.items() if now_ns - merger.stamp_ns > SECOND]
        facts: dict[str, object] = {
            f"player{n} T-pose": "not yet held" if merger.lengths_m is None else "measured"
            for n, merger in self._mergers.items()
        }
        return [f"no source sees player{n}'s body" for n in unseen], facts

    def _watch_camera(self, player: int, camera: str) -> None:
        from courtside_devices.pose_model import PoseModel  # MediaPipe is an extra

        self._model = self._model or PoseModel()
        CloudFeed(
            self, player, camera, lambda *cloud: self._clouds.update({(player, camera): cloud})
        )

    def _play(
        self, player: int, source: SkeletonSource, period_s: float, frames: list[Skeleton]
    ) -> None:
        now_ns = self.now_ns()
        frame = frames[int(now_ns / SECOND / period_s) % len(frames)]._replace(stamp_ns=now_ns)
        self._add({player: [frame.moved(source.placement.pose if source.placement else Pose())]})

    def _on_skeleton(self, sources: dict[int, SkeletonSource], message: Any) -> None:
        self._on_bodies(sources, message.header, [messages.from_skeleton(message)], Pose())

    def _on_markers(self, sources: dict[int, SkeletonSource], array: Any) -> None:
        """A marker's id is 100 times its body's, plus its joint's."""
        points: dict[int, Any] = defaultdict(lambda: np.full((_AZURE_JOINTS, 3), np.nan))
        for marker in array.markers[: _MOST_BODIES * _AZURE_JOINTS]:
            if marker.id % 100 < _AZURE_JOINTS:
                points[marker.id // 100][marker.id % 100] = messages.from_xyz(marker.pose.position)
        if points:
            sure = np.full(_AZURE_JOINTS, _AZURE_CONFIDENCE)
            bodies = [
                Skeleton.from_landmarks(0, each, sure, _AZURE_KINECT) for each in points.values()
            ]
            self._on_bodies(sources, array.markers[0].header, bodies, BODY_FROM_OPTICAL)

    def _on_bodies(
        self, sources: dict[int, SkeletonSource], header: Any, bodies: list[Skeleton], axes: Pose
    ) -> None:
        """`axes` is the header's frame in the one that a placement means."""
        now_ns, stamp_ns = self.now_ns(), messages.from_time(header.stamp) + self.clock_offset_ns
        if not 0 <= now_ns - stamp_ns < SECOND // 2:  # by another clock, or by none
            stamp_ns = now_ns
        seen = {}
        for player, source in sources.items():
            station = frame_of(player, "station")
            placed = source.placement and source.placement.pose @ axes
            if not (pose := placed or self._frames.pose(header.frame_id, stamp_ns, station)):
                raise CourtsideError(
                    f"/tf_static does not join '{header.frame_id}' to '{station}'; give a placement"
                )
            seen[player] = [body._replace(stamp_ns=stamp_ns).moved(pose) for body in bodies]
        self._add(seen)

    def _add(self, seen: dict[int, list[Skeleton]]) -> None:
        with self._lock:
            for player, view in assigned(seen, self._mergers).items():
                merger = self._mergers[player]
                merger.add(view)
                if abs(merger.stamp_ns - self._published_ns[player]) >= _SHORTEST_PERIOD_NS:
                    skeleton, self._published_ns[player] = merger.skeleton, merger.stamp_ns
                    self._skeletons[player].publish(messages.to_skeleton(skeleton, player))
                    self._tf.publish(wire.encode_transforms(skeleton.transforms(player)))
                    self.counts[f"player{player} skeletons"] += 1


def main() -> None:
    run_node(SkeletonNode, "skeleton")
