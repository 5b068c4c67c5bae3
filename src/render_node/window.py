"""A window to draw in, and the raw input that it gets."""

from collections.abc import Callable, Iterator
from typing import Any

import glfw
from OpenGL import GL

from courtside_core.errors import CourtsideError
from courtside_core.state import ACT_BUTTON, BUTTONS, PAUSE_BUTTON, QUIT_BUTTON, Pointer
from courtside_core.vectors import clamp
from render_node.gl import SAMPLES, renderer_name

_KEYS = {glfw.KEY_SPACE: ACT_BUTTON, glfw.KEY_P: PAUSE_BUTTON, glfw.KEY_Q: QUIT_BUTTON}


class Window:
    def __init__(
        self,
        title: str,
        pixels: tuple[int, int],
        panes: int,
        on_input: Callable[[Pointer, list[int]], None],
    ) -> None:
        """`panes` pictures of that size lie side by side."""
        self._aspect, self._panes, self._on_input = pixels[0] / pixels[1], panes, on_input
        self._pointer, self._buttons, self._has_moved = Pointer(), [0] * BUTTONS, False
        glfw.ERROR_REPORTING = {glfw.FEATURE_UNAVAILABLE: "ignore", None: "raise"}
        try:
            glfw.init()
            glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
            glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
            glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
            self.has_gpu = _has_gpu()
            glfw.window_hint(glfw.SAMPLES, SAMPLES if self.has_gpu else 0)
            self._handle = glfw.create_window(panes * pixels[0], pixels[1], title, None, None)
            glfw.make_context_current(self._handle)
            glfw.swap_interval(1)
        except glfw.GLFWError as error:
            raise CourtsideError(f"cannot open a window: {error}") from None
        glfw.set_cursor_pos_callback(self._handle, self._on_pointer)
        glfw.set_key_callback(self._handle, self._on_key)
        glfw.set_mouse_button_callback(
            self._handle, lambda _w, _b, down, _m: self._set(ACT_BUTTON, down)
        )

    def poll(self) -> bool:
        """Hand on the input. False once the player has closed the window."""
        glfw.poll_events()
        if self._has_moved:
            self._has_moved = False
            self._on_input(self._pointer, self._buttons)
        return not glfw.window_should_close(self._handle)

    def panes(self) -> Iterator[None]:
        """Makes each pane the one drawn into, in turn, and then shows the frame."""
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, 0)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        for pane in range(self._panes):
            GL.glViewport(
                *map(round, self._rectangle(pane, glfw.get_framebuffer_size(self._handle)))
            )
            yield
        glfw.swap_buffers(self._handle)
        GL.glFinish()  # or the driver queues frames, and each shows older poses

    def close(self) -> None:
        glfw.terminate()

    def _rectangle(self, pane: int, window: tuple[int, int]) -> tuple[float, float, float, float]:
        """The picture keeps its shape, in the middle of its share of the window."""
        share = window[0] / self._panes
        width = max(1.0, min(share, window[1] * self._aspect))
        height = width / self._aspect
        return (pane + 0.5) * share - width / 2, (window[1] - height) / 2, width, height

    def _on_pointer(self, _: Any, x: float, y: float) -> None:
        left, top, width, height = self._rectangle(0, glfw.get_window_size(self._handle))
        right, up = 2 * (x - left) / width - 1, 1 - 2 * (y - top) / height
        self._pointer, self._has_moved = Pointer(clamp(right, -1, 1), clamp(up, -1, 1)), True

    def _on_key(self, _: Any, key: int, _code: int, action: int, _modifiers: int) -> None:
        if key == glfw.KEY_ESCAPE:
            glfw.set_window_should_close(self._handle, True)
        elif key in _KEYS and action != glfw.REPEAT:
            self._set(_KEYS[key], action)

    def _set(self, button: int, action: int) -> None:
        """Sent at once, so that a click between two frames is not lost."""
        self._buttons[button] = int(action == glfw.PRESS)
        self._on_input(self._pointer, self._buttons)


def _has_gpu() -> bool:
    """Only a context can say, and antialiasing must be chosen before the real one is made."""
    glfw.window_hint(glfw.VISIBLE, False)
    trial = glfw.create_window(16, 16, "", None, None)
    glfw.make_context_current(trial)
    name = renderer_name()
    glfw.destroy_window(trial)
    glfw.window_hint(glfw.VISIBLE, True)
    return not name.startswith(("llvmpipe", "softpipe"))
