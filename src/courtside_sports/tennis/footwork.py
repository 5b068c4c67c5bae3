"""Covers a court from a small room, by moving the player's station.

Inside a zone the head's movement is amplified. Outside it, the zone itself travels that way.
"""

import math
from typing import NamedTuple

import numpy as np

from courtside_core.clock import TICK_S
from courtside_core.compiled import kernel, quat_at, step, store, vec3_at
from courtside_core.pose import Floats, Pose
from courtside_core.vectors import ZERO, Quat, Vec3, add, compose, limited, rotate, scale, sub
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
    amplification: float
    zone_m: float
    eyes: Vec3 = ZERO
    """Where the head is in the station, when the player stands at its origin."""

    @classmethod
    def of(cls, game: Game, player: int) -> "Gait":
        """A mouse's head is a joystick, so that its view through the screen hardly shifts."""
        if game.rig.players[player].seat == "mouse":
            return cls(400.0, 0.1, DESK_EYES)
        return cls(game.settings.amplification, game.settings.zone_m)


@step
def gained_m(away: Vec3, amplification: float, zone_m: float) -> Vec3:
    """What amplification adds to a step away from the middle of the zone."""
    return scale(limited(away, zone_m), amplification - 1)


@step
def steering_m_s(away: Vec3, zone_m: float) -> Vec3:
    return limited(scale(sub(away, limited(away, zone_m)), STEERING_PER_S), FASTEST_STEERING_M_S)


class Footwork:
    """One player's station. Whoever has no head on TF counts as being in the middle of the zone."""

    def __init__(self, gait: Gait, placed: Pose) -> None:
        self.home = self.station = placed
        self.centre = self.travel = ZERO
        """Of the zone: where it is in the room, and how far it has gone on court."""
        self.room_from_tf = placed.inverse()
        self._gait = gait
        self._away = ZERO
        absent = np.full((1, 7), np.nan)
        self.follow(absent, absent, 0)  # compiles the kernel before play

    def place(self, home: Pose) -> None:
        self.home, self.station, self.travel = home, home, ZERO

    def calibrate(self) -> None:
        """Where the player stands becomes the middle of the zone, and their mark."""
        self.centre, self.travel, self._away = add(self.centre, self._away), ZERO, ZERO

    def follow(self, heads: Floats, rackets: Floats, known: int) -> Floats:
        """The racket on court at each of a run of ticks, given both poses as TF has them.

        `travel` holds at the tick whose index is `known`, and afterwards at the last.
        """
        amplification, zone_m, eyes = self._gait
        frames = (*self.room_from_tf, *self.home)
        zone = zone_m, add(eyes, self.centre), self.centre, self.travel
        on_court = np.empty_like(rackets)
        self.travel, self._away, origin = _follow(
            amplification, zone, frames, heads, rackets, known, on_court
        )
        self.station = Pose(origin, self.home.orientation)
        return on_court


@kernel
def _follow(
    amplification: float,
    zone: tuple[float, Vec3, Vec3, Vec3],
    frames: tuple[Vec3, Quat, Vec3, Quat],
    heads: Floats,
    rackets: Floats,
    known: int,
    on_court: Floats,
) -> tuple[Vec3, Vec3, Vec3]:
    zone_m, middle, centre, travel = zone
    room_at, room_turn, home_at, home_turn = frames
    away = origin = ZERO
    for row in range(known + 1):
        away = _away(vec3_at(heads[row], 0), room_at, room_turn, middle)
        travel = sub(travel, _tick_of_travel(away, zone_m))
    for row in range(len(heads)):
        away = _away(vec3_at(heads[row], 0), room_at, room_turn, middle)
        travel = add(travel, _tick_of_travel(away, zone_m))
        shift = sub(add(travel, gained_m(away, amplification, zone_m)), centre)
        origin = add(home_at, rotate(home_turn, shift))
        in_room = add(room_at, rotate(room_turn, vec3_at(rackets[row], 0)))
        turn = compose(home_turn, compose(room_turn, quat_at(rackets[row], 3)))
        store(on_court[row], 0, add(origin, rotate(home_turn, in_room)) + turn)
    return travel, away, origin


@step
def _away(head: Vec3, room_at: Vec3, room_turn: Quat, middle: Vec3) -> Vec3:
    x, y, _ = sub(add(room_at, rotate(room_turn, head)), middle)
    return ZERO if math.isnan(x) else (x, y, 0.0)


@step
def _tick_of_travel(away: Vec3, zone_m: float) -> Vec3:
    x, y, _ = scale(steering_m_s(away, zone_m), TICK_S / _GRAIN_M)
    return round(x) * _GRAIN_M, round(y) * _GRAIN_M, 0.0
