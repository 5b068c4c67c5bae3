"""A run through a town, from a treadmill or the street."""

from courtside_core.pose import Pose
from courtside_sports.jogging.settings import Settings

STATIONS = {1: Pose((0.0, 0.8, 0.0)), 2: Pose((0.0, -0.8, 0.0))}
LANDMARKS: dict[str, Pose] = {}
GRIP = (0.0, 0.0, 0.0)
NEEDS_BODIES = True

__all__ = ["GRIP", "LANDMARKS", "NEEDS_BODIES", "STATIONS", "Settings"]
