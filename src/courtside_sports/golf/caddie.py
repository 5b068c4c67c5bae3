"""Where to aim, with which club, and how hard."""

import math
from functools import cache, lru_cache

import numpy as np

from courtside_core.pose import Floats
from courtside_sports.golf.clubs import CLUBS, ClubName, Swing, launch_of
from courtside_sports.golf.course import Hole, Lie
from courtside_sports.golf.flight import Flier, Flight, Ground
from courtside_sports.golf.settings import Settings
from courtside_sports.golf.state import Stroke, Turn
from courtside_sports.outdoors.terrain import Terrain
from courtside_sports.outdoors.weather import Spot, Weather

_LONGEST_DRIVE_M, _IRON_FROM_M, _DRIVER_FROM_M, _PUTTER_WITHIN_M = 235.0, 115.0, 185.0, 8.0
_SHARES = np.array([0.0, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 1.0])
_LEVEL = Terrain(lambda x, _: 0.0 * x, cell_m=50.0)


class Caddie:
    def __init__(self, settings: Settings) -> None:
        self.course, self.flier = settings.links, Flier(settings.coefficients)
        self._radius_m = settings.coefficients.ball.radius_m
        self._grounds = [Ground(self.course.terrain, h.lie, h.pin) for h in self.course.holes]
        self._distances_m = cache(self._pace_out)
        self.lie = lru_cache(maxsize=8)(lambda hole, spot: self.course.holes[hole].lie(spot))

    def stroke(self, turn: Turn, swing: Swing, weather: Weather) -> Stroke:
        turf = self.flier.turf(self.lie(turn.hole, turn.spot))
        aim_rad = turn.heading_rad + turn.aim_rad
        motion = launch_of(CLUBS[turn.club], swing, aim_rad, turf.carries, turf.spins)
        start = self.course.on_ground(turn.spot, self._radius_m), *motion
        return Stroke(turn.player, turn.hole, 0, start, weather)

    def flight(self, stroke: Stroke) -> Flight:
        return self.flier.fly(stroke.start, stroke.weather, self._grounds[stroke.hole])

    def distance_m(self, club: ClubName, lie: Lie, speed_m_s: float) -> float:
        """With the roll, on level ground and in still air."""
        share = speed_m_s / CLUBS[club].full_swing_m_s
        return float(np.interp(share, _SHARES, np.sqrt(self._distances_m(club, lie)))) ** 2

    def speed_m_s(self, club: ClubName, lie: Lie, distance_m: float) -> float:
        """The swing for that distance, or the fullest."""
        share = np.interp(math.sqrt(distance_m), np.sqrt(self._distances_m(club, lie)), _SHARES)
        return float(share) * CLUBS[club].full_swing_m_s

    def _pace_out(self, club: ClubName, lie: Lie) -> Floats:
        turf, landing = self.flier.turf(lie), _green if club != "driver" else _fairway
        ground, distances_m = Ground(_LEVEL, landing, (-9.0, -9.0)), []
        for share in _SHARES.tolist():
            swing = Swing(share * CLUBS[club].full_swing_m_s)
            start = (
                (0.0, 0.0, self._radius_m),
                *launch_of(CLUBS[club], swing, 0.0, turf.carries, turf.spins),
            )
            distances_m.append(self.flier.fly(start, Weather(), ground).end[0])
        return np.maximum.accumulate(distances_m)


def target_of(hole: Hole, spot: Spot) -> Spot:
    """The pin or, if that is out of reach, the fairway a drive away."""
    if math.dist(spot, hole.pin) <= _LONGEST_DRIVE_M:
        return hole.pin
    return hole.route.at(min(hole.place_of(spot)[0] + _LONGEST_DRIVE_M, hole.route.length_m))[:2]


def club_for(hole: Hole, spot: Spot) -> ClubName:
    lie, distance_m = hole.lie(spot), math.dist(spot, target_of(hole, spot))
    if lie == "green" or (lie == "fairway" and distance_m < _PUTTER_WITHIN_M):
        return "putter"
    if distance_m > _DRIVER_FROM_M and lie == "fairway":
        return "driver"
    return "iron" if distance_m > _IRON_FROM_M * (1.0 if lie == "fairway" else 0.7) else "wedge"


def _green(_: Spot) -> Lie:
    return "green"


def _fairway(_: Spot) -> Lie:
    return "fairway"
