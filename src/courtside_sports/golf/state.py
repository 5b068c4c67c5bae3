"""What the world knows of the play. As JSON, it is a snapshot's condition."""

import math
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from courtside_core.names import PLAYERS
from courtside_core.pose import Pose
from courtside_core.vectors import Vec3, from_rotation_vector
from courtside_sports.golf.clubs import ClubName
from courtside_sports.outdoors.weather import Spot, Weather

WIDEST_AIM_RAD = 0.6


@dataclass
class Turn:
    player: int = 0
    """Whose it is; 0 between strokes."""
    hole: int = 0
    spot: Spot = (0.0, 0.0)
    heading_rad: float = 0.0
    """Of the station, which faces the caddie's target."""
    club: ClubName = "driver"
    aim_rad: float = 0.0
    is_ready: bool = False
    """Until then, swings are practice."""
    practised_m_s: float = 0.0

    def facing(self, position: Vec3) -> Pose:
        return Pose(position, from_rotation_vector((0.0, 0.0, self.heading_rad)))


class Stroke(NamedTuple):
    ball: int
    hole: int
    stamp_ns: int
    start: tuple[Vec3, Vec3, Vec3]
    weather: Weather


@dataclass
class Play:
    weather: Weather
    turn: Turn = field(default_factory=Turn)
    strokes: list[Stroke] = field(default_factory=list)
    """Of this hole, the latest last."""
    lying: dict[int, Spot] = field(default_factory=dict)
    """Each ball that has come to rest since the last choice."""
    path: list[Spot] = field(default_factory=list)
    """Where the team has played from, on this hole."""
    walkers: dict[int, Spot] = field(default_factory=dict)
    """Where the outdoor players are."""
    technique: dict[int, tuple[float, str]] = field(default_factory=dict)
    """Each player's latest score and advice."""

    @property
    def words(self) -> str:
        return _adapter().dump_json(self).decode()


@lru_cache(maxsize=2)
def play_in(words: str, holes: int) -> Play | None:
    """Shared by its callers, who must not change it. None if the words are not a sound one."""
    try:
        play = _adapter().validate_json(words)
    except ValidationError:
        return None
    turn, strokes = play.turn, play.strokes
    spots = [turn.spot, *play.lying.values(), *play.path, *play.walkers.values()]
    vectors = [*spots, (turn.heading_rad, turn.aim_rad), *(v for s in strokes for v in s.start)]
    is_sound = (
        turn.player in (0, *PLAYERS)
        and all(0 <= hole < holes for hole in (turn.hole, *(stroke.hole for stroke in strokes)))
        and all(math.hypot(*vector) < 1e5 for vector in vectors)
        and all(
            Weather.from_words(each.words) for each in (play.weather, *(s.weather for s in strokes))
        )
    )
    return play if is_sound else None


@cache
def _adapter() -> TypeAdapter[Play]:
    return TypeAdapter(Play)
