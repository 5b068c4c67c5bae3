"""Singles tennis, by the ITF's rules, from a small room."""

from courtside_sports.tennis.layout import GRIP, LANDMARKS, LINES, STATIONS
from courtside_sports.tennis.settings import Settings

__all__ = ["GRIP", "LANDMARKS", "LINES", "STATIONS", "Settings"]
