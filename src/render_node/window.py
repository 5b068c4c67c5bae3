"""The windows of one display: one for each screen, or two if each eye has its own output."""

import time
from collections.abc import Callable
from typing import Any

import glfw
from OpenGL import GL

from courtside_core.clock import MS, SECOND
from courtside_core.errors import CourtsideError, not_one_of
from courtside_core.rig.display import Display, Screen, Stereo
from render_node.gl import renderer_name
from render_node.inputs import Inputs
from render_node.painter import Level
from render_node.staging import Stage
from render_node.stereo import LEFT, RIGHT, Target, grid_of, pane
from render_node.studio import Studio


class Window:
    def __init__(
        self, title: str, display: Display, screen: str, eye: int, studio: Callable[[], Studio]
    ) -> None:
        self.screen, self._stereo, self._eye = screen, display.stereo, eye
        self._handle = _create(title, display.screens[screen], display.stereo, eye)
        self.begin()
        glfw.swap_interval(1)
        self.studio = studio()
        # On a monitor of its own, the picture is the screen; in a window, it keeps its shape.
        width, height = display.screens[screen].pixels
        self._aspect = None if glfw.get_window_monitor(self._handle) else width / height

    def listen(self, inputs: Inputs, *, to_pointer: bool) -> None:
        def on_key(_: Any, key: int, _code: int, action: int, _modifiers: int) -> None:
            if action != glfw.REPEAT or key == glfw.KEY_BACKSPACE:
                inputs.key(key, action != glfw.RELEASE)
            if inputs.wants_to_leave:
                glfw.set_window_should_close(self._handle, True)

        def on_pointer(_: Any, x: float, y: float) -> None:
            size = glfw.get_window_size(self._handle)
            left, bottom, width, height = pane(self._stereo, LEFT, size, self._aspect)
            inputs.point(2 * (x - left) / width - 1, 2 * (size[1] - y - bottom) / height - 1)

        glfw.set_key_callback(self._handle, on_key)
        glfw.set_char_callback(self._handle, lambda _, code: inputs.type(chr(code)))
        glfw.set_mouse_button_callback(
            self._handle, lambda _, n, down, _m: inputs.click(n, bool(down))
        )
        glfw.set_scroll_callback(self._handle, lambda _, _x, notches: inputs.on_scroll(notches))
        if to_pointer:
            glfw.set_cursor_pos_callback(self._handle, on_pointer)

    @property
    def is_closed(self) -> bool:
        return bool(glfw.window_should_close(self._handle))

    def begin(self) -> None:
        glfw.make_context_current(self._handle)

    def stop_waiting_for_the_monitor(self) -> None:
        self.begin()
        glfw.swap_interval(0)

    def target(self) -> Target:
        is_quad = self._stereo == "quad_buffer"
        buffers = [GL.GL_BACK_LEFT, GL.GL_BACK_RIGHT] if is_quad else [GL.GL_BACK_LEFT]
        is_placed = self._stereo == "row_interleaved" and self._aspect
        top_row = glfw.get_window_pos(self._handle)[1] if is_placed else 0
        width, height = glfw.get_framebuffer_size(self._handle)
        return Target(0, (max(1, width), max(1, height)), buffers, self._aspect, top_row, self._eye)

    def show(self) -> None:
        self.begin()
        glfw.swap_buffers(self._handle)

    def finish(self) -> None:
        self.begin()
        GL.glFinish()


class Windows(list[Window]):
    def __init__(
        self, title: str, display: Display, inputs: Inputs, studio: Callable[[], Studio]
    ) -> None:
        glfw.ERROR_REPORTING = {glfw.FEATURE_UNAVAILABLE: "ignore", None: "raise"}
        eyes = (
            {LEFT: "left eye", RIGHT: "right eye"}
            if display.stereo == "two_outputs"
            else {LEFT: ""}
        )
        try:
            glfw.init()
            for screen in display.screens:
                for eye, side in eyes.items():
                    words = title, screen if len(display.screens) > 1 else "", side
                    self.append(
                        Window(", ".join(filter(None, words)), display, screen, eye, studio)
                    )
                    self[-1].listen(inputs, to_pointer=screen == self[0].screen)
            self.period_s = 1 / (glfw.get_video_mode(glfw.get_primary_monitor()).refresh_rate or 60)
        except glfw.GLFWError as error:
            wanted = "quad-buffered window" if display.stereo == "quad_buffer" else "window"
            raise CourtsideError(f"cannot open a {wanted}: {error}") from None
        has_gpu = not renderer_name().startswith(("llvmpipe", "softpipe"))
        self.shortest_period_s = 1 / 500 if has_gpu else 1 / 60
        self._frame_ns, self._began_s = 0, 0.0

    def facts(self) -> dict[str, object]:
        return {}

    def poll(self) -> bool:
        """Hand on the input. False once the player has closed a window."""
        glfw.poll_events()
        return not any(window.is_closed for window in self)

    def begin_frame(self, display: Display) -> int | None:
        """How long it will be until this frame is seen."""
        self._began_s = time.monotonic()
        return self._frame_ns + round(display.delay_ms * MS)

    def draw(self, stage: Stage, display: Display, level: Level) -> None:
        for window in self:
            window.begin()
            window.studio.draw(
                stage, display, window.screen, window.target(), display.stereo, level
            )
            window.finish()

    def show(self) -> None:
        for window in self:
            window.show()
        for window in self:
            window.finish()  # or the driver queues frames, and each shows older poses
        self._frame_ns += (round((time.monotonic() - self._began_s) * SECOND) - self._frame_ns) // 8

    def close(self) -> None:
        glfw.terminate()


def _create(title: str, screen: Screen, stereo: Stereo, eye: int) -> Any:
    glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
    glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
    glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
    glfw.window_hint(glfw.STEREO, stereo == "quad_buffer")
    glfw.window_hint(glfw.AUTO_ICONIFY, False)  # or one wall goes dark when another gets the focus
    if name := (screen.right_monitor if eye == RIGHT else screen.monitor):
        monitor = _monitor(name)
        return glfw.create_window(*glfw.get_video_mode(monitor).size, title, monitor, None)
    width, height = (n * each for n, each in zip(grid_of(stereo), screen.pixels, strict=True))
    _, _, most_width, most_height = glfw.get_monitor_workarea(glfw.get_primary_monitor())
    share = min(1.0, most_width / width, most_height / height)
    return glfw.create_window(round(share * width), round(share * height), title, None, None)


def _monitor(name: str) -> Any:
    monitors = {glfw.get_monitor_name(each).decode(): each for each in glfw.get_monitors()}
    for number, (known, monitor) in enumerate(monitors.items()):
        if name.lower() in (known.lower(), str(number)):
            return monitor
    raise CourtsideError(f"there is no monitor '{name}'. {not_one_of(name, monitors)}")
