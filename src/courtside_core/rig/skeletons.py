"""Where a player's skeleton comes from. docs/people.md describes each key."""

from typing import Literal

from pydantic import model_validator

from courtside_core.documents import KeysByType, Name, Section, check_keys_of_type
from courtside_core.rig.values import FilePath, Placement, Topic

_KEYS: KeysByType = {
    "skeleton": (("topic",), ("placement",)),
    "azure_kinect": ((), ("topic", "placement")),
    "bvh": (("file",), ("placement",)),
    "camera": ((), ("camera",)),
}


class SkeletonSource(Section):
    type: Literal["skeleton", "azure_kinect", "bvh", "camera"]
    topic: Topic = "/body_tracking_data"
    file: FilePath | None = None
    camera: Name = ""
    """One of the player's `more_cameras`; unset, their `camera`."""
    placement: Placement | None = None
    """The source in the station. Without it, TF says, and a file is in the station's frame."""

    @model_validator(mode="after")
    def _has_the_keys_of_its_type(self) -> "SkeletonSource":
        check_keys_of_type(self, self.type, _KEYS)
        return self
