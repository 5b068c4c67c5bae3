"""Virtual mechanisms on a real bench, worked with bare hands in a depth camera's picture."""

from courtside_sports.workbench.layout import AUGMENTED, GRIP, LANDMARKS, STATIONS
from courtside_sports.workbench.settings import Settings

NEEDS_BODIES = True
WORDS = ("grab", "release")

__all__ = ["AUGMENTED", "GRIP", "LANDMARKS", "NEEDS_BODIES", "STATIONS", "WORDS", "Settings"]
