"""A rig's trackers, and the sensors that a player wears. docs/trackers.md describes each key."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, model_validator

from courtside_core.documents import KeysByType, Name, Section, check_keys_of_type, fault
from courtside_core.pose import Pose
from courtside_core.rig.values import Frame, Host, Placement
from courtside_core.vectors import ZERO

_KEYS: KeysByType = {
    "is900": (("port",), ("baud", "rate_hz")),
    "is900_udp": ((), ("host", "port")),
    "vrpn": ((), ("host", "port", "units", "up")),
    "pose_topics": ((), ("units", "up")),
    "tf": (("frame",), ("units", "up")),
    "openxr": ((), ("rate_hz",)),
}
_NETWORK_PORTS = {"is900_udp": 5001, "vrpn": 3883}
_STATION = r"[1-9]", "a station number from 1 to 9"
_SENSOR_NAMES = {
    "is900": _STATION,
    "is900_udp": _STATION,
    "vrpn": (r"[^@]+", "a sender's name, such as Racquet, or Isense900:1 for its sensor 1"),
    "pose_topics": (r"(/[A-Za-z_]\w*)+", "a topic, such as /vrpn_mocap/Racquet/pose"),
    "tf": (r"(?!player\d/)[^/\s]\S*", "a TF frame, and not one of Courtside's"),
    "openxr": (r"head|left|right", "head, left or right"),
}
_UNITS_M = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}
_HALF = 0.5**0.5
_TO_Z_UP = {"y": Pose(ZERO, (_HALF, 0.0, 0.0, _HALF)), "-z": Pose(ZERO, (1.0, 0.0, 0.0, 0.0))}


class Sensor(Section):
    tracker: Name
    sensor: Annotated[str, AfterValidator(lambda name: name.removesuffix(":0"))]
    buttons: str | None = None
    """The VRPN sender that has this racquet's buttons."""
    offset: Placement = Placement()
    """The tracked frame in the sensor's."""


class Tracker(Section):
    type: Literal["is900", "is900_udp", "vrpn", "pose_topics", "tf", "openxr"]
    port: str = ""
    baud: int = Field(115200, ge=9600, le=921600)
    rate_hz: float = Field(120.0, ge=10.0, le=1000.0)
    host: Host = "127.0.0.1"
    frame: Frame = "world"
    units: Literal["m", "cm", "mm", "in"] = "m"
    up: Literal["z", "y", "-z"] = "z"
    delay_ms: float = Field(0.0, ge=0.0, le=100.0)
    least_quality: float = Field(0.0, ge=0.0, lt=1.0)

    @model_validator(mode="after")
    def _has_the_keys_of_its_type(self) -> "Tracker":
        check_keys_of_type(self, self.type, _KEYS)
        is_number = self.port.isdecimal() and len(self.port) < 6 and 0 < int(self.port) < 65536
        if self.port and self.type in _NETWORK_PORTS and not is_number:
            raise fault(f"should be a number from 1 to 65535 (got '{self.port}')", "port")
        return self

    @property
    def address(self) -> tuple[str, int]:
        return self.host, int(self.port or _NETWORK_PORTS[self.type])

    def check(self, sensor: Sensor, *keys: str) -> None:
        pattern, described = _SENSOR_NAMES[self.type]
        if not re.fullmatch(pattern, sensor.sensor):
            raise fault(f"should be {described} (got '{sensor.sensor}')", *keys, "sensor")
        if sensor.buttons and self.type != "vrpn":
            raise fault(f"this is for a tracker of type: vrpn, not {self.type}", *keys, "buttons")

    @property
    def unit_m(self) -> float:
        return _UNITS_M[self.units]

    @property
    def z_up_from_own(self) -> Pose:
        return _TO_Z_UP.get(self.up, Pose())
