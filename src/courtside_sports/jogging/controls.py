"""The pointer of any race."""

from courtside_sports.outdoors.controls import Controls

__all__ = ["Controls"]
