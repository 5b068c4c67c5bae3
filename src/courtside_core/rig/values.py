"""Values that several sections of a rig use."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo

from courtside_core.documents import Section, fault
from courtside_core.pose import Pose
from courtside_core.vectors import ZERO, Vec3

Topic = Annotated[str, Field(pattern=r"^(/[A-Za-z_]\w*)+$")]
Frame = Annotated[str, Field(pattern=r"^[^/\s]\S*$")]
Word = Annotated[str, Field(pattern=r"^[a-z][a-z0-9]*(_[a-z0-9]+)*$")]  # fit for a topic's name
Host = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,63}(\.[A-Za-z0-9_-]{1,63})*$")]


def beside_the_document(path: Path, info: ValidationInfo, key: str = "") -> Path:
    """Unless an argument overrode the document, and so is a path from the working folder."""
    context = info.context or {}
    is_argument = (key or info.field_name) in context.get("overridden", ())
    folder = Path() if is_argument else context.get("folder", Path())
    try:
        return folder.absolute() / path.expanduser()
    except RuntimeError:
        raise fault(f"there is no home folder for '{path}'") from None


FilePath = Annotated[Path, AfterValidator(beside_the_document)]


class Placement(Section):
    """A pose as in URDF, but in degrees."""

    xyz: Vec3 = ZERO
    rpy_deg: Vec3 = ZERO

    @property
    def pose(self) -> Pose:
        return Pose.from_rpy_deg(self.xyz, self.rpy_deg)
