"""What table tennis sounds and feels like. The modes are chosen, not fitted to recordings."""

from courtside_core import sound
from courtside_core.cues import Cue
from courtside_core.names import PLAYERS
from courtside_core.sound import Clip, Mode, struck
from courtside_core.state import MatchState
from courtside_sports.game import Game

_SHELL = (Mode(5900, 0.005, 1.5), Mode(7300, 0.004, 1.2), Mode(8900, 0.003, 0.8))
# For each surface: how long a gentle touch lasts, and what rings.
_SURFACES = {
    "table": (0.0006, (Mode(420, 0.016, 0.2), Mode(1250, 0.011, 0.6), Mode(2300, 0.007, 0.8))),
    "racquet": (0.0012, (Mode(280, 0.012, 0.2), Mode(1050, 0.009, 1.3), Mode(1900, 0.005, 0.7))),
    "rim": (0.0005, (Mode(1600, 0.006, 0.7), Mode(3100, 0.004, 0.9))),
    "net": (0.02, (Mode(140, 0.03, 1.2), Mode(330, 0.018, 1.6), Mode(760, 0.01, 1.6))),
    "post": (0.0005, (Mode(2150, 0.04, 0.5), Mode(4700, 0.025, 0.6))),
    "floor": (0.0007, (Mode(190, 0.02, 0.15), Mode(820, 0.008, 0.4), Mode(3000, 0.005, 0.6))),
}
_MACHINE = (Mode(110, 0.03, 0.15), Mode(260, 0.02, 0.2))
_GENTLEST_M_S = 0.3  # below this the ball is rolling or resting
_SMASH_M_S = 30.0
_FAINTEST_PULSE = 0.2  # a vibration motor does not start on less


class Sounds(sound.Sounds):
    def __init__(self, game: Game) -> None:
        self._game = game

    def clip(self, cue: Cue, listener: int) -> Clip | None:
        event, impact_m_s = cue
        if not event.ball or event.ball.owner not in (0, listener):
            return None
        if (event.kind, event.subject) == ("launch", "machine"):
            return Clip(struck(_MACHINE, 0.002), event.ball.position)
        if impact_m_s < _GENTLEST_M_S:
            return None
        contact_s, modes = _SURFACES.get(event.part) or _SURFACES[event.subject.split("_")[0]]
        # As in Hertz's theory, a faster blow is shorter, and so brighter.
        ring = struck((*modes, *_SHELL), contact_s * impact_m_s**-0.2)
        return Clip(ring * min(impact_m_s / _SMASH_M_S, 1.0), event.ball.position)

    def pulse(self, cue: Cue) -> float:
        if cue.event.subject != "racquet" or cue.impact_m_s < _GENTLEST_M_S:
            return 0.0
        return min(_FAINTEST_PULSE + (1 - _FAINTEST_PULSE) * cue.impact_m_s / _SMASH_M_S, 1.0)

    def announcement(self, before: MatchState, now: MatchState) -> str:
        """As an umpire calls it: the next server's score first, and the server if that changes."""
        if now.phase == "point" and now.turn in PLAYERS and now.score != before.score:
            server, receiver = now.score if now.turn == PLAYERS[0] else now.score[::-1]
            score = f"{server} all" if server == receiver else f"{server}, {receiver}"
            return score if now.turn == before.turn else f"{score}. Player {now.turn} to serve"
        if (before.phase, now.phase) == ("point", "serve") and before.turn:
            return ""
        return super().announcement(before, now)
