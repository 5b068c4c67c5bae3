"""Covers a court from a small room, by moving the player's station.

Inside a zone the head's movement is amplified. Outside it, the zone itself travels that way.
"""

from typing import NamedTuple

import numpy as np

from courtside_core.clock import TICK_S
from courtside_core.pose import Floats, Pose
from courtside_sports.game import Game
from courtside_sports.seats import DESK_EYES
from courtside_sports.tennis.layout import BEHIND_BASELINE, ENDS
from courtside_sports.tennis.score import Score

STEERING_PER_S = 12.0  # m/s on court for each metre outside the zone
FASTEST_STEERING_M_S = 6.0
_GRAIN_M = 2.0**-24  # sums of these are exact, so travel is the same however ticks are grouped
_MARKS_M = {"server": 1.0, "receiver": 2.4}


class Stance(NamedTuple):
    """Where a player starts a point."""

    end: int
    left_m: float

    @classmethod
    def of(cls, score: Score, player: int) -> "Stance":
        role = "server" if player == score.server else "receiver"
        return cls(score.end(player), score.side * _MARKS_M[role])

    @classmethod
    def from_words(cls, words: str) -> "Stance | None":
        known = (cls(end, side * m) for end in ENDS for side in (1, -1) for m in _MARKS_M.values())
        return next((stance for stance in known if stance.as_words() == words), None)

    def as_words(self) -> str:
        return f"end {self.end} left {self.left_m}"

    @property
    def home(self) -> Pose:
        """The station, in the end's own frame."""
        return Pose((BEHIND_BASELINE, self.left_m, 0.0))


class Gait(NamedTuple):
    """Each method takes rows of x and y: the head, from the middle of the zone."""

    amplification: float
    zone_m: float
    eyes: tuple[float, float] = 0.0, 0.0
    """Where the head is in the station, when the player stands at its origin."""

    @classmethod
    def of(cls, game: Game, player: int) -> "Gait":
        """A mouse's head is a joystick, so that its view through the screen hardly shifts."""
        if game.rig.players[player].seat == "mouse":
            return cls(400.0, 0.1, DESK_EYES[:2])
        return cls(game.settings.amplification, game.settings.zone_m)

    def gained_m(self, heads: Floats) -> Floats:
        """What amplification adds to the player's own step."""
        return (self.amplification - 1) * _within(heads, self.zone_m)

    def steering_m_s(self, heads: Floats) -> Floats:
        outside_m = heads - _within(heads, self.zone_m)
        return _within(STEERING_PER_S * outside_m, FASTEST_STEERING_M_S)


class Footwork:
    """One player's station. Whoever has no head on TF stays on the mark."""

    def __init__(self, gait: Gait, home: Pose) -> None:
        self.home = home
        self.centre, self.travel = np.zeros(2), np.zeros(2)
        """Of the zone: where it is in the room, and how far it has gone on court."""
        self.station = home
        self._gait = gait
        self._head = np.zeros(2)

    def place(self, home: Pose) -> None:
        self.home, self.station, self.travel = home, home, np.zeros(2)

    def calibrate(self) -> None:
        """Where the player stands becomes the middle of the zone, and their mark."""
        self.centre, self.travel = self._head, np.zeros(2)

    def follow(self, heads: Floats, known: int) -> Floats:
        """The station's shift from home at each of a run of ticks, given the head in the station.

        `travel` holds at the tick whose index is `known`, and afterwards at the last.
        """
        away = np.nan_to_num(heads - self._gait.eyes - self.centre)
        steps = np.round(self._gait.steering_m_s(away) * (TICK_S / _GRAIN_M)) * _GRAIN_M
        travelled = steps.cumsum(axis=0)
        travelled += self.travel - travelled[known]
        shifts = travelled + self._gait.gained_m(away) - self.centre
        self.travel, self._head = travelled[-1], away[-1] + self.centre
        x, y = shifts[-1].tolist()
        self.station = self.home @ Pose((x, y, 0.0))
        return shifts


def _within(rows: Floats, length: float) -> Floats:
    return rows * (length / np.maximum(np.hypot(rows[..., :1], rows[..., 1:]), length))
