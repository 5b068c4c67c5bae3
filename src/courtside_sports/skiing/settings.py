"""What a rig may set under activities.skiing, besides what any race has."""

from pathlib import Path
from typing import ClassVar

from pydantic import Field

from courtside_sports.outdoors.settings import RaceSettings


class Settings(RaceSettings):
    SHIPPED: ClassVar[Path] = Path(__file__).with_name("courses")
    SEASON_C: ClassVar[float] = -4.0

    course: str = Field("novice", description="novice, experienced, expert, or a file.")
    penalty_s: float = Field(3.0, ge=0.0, le=600.0, description="For each gate that is missed.")
    beats_per_minute: int = Field(
        100, ge=0, le=240, description="The tempo of the beat to ski to; 0 for none."
    )
    plates1: str = Field("", description="The serial port of player 1's foot plates.")
    plates2: str = Field("", description="The serial port of player 2's foot plates.")
    mass_kg: float = Field(80.0, ge=15.0, le=250.0)
    """With equipment, of a skier who has not been weighed."""
