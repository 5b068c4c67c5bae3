"""The depth camera that films a player."""

from pydantic import model_validator

from courtside_core.documents import Section, fault
from courtside_core.pose import Pose
from courtside_core.rig.values import Placement, Topic
from courtside_core.vectors import ZERO, Vec3, sub


class Camera(Section):
    depth_topic: Topic
    info_topic: Topic
    colour_topic: Topic | None = None
    placement: Placement
    """In the station, with x along the line of sight and z up."""
    volume_min: Vec3 = (-1.0, -1.6, 0.05)
    volume_max: Vec3 = (1.9, 1.6, 2.4)

    @model_validator(mode="after")
    def _has_a_volume(self) -> "Camera":
        if min(sub(self.volume_max, self.volume_min)) <= 0:
            raise fault("must exceed volume_min on every axis", "volume_max")
        return self

    @property
    def station_from_optical(self) -> Pose:
        return self.placement.pose @ Pose(ZERO, (-0.5, 0.5, -0.5, 0.5))
