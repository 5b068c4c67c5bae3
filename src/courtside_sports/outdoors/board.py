"""A race, for the console's map and an outdoor player's phone."""

import json
from typing import Any

import numpy as np

from courtside_core.state import MatchState, Snapshot
from courtside_sports.game import Game
from courtside_sports.outdoors.course import Course
from courtside_sports.outdoors.race import Racer, clock_text, colour_of, race_in

_MOST_POINTS = 1000


class Board:
    """An activity may have a `board` module with its own class like this."""

    def __init__(self, game: Game) -> None:
        self._course: Course = game.settings.laid_out
        self._named, self.start = game.rig.with_names, self._course.start

    def plan(self) -> dict[str, Any]:
        course, route = self._course, self._course.route
        along_m = np.linspace(0, route.length_m, min(_MOST_POINTS, len(route.points))).tolist()
        marks = [
            {"kind": kind, "ends": [route.at(at_m, left_m + s * width_m / 2)[:2] for s in (-1, 1)]}
            for at_m, kind, _, left_m, width_m in course.marks
        ]
        line = np.round([route.at(m)[:2] for m in along_m], 1).tolist()
        return {"route": line, "width_m": course.width_m, "marks": marks}

    def standing(self, world: Snapshot, match: MatchState, now_ns: int) -> dict[str, Any]:
        """Others also give a `course`, a `goal`, `rows`, `gauges` and each player's `buttons`."""
        if not (race := race_in(world, Racer)):
            return {}
        spots, whole = race.spots(now_ns), json.loads(world.condition)["racers"]
        racers = [
            whole[race.racers.index(racer)]
            | {"name": self._named(racer.name), "colour": colour_of(racer.number)}
            | {"time": clock_text(racer.time_s), "spot": spots.get(racer.number, (0, 0))}
            for racer in race.entrants
        ]
        return {"weather": race.weather.summary, "racers": racers}
