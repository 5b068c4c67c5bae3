"""render_node: takes the newest data just before each frame, and draws what will be true."""

import os
import threading
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from sensor_msgs.msg import Joy

from courtside_core.clock import MS, SECOND
from courtside_core.compiled import compiling
from courtside_core.errors import CourtsideError
from courtside_core.names import frame_of
from courtside_core.rig.display import Display
from courtside_core.state import Pointer
from courtside_ros import messages, topics
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node
from courtside_ros.tf_listener import TfListener
from courtside_ros.world_view import WorldView
from render_node.augmenting import AugmentedStaging, ViewFeed
from render_node.cameras import Cameras
from render_node.company import Company
from render_node.director import SPECTATOR, Director
from render_node.gl import renderer_name
from render_node.offscreen import open_offscreen_context
from render_node.poster import PosterFeed
from render_node.quality import Governor
from render_node.robots import watch_robots
from render_node.spectating import Operator
from render_node.staging import News, Stage, Staging
from render_node.studio import Studio
from render_node.surface import lit_surface
from render_node.switches import Switches

if TYPE_CHECKING:
    from render_node.headset.output import Headset
    from render_node.video import Video
    from render_node.window import Windows

_NICENESS = 10
_IMAGE_PERIOD_S = 1 / 30


class RenderNode(Node):
    follows_time_back = True

    def start(self) -> None:
        super().start()
        self._player = player = self.own_player(may_spectate=True)
        display = self.game.rig.players[player].display if player else SPECTATOR
        if display is None:
            raise CourtsideError(f"the rig gives player{player} no display")
        director = None if player else Director(is_free=self.launch.arguments.spectator == "free")
        self._operator = director and Operator(self, director)
        room = self.game.augmented if player else None
        self._real = room and ViewFeed(self, player)
        with compiling():
            self._staging = (
                AugmentedStaging(self.game, player, room)
                if room
                else Staging(self.game, player, director)
            )
            self._tf = TfListener(self, moving_topic=topics.LATEST_TF)
            lit_surface(np.zeros((2, 2, 4), np.float32))
        self._switches, self._view = Switches(self, display), WorldView(self)
        self.hurry(*self._tf.subscriptions, self._view.ball_subscription)
        self._cameras = Cameras(self, player)
        self._input = self.publisher(topics.WINDOW_INPUT.of(player)) if player else None
        self._company = Company(self, player)
        self._poster = display.poster and PosterFeed(self, player, display.poster)
        self._facts: dict[str, object] = {}
        self._sampled_ns = 0
        is_live = player and not self.is_replaying  # a replay shows a headset's view on screen
        self._is_worn = is_live and self.game.rig.headset_of(player)
        self._company.want(display.opponent)
        self.add_post_set_parameters_callback(
            lambda _: self._company.want(self._switches.display.opponent)
        )
        watch_robots(self, self._staging.show_robots)

    def work(self, stopping: threading.Event) -> None:
        os.nice(_NICENESS)  # of this thread and those that OpenGL starts; ROS keeps its priority
        with ExitStack() as stack:
            windows, video = self._open_windows(stack), self._open_video(stack)
            if not windows:
                open_offscreen_context()
            studio = windows[-1].studio if windows else Studio(self._staging)
            self._facts["renderer"] = renderer_name()
            self._photograph(studio, None, publish=False)  # makes the pictures and shaders now
            output = self._open_headset(windows, stack) if windows and self._is_worn else windows
            governor = Governor(output.period_s if output else _IMAGE_PERIOD_S)
            period_s = output.shortest_period_s if output else _IMAGE_PERIOD_S
            began_s = image_due_s = 0.0
            while not stopping.wait(began_s + period_s - time.monotonic()):
                began_s = time.monotonic()
                if output and not self._show(output, governor):
                    return
                if began_s >= image_due_s and (video or self._cameras.are_watched):
                    image_due_s = began_s + 0.95 * _IMAGE_PERIOD_S
                    self._photograph(studio, video, publish=self._cameras.are_watched)
                    self.counts["frames"] += not windows

    def health(self) -> tuple[list[str], dict[str, object]]:
        return [], self._facts | self._company.facts()

    def _open_windows(self, stack: ExitStack) -> "Windows | None":
        if not self.launch.has_window(self._player):
            return None
        if self._is_worn:  # runtimes share pictures through GLX, even on a Wayland desktop
            os.environ["PYGLFW_LIBRARY_VARIANT"] = "x11"
        # A headless machine may lack what GLFW loads.
        from render_node.inputs import Inputs, gamepad
        from render_node.window import Windows

        if operator := self._operator:
            inputs = Inputs(operator.drag, self._switches.toggle, operator.scroll, None)
        else:
            inputs = Inputs(
                self._on_input, self._switches.toggle, lambda _: None, self._company.chat
            )
        pad = sum(
            self.launch.has_window(n)
            for n in self.launch.players_here("render")
            if n < (self._player or 3)
        )
        self._poll_inputs = lambda: inputs.poll(gamepad(pad))
        title = f"Courtside: player {self._player}" if self._player else "Courtside: spectator"
        display = self._switches.display.as_a_mirror() if self._is_worn else self._switches.display
        windows = Windows(title, display, inputs, partial(Studio, self._staging))
        stack.callback(windows.close)
        return windows

    def _open_headset(self, mirror: "Windows", stack: ExitStack) -> "Headset":
        from render_node.headset.output import Headset  # pyopenxr is an extra

        return Headset(self, self._player, mirror, stack)

    def _open_video(self, stack: ExitStack) -> "Video | None":
        if self._player or not self.launch.arguments.video:
            return None
        from render_node.video import Video  # PyAV is an extra

        video = Video(Path(self.launch.arguments.video).expanduser(), SPECTATOR.front.pixels)
        stack.callback(video.close)
        return video

    def _on_input(self, pointer: Pointer, buttons: list[int]) -> None:
        if self._input:
            header = messages.to_header(self.now_ns(), "")
            self._input.publish(Joy(header=header, axes=list(map(float, pointer)), buttons=buttons))

    def _stage(self, now_ns: int, ahead_ns: int, display: Display) -> Stage:
        extras = (
            self._company.present(now_ns),
            self._company.chat.lines(now_ns),
            self._poster.items if self._poster else [],
            self._real.latest(now_ns) if self._real else None,
        )
        with self._tf.lock:
            frames, view = self._tf.frames, self._view
            self._sampled_ns = frames.known_until_ns(frame_of(self._player, "racquet")) or 0
            news = News(now_ns, frames, view.snapshot(now_ns), view.match, *extras)
            return self._staging.stage(now_ns + ahead_ns, news, display)

    def _show(self, output: "Windows | Headset", governor: Governor) -> bool:
        """False once the player has closed a window, or chosen to leave."""
        if not output.poll() or (self._view.match.phase == "exit" and not self.is_replaying):
            return False
        self._poll_inputs()
        self._facts = self._facts | output.facts()
        display = self._switches.display
        if (ahead_ns := output.begin_frame(display)) is None:
            return True
        began_s = time.monotonic()
        level = governor.level if display.quality == "auto" else display.quality
        output.draw(self._stage(self.now_ns(), ahead_ns, display), display, level)
        if display.quality == "auto":
            governor.note(began_s, time.monotonic() - began_s)
        output.show()
        self.counts["frames"] += 1
        self._note_frame(level)
        return True

    def _photograph(self, studio: Studio, video: "Video | None", *, publish: bool) -> None:
        stamp_ns, display = self.now_ns(), self._switches.display
        display = display.model_copy(update={"swap_eyes": False})  # that is the screen's affair
        level = "medium" if display.quality == "auto" else display.quality
        stage = self._stage(stamp_ns, 0, display)
        pictures = studio.photograph(stage, display, self._cameras.eyes, level)
        if publish:
            self._cameras.publish(stamp_ns, stage, display, pictures)
            if not self.launch.has_window(self._player):
                self._note_frame(level)
        if video:
            video.add(stamp_ns, pictures[0])

    def _note_frame(self, level: str) -> None:
        self._facts["quality"] = level
        if 0 <= (age_ns := self.now_ns() - self._sampled_ns) < SECOND:
            self._facts["latency_ms"] = round(age_ns / MS, 1)


def main() -> None:
    run_node(RenderNode, "render")
