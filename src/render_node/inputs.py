"""A player's mouse, keyboard and gamepad, as one pointer and one set of buttons."""

import time
from collections.abc import Callable
from typing import Any

import glfw

from courtside_core.state import (
    ACT_BUTTON,
    BUTTONS,
    CHOICE_BUTTONS,
    PAUSE_BUTTON,
    QUIT_BUTTON,
    Pointer,
)
from courtside_core.vectors import clamp
from render_node.chat import Chat

_BUTTON_KEYS = {
    glfw.KEY_SPACE: ACT_BUTTON,
    glfw.KEY_ENTER: ACT_BUTTON,
    glfw.KEY_P: PAUSE_BUTTON,
    glfw.KEY_Q: QUIT_BUTTON,
} | {glfw.KEY_1 + row: button for row, button in enumerate(CHOICE_BUTTONS)}
_PAD_BUTTONS = {
    glfw.GAMEPAD_BUTTON_A: ACT_BUTTON,
    glfw.GAMEPAD_BUTTON_START: PAUSE_BUTTON,
    glfw.GAMEPAD_BUTTON_BACK: QUIT_BUTTON,
}
_ARROWS = {
    glfw.KEY_LEFT: (-1, 0),
    glfw.KEY_RIGHT: (1, 0),
    glfw.KEY_UP: (0, 1),
    glfw.KEY_DOWN: (0, -1),
}
_SWITCH_KEYS = {
    glfw.KEY_F1: "test_picture",
    glfw.KEY_F2: "stereo",
    glfw.KEY_F3: "head_tracking",
    glfw.KEY_F4: "swap_eyes",
    glfw.KEY_T: "trail",
    glfw.KEY_L: "landing_mark",
}
_ARROW_SPEED, _STICK_SPEED = 1.3, 2.6  # half pictures a second
_DEAD_ZONE = 0.12


class Inputs:
    def __init__(
        self,
        on_input: Callable[[Pointer, list[int]], None],
        on_switch: Callable[[str], None],
        on_scroll: Callable[[float], None],
        chat: Chat | None,
    ) -> None:
        self.on_scroll, self._chat = on_scroll, chat
        self.wants_to_leave = False
        self._on_input, self._on_switch = on_input, on_switch
        self._pointer = self._sent = Pointer()
        self._held: dict[tuple[str, int], int] = {}
        self._arrows: set[int] = set()
        self._polled_s = time.monotonic()

    def point(self, right: float, up: float) -> None:
        self._pointer = Pointer(clamp(right, -1.0, 1.0), clamp(up, -1.0, 1.0))

    def click(self, button: int, is_down: bool) -> None:
        self._hold(("mouse", button), ACT_BUTTON, is_down)

    def type(self, character: str) -> None:
        if self._chat:
            self._chat.type(character)

    def key(self, key: int, is_down: bool) -> None:
        if is_down and self._chat and self._chat.draft is not None:
            if key == glfw.KEY_BACKSPACE:
                self._chat.erase()
            elif key in (glfw.KEY_ENTER, glfw.KEY_ESCAPE):
                self._chat.finish(send=key == glfw.KEY_ENTER)
        elif key == glfw.KEY_ESCAPE:
            self.wants_to_leave |= is_down
        elif key in _BUTTON_KEYS:
            self._hold(("key", key), _BUTTON_KEYS[key], is_down)
        elif key in _ARROWS:
            (self._arrows.add if is_down else self._arrows.discard)(key)
        elif key in _SWITCH_KEYS and is_down:
            self._on_switch(_SWITCH_KEYS[key])

    def poll(self, pad: Any) -> None:
        """Once a frame, with the state of the player's gamepad if there is one."""
        now_s = time.monotonic()
        elapsed_s, self._polled_s = min(now_s - self._polled_s, 0.1), now_s
        right, up = (_ARROW_SPEED * sum(_ARROWS[key][n] for key in self._arrows) for n in (0, 1))
        if pad:
            right += _stick(pad.axes[glfw.GAMEPAD_AXIS_LEFT_X])
            up -= _stick(pad.axes[glfw.GAMEPAD_AXIS_LEFT_Y])
        for number, button in _PAD_BUTTONS.items():
            self._hold(("pad", number), button, bool(pad and pad.buttons[number]))
        self.point(self._pointer.x + right * elapsed_s, self._pointer.y + up * elapsed_s)
        if self._pointer != self._sent:
            self._send()

    def _hold(self, control: tuple[str, int], button: int, is_down: bool) -> None:
        """Sent at once, so that a click between two frames is not lost."""
        if is_down != (control in self._held):
            if self._held.pop(control, None) is None:
                self._held[control] = button
            self._send()

    def _send(self) -> None:
        self._sent = self._pointer
        self._on_input(self._pointer, [int(n in self._held.values()) for n in range(BUTTONS)])


def gamepad(index: int) -> Any:
    """The state of the first gamepad, or the second, and so on."""
    pads = list(filter(glfw.joystick_is_gamepad, range(glfw.JOYSTICK_LAST + 1)))
    return glfw.get_gamepad_state(pads[index]) if index < len(pads) else None


def _stick(tilt: float) -> float:
    """Fine near the middle, and quick at the rim."""
    return _STICK_SPEED * tilt * abs(tilt) if abs(tilt) > _DEAD_ZONE else 0.0
