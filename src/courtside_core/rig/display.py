"""The screens that a player looks through. docs/displays.md describes each key."""

from typing import Annotated, Literal

from pydantic import Field, model_validator

from courtside_core.documents import Section, fault
from courtside_core.pose import Pose
from courtside_core.rig.values import Placement, Topic
from courtside_core.vectors import Vec3, cross, dot, lerp, norm, sub, unit

Stereo = Literal[
    "quad_buffer",
    "two_outputs",
    "side_by_side",
    "top_bottom",
    "row_interleaved",
    "anaglyph",
    "mono",
]
Quality = Literal["auto", "low", "medium", "high"]
Opponent = Literal["mesh", "surface", "avatar", "hidden"]
_Pixels = Annotated[int, Field(ge=16, le=8192)]


class Screen(Section):
    """Three corners in the station's frame, as the player sees them."""

    lower_left: Vec3
    lower_right: Vec3
    upper_left: Vec3
    pixels: tuple[_Pixels, _Pixels] = (1024, 768)
    """For each eye. A full screen uses the monitor's own."""
    monitor: str | None = None
    """The monitor to fill, by name or number. With two outputs, the left eye's."""
    right_monitor: str | None = None

    @model_validator(mode="after")
    def _is_a_rectangle(self) -> "Screen":
        if min(norm(self.rightwards), norm(self.upwards)) < 0.01:
            raise fault("the corners must be at least 1 cm apart")
        if abs(dot(unit(self.rightwards), unit(self.upwards))) > 0.05:
            raise fault("the corners must make a right angle at lower_left")
        return self

    @property
    def rightwards(self) -> Vec3:
        return sub(self.lower_right, self.lower_left)

    @property
    def upwards(self) -> Vec3:
        return sub(self.upper_left, self.lower_left)

    @property
    def middle(self) -> Pose:
        """With x out of the screen, and z up it."""
        centre = lerp(self.upper_left, self.lower_right, 0.5)
        return Pose.from_axes(centre, cross(self.rightwards, self.upwards), self.upwards)


WALL = Screen(
    lower_left=(1.6, 1.37, 0.15), lower_right=(1.6, -1.37, 0.15), upper_left=(1.6, 1.37, 2.21)
)


class Poster(Section):
    topic: Topic
    placement: Placement = Placement(xyz=(2.37, 1.96, 1.75), rpy_deg=(0.0, 0.0, -90.0))
    """In the station, facing along x. The default is the middle of the hall's left wall."""
    width_m: float = Field(1.6, gt=0.0, le=100.0)


class Display(Section):
    screens: dict[str, Screen] = Field({"front": WALL}, min_length=1, max_length=16)
    stereo: Stereo = "side_by_side"
    swap_eyes: bool = False
    window: bool = True
    eye_distance_m: float = Field(0.063, ge=0.0, le=0.1)
    delay_ms: float = Field(15.0, ge=0.0, le=200.0)
    head_tracking: bool = True
    roll_lock: bool = False
    quality: Quality = "auto"
    opponent: Opponent = "mesh"
    trail: bool = False
    landing_mark: bool = False
    test_picture: bool = False
    poster: Poster | None = None

    @model_validator(mode="after")
    def _has_a_monitor_for_each_output(self) -> "Display":
        for name, screen in self.screens.items():
            needs_two = self.stereo == "two_outputs" and screen.monitor is not None
            if needs_two != (screen.right_monitor is not None):
                reason = "give this exactly when stereo is two_outputs and there is a monitor"
                raise fault(reason, "screens", name, "right_monitor")
        return self

    def as_a_mirror(self) -> "Display":
        """One plain window, for onlookers to see what a headset shows."""
        screen = self.front.model_copy(update={"right_monitor": None})
        return self.model_copy(update={"screens": {"mirror": screen}, "stereo": "mono"})

    @property
    def front(self) -> Screen:
        """The first screen: the one that is published, pointed at, and carries the help."""
        return next(iter(self.screens.values()))
