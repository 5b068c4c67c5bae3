"""Commands for a player with no buttons: hold the racket at eye height, in one of four places."""

from courtside_core.clock import MS
from courtside_core.vectors import Vec3, norm

LOOK_EVERY_NS = 100 * MS
_LOOKS_TO_HOLD = 10
_ARM_M, _FACE_M, _LEVEL_M = 0.65, 0.3, 0.15


class Gestures:
    def __init__(self) -> None:
        self._held, self._looks = "", 0

    def look(self, racket_from_eyes: Vec3) -> str:
        """The command that this look completes, if any. The axes are the station's."""
        meaning = _meaning(racket_from_eyes)
        self._held, self._looks = meaning, self._looks + 1 if meaning == self._held else 1
        return meaning if self._looks == _LOOKS_TO_HOLD else ""


def _meaning(racket: Vec3) -> str:
    ahead, left, up = racket
    if not abs(up) < _LEVEL_M:
        return ""
    if norm(racket) < _FACE_M:
        return "calibrate"
    if abs(left) > max(_ARM_M, abs(ahead)):
        return "reset" if left > 0 else "level"
    return "serve" if ahead > _ARM_M else ""
