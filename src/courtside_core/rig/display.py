"""The screen that a player looks through."""

from typing import Annotated, Literal

from pydantic import Field, model_validator

from courtside_core.documents import Section, fault
from courtside_core.vectors import Vec3, dot, norm, sub, unit


class Screen(Section):
    """Three corners in the station's frame, as the player sees them."""

    lower_left: Vec3
    lower_right: Vec3
    upper_left: Vec3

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


WALL = Screen(
    lower_left=(1.6, 1.37, 0.15), lower_right=(1.6, -1.37, 0.15), upper_left=(1.6, 1.37, 2.21)
)
_Pixels = Annotated[int, Field(ge=16, le=8192)]


class Display(Section):
    screen: Screen = WALL
    pixels: tuple[_Pixels, _Pixels] = (1024, 768)
    stereo: Literal["mono", "side_by_side"] = "side_by_side"
    window: bool = True
    eye_distance_m: float = Field(0.063, ge=0.0, le=0.1)
    delay_ms: float = Field(15.0, ge=0.0, le=200.0)
