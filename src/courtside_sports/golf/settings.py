"""What a rig may set under activities.golf. Described values are launch arguments too."""

from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import Field, ValidationInfo, field_validator

from courtside_core.ball.model import Ball, Surface
from courtside_core.documents import Document, Section, fault, merged
from courtside_core.errors import CourtsideError, not_one_of
from courtside_core.names import PLAYERS
from courtside_core.rig.values import beside_the_document
from courtside_sports.golf.course import MOST_HOLES, Course, load_course
from courtside_sports.outdoors.settings import LIVE, WeatherSettings

_SHIPPED = {path.stem: path for path in Path(__file__).with_name("courses").glob("*.yaml")}
_OUTDOOR = "Player {} is on the real course, with a phone or a receiver."


class Turf(Surface):
    rolling_friction: float = Field(ge=0.02, le=1.0)
    """A rolling ball's deceleration, in g."""
    ploughing_per_m: float = Field(ge=0.0, le=2.0)
    """More of it, in m/s², for each m²/s² of its speed squared."""
    give: float = Field(ge=0.0, le=3.0)
    """How deep a pitch mark is. At 1, one made at 20 m/s turns the rebound back by 15 degrees."""
    carries: float = Field(1.0, gt=0.0, le=1.0)
    spins: float = Field(1.0, ge=0.0, le=1.0)
    """The shares of the usual speed and spin, for a ball that is played from here."""


class Coefficients(Section):
    ball: Ball
    green: Turf
    fairway: Turf
    rough: Turf
    sand: Turf


class Settings(WeatherSettings):
    SEASON_C: ClassVar[float] = 20.0

    mode: Literal["scramble", "menu"] = Field("scramble", description="A round at once, or ask.")
    course: str = Field("meadow", description="A shipped course, or a course file.")
    holes: int = Field(MOST_HOLES, ge=1, le=MOST_HOLES, description="How many to play, at most.")
    level: Literal["beginner", "club", "expert"] = Field("club", description="How well bots play.")
    forgiveness: float = Field(
        0.5,
        ge=0.0,
        le=1.0,
        description="The share of a swing's error that is let off, from 0 to 1.",
    )
    outdoor1: Literal["live", ""] = Field("", description=_OUTDOOR.format(1))
    outdoor2: Literal["live", ""] = Field("", description=_OUTDOOR.format(2))
    coefficients: Coefficients = Field({}, validate_default=True)

    @property
    def links(self) -> Course:
        return load_course(_SHIPPED.get(self.course) or Path(self.course))

    @property
    def live_players(self) -> list[int]:
        sources = zip(PLAYERS, (self.outdoor1, self.outdoor2), strict=True)
        return [player for player, source in sources if source == LIVE]

    @property
    def outdoors(self) -> list[int]:
        return self.live_players

    @field_validator("course")
    @classmethod
    def _is_a_sound_course(cls, given: str, info: ValidationInfo) -> str:
        if given.lower() in _SHIPPED:
            return given.lower()
        if not (path := beside_the_document(Path(given), info)).is_file():
            raise fault(f"there is no file {path}. {not_one_of(given, _SHIPPED)}")
        try:
            load_course(path)
        except CourtsideError as error:
            raise fault(str(error)) from None
        return str(path)

    @field_validator("coefficients", mode="before")
    @classmethod
    def _change_the_shipped_ones(cls, changes: Any) -> Any:
        shipped = Document(Path(__file__).with_name("coefficients.yaml")).content
        return merged(shipped, changes) if isinstance(changes, dict) else changes
