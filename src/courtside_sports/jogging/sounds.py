"""A runner's own footsteps."""

from courtside_core.cues import Cue
from courtside_core.sound import Clip, Mode, struck
from courtside_sports.outdoors.sounds import RaceSounds

_SHOE = Mode(95, 0.02, 0.16), Mode(420, 0.008, 0.11), Mode(1900, 0.004, 0.13)


class Sounds(RaceSounds):
    def _own_clip(self, cue: Cue) -> Clip | None:
        return Clip(struck(_SHOE, 0.002)) if cue.event.kind == "step" else None
