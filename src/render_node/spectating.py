"""Lets a person, or a script, take over the spectator's camera."""

import math
from typing import Any

from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult

from courtside_core.state import ACT_BUTTON, PAUSE_BUTTON, Pointer
from courtside_ros.node import Node
from render_node.director import Director

_RAD_PER_HALF_PICTURE = 1.5
_ZOOM_PER_NOTCH = 0.9


class Operator:
    def __init__(self, node: Node, director: Director) -> None:
        self._director = director
        self._grip: Pointer | None = None
        node.add_on_set_parameters_callback(self._on_parameters)
        about = "Six numbers in the arena: where the camera is, and what it looks at. Or auto."
        descriptor = ParameterDescriptor(description=about, dynamic_typing=True)
        node.declare_parameter("camera", "", descriptor)

    def drag(self, pointer: Pointer, buttons: list[int]) -> None:
        if self._grip and buttons[ACT_BUTTON]:
            right, up = pointer.x - self._grip.x, pointer.y - self._grip.y
            self._director.orbit(_RAD_PER_HALF_PICTURE * right, _RAD_PER_HALF_PICTURE * up)
        self._grip = pointer if buttons[ACT_BUTTON] else None
        if buttons[PAUSE_BUTTON]:
            self._director.is_free = False

    def scroll(self, notches: float) -> None:
        self._director.orbit(0.0, 0.0, _ZOOM_PER_NOTCH**notches)

    def _on_parameters(self, parameters: list[Any]) -> SetParametersResult:
        for value in (each.value for each in parameters if each.name == "camera" and each.value):
            if value == "auto":
                self._director.is_free = False
                continue
            try:
                x, y, z, *target = numbers = [float(each) for each in value]
                if isinstance(value, str) or len(numbers) != 6 or not math.hypot(*numbers) < 1e6:
                    raise ValueError
            except (TypeError, ValueError):
                return SetParametersResult(successful=False, reason="give six numbers, or auto")
            self._director.is_free = True
            self._director.shot = (x, y, z), (target[0], target[1], target[2])
        return SetParametersResult(successful=True)
