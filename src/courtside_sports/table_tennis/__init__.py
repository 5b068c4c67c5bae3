"""Table tennis for two, by the ITTF's laws."""

from courtside_sports.table_tennis.layout import LANDMARKS, LINES, STATIONS
from courtside_sports.table_tennis.settings import Settings

__all__ = ["LANDMARKS", "LINES", "STATIONS", "Settings"]
