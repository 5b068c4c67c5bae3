"""Stages a frame in a real camera's picture."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from courtside_core.augmented import Augmented, CameraView
from courtside_core.clock import SECOND
from courtside_core.names import PLAYERS, frame_of
from courtside_core.pose import Pose
from courtside_core.rig.camera import BODY_FROM_OPTICAL
from courtside_core.rig.display import Display
from courtside_core.state import Snapshot
from courtside_core.vectors import scale, sub
from courtside_ros import topics
from courtside_ros.images import from_camera_view
from courtside_ros.node import Node
from courtside_sports.game import Game
from render_node.painter import Placed
from render_node.people import Presence
from render_node.staging import News, Stage, Staging

_PANEL_EYES = (-0.6, 0.0, 1.3)  # from here, a station's panels fill a picture of this half height
_PANEL_SLOPE = 0.41
_SHRUNK = 0.1  # so that they are nearer than anything real
_UNLIT = 38
_WORLDS_KEPT, _SAME_MOMENT_NS = 15, SECOND // 10


class ViewFeed:
    def __init__(self, node: Node, viewer: int) -> None:
        self._node = node
        self._heard: tuple[int, CameraView | None] = 0, None
        if owner := node.game.rig.filmed_by(viewer):
            node.subscribe(topics.VIEW.of(owner), self._on_view)

    def latest(self, now_ns: int) -> CameraView | None:
        heard_ns, view = self._heard
        return view if abs(now_ns - heard_ns) < SECOND else None

    def _on_view(self, message: Any) -> None:
        self._heard = self._node.now_ns(), from_camera_view(message)


class AugmentedStaging(Staging):
    """With no camera, as in a replay, the picture is blank and everyone is an avatar."""

    def __init__(self, game: Game, player: int, room: Augmented) -> None:
        super().__init__(game, player)
        pixels = room.lens.height, room.lens.width
        blank = np.full((*pixels, 3), _UNLIT, np.uint8), np.zeros(pixels, np.uint16)
        self._view = self._blank = CameraView(room.arena_from_optical, room.lens, *blank)
        self._past: deque[Snapshot] = deque(maxlen=_WORLDS_KEPT)
        acted = {n: each.seat in ("bot", "mouse") for n, each in game.rig.players.items()}
        is_simulated = acted.get(game.rig.filmed_by(player))
        self._unfilmed = [n for n in PLAYERS if acted[n] != is_simulated]

    def stage(self, seen_ns: int, news: News, display: Display) -> Stage:
        self._view = news.view or self._blank
        stage = super().stage(seen_ns, news._replace(world=self._as_filmed(news.world)), display)
        station = frame_of(self._player, "station")
        in_room, panels = list[Placed](), list[Placed]()
        for placed in stage.items:
            is_panel = placed[0].frame == station and not placed[0].name.startswith("player")
            (panels if is_panel else in_room).append(placed)
        panels.sort(key=lambda placed: -placed[0].pose.position[0])
        items = in_room + [self._held_up(panel, stage.head) for panel in panels]
        return stage._replace(items=items, view=self._view)

    def _as_filmed(self, newest: Snapshot) -> Snapshot:
        """The world of the picture's own moment, so that a handle stays in the hand."""
        if not self._past or self._past[-1].stamp_ns != newest.stamp_ns:
            self._past.append(newest)
        nearest = min(self._past, key=lambda world: abs(world.stamp_ns - self._view.stamp_ns))
        return nearest if abs(nearest.stamp_ns - self._view.stamp_ns) < _SAME_MOMENT_NS else newest

    def _viewpoint(self, *_: Any) -> tuple[Pose, Pose]:
        camera = self._view.arena_from_optical @ BODY_FROM_OPTICAL.inverse()
        return camera, camera

    def _people(self, news: News) -> Mapping[int, Presence]:
        return {
            n: news.people.get(n, Presence()) for n in (self._unfilmed if news.view else PLAYERS)
        }

    def _held_up(self, panel: Placed, camera: Pose) -> Placed:
        """What would stand before the player stands before the camera, fitted to its lens."""
        (item, _), lens = panel, self._view.lens
        fit = _SHRUNK * lens.height / 2 / lens.fy / _PANEL_SLOPE
        ahead, left, up = sub(item.pose.position, _PANEL_EYES)
        pose = Pose((_SHRUNK * ahead, fit * left, fit * up), item.pose.orientation)
        return replace(item, size=scale(item.size, fit)), camera @ pose
