"""The display's settings that may change during play, as ROS parameters."""

from typing import Any

from pydantic import ValidationError
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.parameter import Parameter

from courtside_core.documents import explain
from courtside_core.rig.display import Display
from courtside_ros.node import Node

_DESCRIPTIONS = {
    "stereo": "False gives both eyes the view from between them.",
    "head_tracking": "False fixes the eyes 1.6 m above the station.",
    "roll_lock": "In a headset, keeps the horizon in line with the eyes.",
    "swap_eyes": "Gives each eye the other's picture.",
    "eye_distance_m": "Between the pupils, from 0 to 0.1.",
    "delay_ms": "The display's own delay, from 0 to 200.",
    "quality": "auto, low, medium or high.",
    "opponent": "The richest form to draw them in: mesh, surface, avatar or hidden.",
    "trail": "Draws each ball's recent path.",
    "landing_mark": "Marks where each ball will bounce.",
    "test_picture": "Shows the picture for checking eyes and scale.",
}


class Switches:
    def __init__(self, node: Node, display: Display) -> None:
        self._node, self._from_rig = node, display
        self._values = {name: getattr(display, name) for name in _DESCRIPTIONS} | {"stereo": True}
        self.display = display
        """Replaced and never changed, so that another thread can read it."""
        node.add_on_set_parameters_callback(self._on_parameters)
        for name, description in _DESCRIPTIONS.items():
            about = ParameterDescriptor(description=description)
            node.declare_parameter(name, self._values[name], about)

    def toggle(self, name: str) -> None:
        self._node.set_parameters([Parameter(name, value=not self._values[name])])

    def _on_parameters(self, parameters: list[Any]) -> SetParametersResult:
        values = self._values | {p.name: p.value for p in parameters if p.name in self._values}
        try:
            display = Display(**dict(self._from_rig) | values | {"stereo": self._from_rig.stereo})
        except ValidationError as error:
            return SetParametersResult(successful=False, reason=explain(error)[1])
        self._values = values
        self.display = (
            display if values["stereo"] else display.model_copy(update={"eye_distance_m": 0.0})
        )
        return SetParametersResult(successful=True)
