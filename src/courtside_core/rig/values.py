"""Values that several sections of a rig use."""

from typing import Annotated

from pydantic import Field

from courtside_core.documents import Section
from courtside_core.pose import Pose
from courtside_core.vectors import ZERO, Vec3

Topic = Annotated[str, Field(pattern=r"^(/[A-Za-z_]\w*)+$")]
Frame = Annotated[str, Field(pattern=r"^[^/\s]\S*$")]
Host = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,63}(\.[A-Za-z0-9_-]{1,63})*$")]


class Placement(Section):
    """A pose as in URDF, but in degrees."""

    xyz: Vec3 = ZERO
    rpy_deg: Vec3 = ZERO

    @property
    def pose(self) -> Pose:
        return Pose.from_rpy_deg(self.xyz, self.rpy_deg)
