"""What a rig may set under activities.jogging, besides what any race has."""

from pathlib import Path
from typing import ClassVar

from pydantic import Field

from courtside_sports.outdoors.settings import RaceSettings


class Settings(RaceSettings):
    SHIPPED: ClassVar[Path] = Path(__file__).with_name("courses")

    course: str = Field("street", description="street, town, or a file.")
    pace_km_h: float = Field(10.0, ge=2.0, le=22.0, description="How fast bots and rivals run.")
    calibrate_km_h: float = Field(
        0.0, ge=0.0, le=22.0, description="Calibrate first, on a treadmill set to this; 0 for no."
    )
