"""Draws each frame from where the runtime says that the eyes will be, and mirrors it."""

import ctypes
import time
from contextlib import ExitStack
from typing import Any

import xr
from OpenGL import GL

from courtside_core.pose import Pose
from courtside_core.rig.display import Display
from courtside_ros.node import Node
from render_node.headset.geometry import view_of, without_roll
from render_node.headset.link import Link
from render_node.headset.runtime import STEREO, Runtime, explained, pose_of
from render_node.headset.swapchain import Swapchain
from render_node.painter import Level
from render_node.staging import Stage
from render_node.stereo import LEFT, Target, pane
from render_node.window import Windows

_IDLE_S = 0.05
_VALID = xr.ViewStateFlags.POSITION_VALID_BIT | xr.ViewStateFlags.ORIENTATION_VALID_BIT


class Headset:
    period_s = 1 / 180  # so that `quality: auto` steps down as soon as it would miss 90 Hz
    shortest_period_s = 0.0  # the runtime sets the pace

    def __init__(self, node: Node, player: int, windows: Windows, stack: ExitStack) -> None:
        """The one window lends its OpenGL context and its keyboard, and shows the left eye."""
        rig = node.game.rig
        self._station_from_room = rig.players[player].station_from_tracker(rig.headset_of(player))
        self._windows, self._mirror = windows, windows[0]
        self._mirror.stop_waiting_for_the_monitor()
        stack.enter_context(explained("the headset has failed"))
        self._runtime = runtime = Runtime(stack)
        advice = xr.enumerate_view_configuration_views(runtime.instance, runtime.system, STEREO)
        self._swapchains = [Swapchain(runtime, each) for each in advice]
        Link(node, player, runtime, stack)
        self._seen_at = 0
        self._views: list[Any] = []

    def facts(self) -> dict[str, object]:
        return {"headset": self._runtime.name, "session": self._runtime.state.name.lower()}

    def poll(self) -> bool:
        return self._windows.poll() and self._runtime.poll()

    def begin_frame(self, display: Display) -> int | None:
        """Waits for its turn. None if there is nothing to draw, as when nobody wears it."""
        if not self._runtime.is_running:
            time.sleep(_IDLE_S)
            return None
        frame = xr.wait_frame(self._runtime.session)
        xr.begin_frame(self._runtime.session)
        self._seen_at, self._views = frame.predicted_display_time, []
        if not frame.should_render:
            self.show()
            return None
        return self._seen_at - self._runtime.now()

    def draw(self, stage: Stage, display: Display, level: Level) -> None:
        runtime = self._runtime
        wanted = xr.ViewLocateInfo(STEREO, self._seen_at, runtime.room)
        state, located = xr.locate_views(runtime.session, wanted)
        if state.view_state_flags & _VALID != _VALID:
            return
        eyes = [pose_of(each.pose) for each in located]
        if display.roll_lock and (head := runtime.locate(runtime.head, self._seen_at)):
            eyes = without_roll(head, eyes)
        for side, (eye, found, chain) in enumerate(
            zip(eyes, located, self._swapchains, strict=True)
        ):
            fov = found.fov
            angles = fov.angle_left, fov.angle_right, fov.angle_up, fov.angle_down
            view = view_of(self._in_arena(stage, eye), angles, chain.size)
            with chain.next_target() as target:
                self._mirror.studio.draw_view(stage, view, target, level)
                if side == LEFT:
                    _copy(target, self._mirror.target())
            self._views.append(xr.CompositionLayerProjectionView(found.pose, fov, chain.picture))

    def show(self) -> None:
        layers = []
        if self._views:
            layer = xr.CompositionLayerProjection(space=self._runtime.room, views=self._views)
            layers.append(ctypes.byref(layer))
        xr.end_frame(self._runtime.session, xr.FrameEndInfo(self._seen_at, layers=layers))
        if layers:
            self._mirror.show()

    def _in_arena(self, stage: Stage, in_room: Pose) -> Pose:
        return stage.station @ self._station_from_room @ in_room


def _copy(eye: Target, window: Target) -> None:
    x, y, width, height = pane("mono", LEFT, window.size, eye.size[0] / eye.size[1])
    GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, eye.framebuffer)
    GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, window.framebuffer)
    GL.glClear(GL.GL_COLOR_BUFFER_BIT)
    onto = x, y, x + width, y + height
    GL.glBlitFramebuffer(0, 0, *eye.size, *onto, GL.GL_COLOR_BUFFER_BIT, GL.GL_LINEAR)
