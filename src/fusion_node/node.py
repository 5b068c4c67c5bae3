"""fusion_node: each of a player's cameras' clouds in; one mesh out."""

import os
import threading
from functools import partial
from typing import Any

import numpy as np
from std_srvs.srv import Trigger

from courtside_core.body.fusion import Floats32, fused
from courtside_core.body.held_out import held_out_psnr_db
from courtside_core.clock import MS
from courtside_core.compiled import compiling
from courtside_core.errors import CourtsideError
from courtside_core.names import depth_node_of, frame_of
from courtside_ros import messages, topics
from courtside_ros.cloud_feed import CloudFeed
from courtside_ros.images import to_body_mesh
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node

_NICENESS = 10
_FURTHEST_APART_NS = 120 * MS  # cameras run freely, and an older cloud would add a second arm
_POLL_S = 0.008


class FusionNode(Node):
    def start(self) -> None:
        super().start()
        self._player = player = self.own_player()
        self._cameras = self.game.rig.players[player].cameras
        with compiling():
            fused([np.random.default_rng(0).uniform(0, 0.05, (3, 3, 4)).astype(np.float32)])
        self._clouds: dict[str, tuple[int, Floats32]] = {}
        self._news = threading.Event()
        self._meshes = self.publisher(topics.BODY_MESH.of(player))
        self._feeds = [
            CloudFeed(self, player, name, partial(self._on_cloud, name)) for name in self._cameras
        ]
        self.create_service(Trigger, f"/player{player}/body/check", self._check)

    def work(self, stopping: threading.Event) -> None:
        os.nice(_NICENESS)
        while not stopping.wait(_POLL_S):
            stamp_ns, clouds = self._together()
            if self._news.is_set() and len(clouds) > 1 and self._meshes.get_subscription_count():
                self._news.clear()
                header = messages.to_header(stamp_ns, frame_of(self._player, "station"))
                self._meshes.publish(to_body_mesh(header, fused(list(clouds.values()))))
                self.counts["meshes"] += 1

    def health(self) -> tuple[list[str], dict[str, object]]:
        stamp_ns, clouds = self._together()
        is_stale = self.now_ns() - stamp_ns > 1000 * MS
        missing = [name for name in self._cameras if is_stale or name not in clouds]
        problems = [f"no cloud from {depth_node_of(self._player, name)}" for name in missing]
        return problems, {key: fact for feed in self._feeds for key, fact in feed.facts().items()}

    def _on_cloud(self, camera: str, stamp_ns: int, cloud: Floats32) -> None:
        self._clouds = self._clouds | {camera: (stamp_ns, cloud)}
        if camera == next(iter(self._together()[1])):  # one camera sets the pace
            self._news.set()

    def _together(self) -> tuple[int, dict[str, Floats32]]:
        latest = self._clouds
        newest_ns = max((stamp_ns for stamp_ns, _ in latest.values()), default=0)
        oldest_ns = newest_ns - _FURTHEST_APART_NS
        return newest_ns, {name: c for name, (at_ns, c) in latest.items() if at_ns >= oldest_ns}

    def _check(self, _: Any, response: Any) -> Any:
        _, clouds = self._together()
        try:
            if len(clouds) < 3:
                raise CourtsideError("holding a camera out needs clouds from at least three")
            scores = []
            for index, name in enumerate(clouds):
                pose = self._cameras[name].station_from_optical
                psnr_db = held_out_psnr_db(list(clouds.values()), index, pose)
                scores.append(f"{depth_node_of(self._player, name)}: {psnr_db:.1f} dB")
            response.message = "; ".join(scores)
            response.success = True
        except CourtsideError as error:
            response.message = str(error)
        return response


def main() -> None:
    run_node(FusionNode, "fusion")
