"""A rig's trackers, and the sensors that a player wears."""

from typing import Literal

from pydantic import Field

from courtside_core.documents import Name, Section
from courtside_core.rig.values import Placement


class Tracker(Section):
    type: Literal["is900"]
    port: str
    baud: int = Field(115200, ge=9600, le=115200)


class Sensor(Section):
    tracker: Name
    sensor: int = Field(ge=1, le=9)
    origin: Placement = Placement()
    """The tracker's own frame, turned z up, in the player's station."""
    offset: Placement = Placement()
    """The tracked frame in the sensor's."""
