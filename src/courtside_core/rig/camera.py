"""The depth camera that films a player. docs/cameras.md describes each key."""

from typing import Literal

from pydantic import Field, field_validator, model_validator

from courtside_core.documents import KeysByType, Section, check_keys_of_type, fault
from courtside_core.errors import CourtsideError
from courtside_core.pose import Pose
from courtside_core.rig.values import FilePath, Frame, Placement, Topic
from courtside_core.vectors import ZERO, Vec3, sub

BODY_FROM_OPTICAL = Pose(ZERO, (-0.5, 0.5, -0.5, 0.5))
INTEGRATION_TIMES_MS = (0.3, 25.8)
MODULATIONS_MHZ = {30.0: 1, 29.0: 8, 31.0: 9, 15.0: 6, 14.5: 10, 15.5: 11}  # with Mesa's codes

_KEYS: KeysByType = {
    "images": (("depth_topic", "info_topic"), ("colour_topic", "colour_info_topic")),
    "cloud": (("cloud_topic",), ()),
    "sr4000": (
        (),
        ("address", "serial", "library", "integration_time_ms", "modulation_mhz", "frame"),
    ),
    "file": (("file",), ("colour_file", "lens", "rate_hz", "frame")),
}


class Intrinsics(Section):
    """In pixels."""

    fx: float = Field(gt=0.0)
    fy: float = Field(gt=0.0)
    cx: float
    cy: float


class Marker(Section):
    """A printed ArUco marker, from the dictionary 4X4_50."""

    id: int = Field(0, ge=0, lt=50)
    size_m: float = Field(0.15, ge=0.02, le=2.0)
    """Of its black square."""
    placement: Placement = Placement()
    """In the arena: its centre, with x to its right, y to its top and z out of the paper."""


class Camera(Section):
    type: Literal["images", "cloud", "sr4000", "file"] = "images"

    depth_topic: Topic | None = None
    info_topic: Topic | None = None
    colour_topic: Topic | None = None
    colour_info_topic: Topic | None = None

    cloud_topic: Topic | None = None

    address: str | None = None
    serial: int = Field(0, ge=0, lt=2**32)
    library: FilePath | None = None
    integration_time_ms: float = Field(3.0, ge=INTEGRATION_TIMES_MS[0], le=INTEGRATION_TIMES_MS[1])
    modulation_mhz: float | None = None

    file: FilePath | None = None
    colour_file: FilePath | None = None
    lens: Intrinsics | None = None
    rate_hz: float = Field(30.0, ge=1.0, le=200.0)

    placement: Placement | None = None
    """In the station, with x along the line of sight and z up. Without it, TF says."""
    marker: Marker | None = None
    """Instead, the camera finds out where it is from this."""
    frame: Frame | None = None
    """The optical frame on TF, for a source that has no ROS header to name it."""
    volume_min: Vec3 = (-1.0, -1.6, 0.05)
    volume_max: Vec3 = (1.9, 1.6, 2.4)
    filtered: bool = True
    most_points: int = Field(640 * 480, ge=1000, le=1280 * 720)

    @field_validator("modulation_mhz")
    @classmethod
    def _is_a_modulation(cls, mhz: float | None) -> float | None:
        if mhz is not None and mhz not in MODULATIONS_MHZ:
            raise fault(f"should be one of {', '.join(f'{m:g}' for m in sorted(MODULATIONS_MHZ))}")
        return mhz

    @model_validator(mode="after")
    def _has_the_keys_of_its_type(self) -> "Camera":
        check_keys_of_type(self, self.type, _KEYS)
        if self.colour_info_topic and not self.colour_topic:
            raise fault("this is required with colour_info_topic", "colour_topic")
        ways = sum(way is not None for way in (self.placement, self.marker, self.frame))
        if ways > 1 or (not ways and "frame" in _KEYS[self.type][1]):
            raise fault("give either placement, marker, or its optical frame on TF as frame")
        return self

    @model_validator(mode="after")
    def _has_a_volume(self) -> "Camera":
        if min(sub(self.volume_max, self.volume_min)) <= 0:
            raise fault("must exceed volume_min on every axis", "volume_max")
        return self

    @property
    def topics(self) -> dict[str, str]:
        """The input topics by role: depth, info, colour, colour_info or cloud."""
        roles = ("depth", "info", "colour", "colour_info", "cloud")
        return {role: topic for role in roles if (topic := getattr(self, f"{role}_topic"))}

    @property
    def station_from_optical(self) -> Pose:
        if self.placement is None:
            raise CourtsideError("the rig gives the camera no placement; its pose is on TF")
        return self.placement.pose @ BODY_FROM_OPTICAL
