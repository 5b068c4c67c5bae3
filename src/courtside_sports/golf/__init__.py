"""A scramble for one or two golfers, indoors or out."""

from courtside_core.pose import Pose
from courtside_sports.golf.clubs import GRIP
from courtside_sports.golf.settings import Settings

STATIONS = {1: Pose((0.0, 0.8, 0.0)), 2: Pose((-4.0, 2.0, 0.0))}
LANDMARKS: dict[str, Pose] = {}
NEEDS_BODIES = DRAWS_ACTORS = True

__all__ = ["DRAWS_ACTORS", "GRIP", "LANDMARKS", "NEEDS_BODIES", "STATIONS", "Settings"]
