"""What a racquet sport's contacts sound and feel like."""

from abc import ABC, abstractmethod

from courtside_core.cues import Cue
from courtside_core.sound import Clip, Mode, Sounds, struck
from courtside_core.state import Event

Ring = tuple[float, tuple[Mode, ...]]  # how long a gentle touch lasts, and what rings

_GENTLEST_M_S = 0.3  # below this the ball is rolling or resting
_SMASH_M_S = 30.0
_FAINTEST_PULSE = 0.2  # a vibration motor does not start on less


class BallSounds(Sounds, ABC):
    def clip(self, cue: Cue, listener: int) -> Clip | None:
        event, impact_m_s = cue
        if not event.ball or event.ball.owner not in (0, listener) or impact_m_s < _GENTLEST_M_S:
            return None
        contact_s, modes = self._ring(event)
        # As in Hertz's theory, a faster blow is shorter, and so brighter.
        ring = struck(modes, contact_s * impact_m_s**-0.2)
        return Clip(ring * min(impact_m_s / _SMASH_M_S, 1.0), event.ball.position)

    def pulse(self, cue: Cue) -> float:
        if cue.event.subject != "racquet" or cue.impact_m_s < _GENTLEST_M_S:
            return 0.0
        return min(_FAINTEST_PULSE + (1 - _FAINTEST_PULSE) * cue.impact_m_s / _SMASH_M_S, 1.0)

    @abstractmethod
    def _ring(self, contact: Event) -> Ring: ...
