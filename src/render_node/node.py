"""render_node: takes the newest data just before each frame, and draws what will be true."""

import os
import threading
import time
from typing import TYPE_CHECKING, Any

import numpy as np
from rcl_interfaces.msg import FloatingPointRange, ParameterDescriptor
from sensor_msgs.msg import Joy

from courtside_core.clock import MS, SECOND
from courtside_core.compiled import compiling
from courtside_core.errors import CourtsideError
from courtside_core.names import opponent_of
from courtside_core.pose import Pose
from courtside_core.state import Pointer
from courtside_ros import messages, topics
from courtside_ros.images import from_cloud, to_camera_info, to_image
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node
from courtside_ros.tf_listener import TfListener
from courtside_ros.world_view import WorldView
from render_node.gl import Canvas, renderer_name
from render_node.offscreen import open_offscreen_context
from render_node.painter import Painter
from render_node.projection import eye_views, view_from
from render_node.staging import Stage, Staging
from render_node.surface import Cloud, triangulate

if TYPE_CHECKING:
    from render_node.window import Window

_NICENESS = 10
_IMAGE_PERIOD_S = 1 / 30
_FASTEST_WINDOW_S = {True: 1 / 500, False: 1 / 60}  # by whether there is a GPU
_STALE_CLOUD_NS = SECOND


class RenderNode(Node):
    _window: "Window | None" = None
    _renderer = ""

    def start(self) -> None:
        super().start()
        self._player = player = self.own_player()
        display = self.game.rig.players[player].display
        if display is None:
            raise CourtsideError(f"the rig gives player{player} no display")
        self._display = display
        with compiling():
            self._staging, self._tf = Staging(self.game, player), TfListener(self)
            triangulate(np.zeros((2, 2, 4), np.float32))
        self._view = WorldView(self)
        self._cloud: tuple[int, str, Cloud] | None = None
        self._painted_cloud: Cloud | None = None
        self._frame_ns = 0
        self.subscribe(topics.POINTS.of(opponent_of(player)), self._on_cloud)
        self._input = self.publisher(topics.WINDOW_INPUT.of(player))
        self._images = [self.publisher(topics.EYE_IMAGE.of(player, eye)) for eye in topics.EYES]
        self._infos = [self.publisher(topics.EYE_INFO.of(player, eye)) for eye in topics.EYES]
        about = ParameterDescriptor(
            description="The distance between the player's pupils, in metres.",
            floating_point_range=[FloatingPointRange(from_value=0.0, to_value=0.1)],
        )
        self.declare_parameter("eye_distance_m", display.eye_distance_m, about)

    def work(self, stopping: threading.Event) -> None:
        os.nice(_NICENESS)  # of this thread and those that OpenGL starts; ROS keeps its priority
        if self._display.window and not self.launch.arguments.headless:
            self._open_window()
        else:
            open_offscreen_context()
        window = self._window
        self._renderer = renderer_name()
        self._painter = Painter(fine=window is None or window.has_gpu)
        self._painter.prepare(self._staging.scenery)
        canvas = Canvas(*self._display.front.pixels)
        period_s = _FASTEST_WINDOW_S[window.has_gpu] if window else _IMAGE_PERIOD_S
        began_s = image_due_s = 0.0
        while not stopping.wait(began_s + period_s - time.monotonic()):
            began_s = time.monotonic()
            if window:
                if not window.poll():
                    return
                self._draw_window(window)
                self._frame_ns += (
                    round((time.monotonic() - began_s) * SECOND) - self._frame_ns
                ) // 8
            wanted = any(each.get_subscription_count() for each in self._images + self._infos)
            if wanted and began_s >= image_due_s:
                image_due_s = began_s + 0.95 * _IMAGE_PERIOD_S
                self._publish_images(canvas)

    def close(self) -> None:
        if self._window:
            self._window.close()

    def health(self) -> tuple[list[str], dict[str, object]]:
        return [], {"renderer": self._renderer, "frame, ms": round(self._frame_ns / MS, 1)}

    def _open_window(self) -> None:
        from render_node.window import Window  # a headless machine may lack what GLFW loads

        panes = 1 if self._display.stereo == "mono" else 2
        title = f"Courtside: player {self._player}"
        self._window = Window(title, self._display.front.pixels, panes, self._on_input)

    def _on_input(self, pointer: Pointer, buttons: list[int]) -> None:
        header = messages.to_header(self.now_ns(), "")
        self._input.publish(Joy(header=header, axes=list(map(float, pointer)), buttons=buttons))

    def _on_cloud(self, cloud: Any) -> None:
        self._cloud = self.now_ns(), cloud.header.frame_id, from_cloud(cloud)

    def _stage(self, seen_ns: int) -> tuple[Stage, Pose | None]:
        """The stage, and the pose of the opponent's surface."""
        heard_ns, frame, cloud = self._cloud or (0, "", None)
        with self._tf.lock:
            frames, view = self._tf.frames, self._view
            stage = self._staging.stage(seen_ns, frames, view.snapshot(seen_ns), view.match)
            is_fresh = seen_ns - heard_ns < _STALE_CLOUD_NS
            surface_at = frames.pose(frame, seen_ns) if is_fresh else None
        if cloud is not None and cloud is not self._painted_cloud:
            self._painted_cloud = cloud
            self._painter.set_surface(cloud)
        self.counts["frames"] += 1
        return stage, surface_at

    def _eye_distance_m(self) -> float:
        return self.get_parameter("eye_distance_m").value

    def _draw_window(self, window: "Window") -> None:
        display = self._display
        stage, surface_at = self._stage(
            self.now_ns() + self._frame_ns + round(display.delay_ms * MS)
        )
        if display.stereo == "mono":
            views = [view_from(stage.head.position, display, stage.station)]
        else:
            views = eye_views(stage.head, self._eye_distance_m(), display, stage.station)
        for _, view in zip(window.panes(), views, strict=True):
            self._painter.draw(view, stage.items, surface_at)

    def _publish_images(self, canvas: Canvas) -> None:
        stamp_ns = self.now_ns()
        stage, surface_at = self._stage(stamp_ns)
        views = eye_views(stage.head, self._eye_distance_m(), self._display, stage.station)
        left_from_arena = views[0].arena_from_optical.inverse()
        for eye, view, images, infos in zip(
            topics.EYES, views, self._images, self._infos, strict=True
        ):
            canvas.begin()
            self._painter.draw(view, stage.items, surface_at)
            header = messages.to_header(stamp_ns, f"player{self._player}/{eye}_eye_optical")
            baseline_m = left_from_arena.apply(view.arena_from_optical.position)[0]
            images.publish(to_image(header, canvas.read(), "rgb8"))
            infos.publish(to_camera_info(header, view.lens, baseline_m))


def main() -> None:
    run_node(RenderNode, "render")
