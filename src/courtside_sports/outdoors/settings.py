"""What a rig may set for any race. Described values are launch arguments too."""

from pathlib import Path
from typing import ClassVar, Literal

from pydantic import Field, ValidationInfo, field_validator

from courtside_core.documents import Section
from courtside_core.errors import CourtsideError, not_one_of
from courtside_core.names import PLAYERS
from courtside_core.rig.values import Word, beside_the_document
from courtside_sports.outdoors.course import Course, Plan, lay_out, read_plan
from courtside_sports.outdoors.globe import Place
from courtside_sports.outdoors.weather import Outlook, Spot, Weather

LIVE = "live"
_OUTDOOR = "Player {} is really outdoors: live, from a phone or a receiver, or a GPX file to race."


class WeatherStation(Section):
    """With a player, somewhere on Earth, or else somewhere in the arena."""

    carried_by: int = Field(0, ge=0, le=len(PLAYERS))
    place: Place | None = None
    xy: Spot = (0.0, 0.0)


class WeatherSettings(Section):
    SEASON_C: ClassVar[float] = 15.0

    weather: Outlook = Field("sun", description="The weather, wherever none is measured.")
    weather_stations: dict[Word, WeatherStation] = Field({}, max_length=16)

    @property
    def usual_weather(self) -> Weather:
        return Weather.of(self.weather, self.SEASON_C)


class RaceSettings(WeatherSettings):
    SHIPPED: ClassVar[Path]
    """The folder of the activity's own courses."""

    mode: Literal["race", "menu"] = Field("race", description="A race at once, or ask.")
    course: str
    plans: dict[str, Plan] = Field({}, validate_default=True)
    """What the course's file said, so that a bag outlives it."""
    rivals: int = Field(2, ge=0, le=6, description="Racers that need no seat, from 0 to 6.")
    outdoor1: str = Field("", description=_OUTDOOR.format(1))
    outdoor2: str = Field("", description=_OUTDOOR.format(2))

    @property
    def laid_out(self) -> Course:
        return lay_out(self.course, self.plans[self.course])

    @property
    def outdoors(self) -> dict[int, str]:
        """LIVE or a file, for each player who is outdoors."""
        sources = zip(PLAYERS, (self.outdoor1, self.outdoor2), strict=True)
        return {player: source for player, source in sources if source}

    @property
    def live_players(self) -> list[int]:
        return [player for player, source in self.outdoors.items() if source == LIVE]

    @classmethod
    def _shipped(cls) -> dict[str, Path]:
        return {path.stem: path for path in cls.SHIPPED.glob("*.yaml")}

    @field_validator("outdoor1", "outdoor2")
    @classmethod
    def _is_live_or_a_file(cls, given: str, info: ValidationInfo) -> str:
        """The file is read only to race it. A bag holds what came of it."""
        if given.lower() in (LIVE, ""):
            return given.lower()
        return str(beside_the_document(Path(given), info))

    @field_validator("course")
    @classmethod
    def _is_shipped_or_a_file(cls, given: str, info: ValidationInfo) -> str:
        is_shipped = given.lower() in cls._shipped()
        return given.lower() if is_shipped else str(beside_the_document(Path(given), info))

    @field_validator("plans")
    @classmethod
    def _hold_the_course(cls, plans: dict[str, Plan], info: ValidationInfo) -> dict[str, Plan]:
        if (course := info.data.get("course")) is None or course in plans:
            return plans
        if not (path := cls._shipped().get(course) or Path(course)).is_file():
            choices = not_one_of(path.name, cls._shipped())
            raise CourtsideError(f"course: there is no file {path}. {choices}")
        return {course: read_plan(path)}
