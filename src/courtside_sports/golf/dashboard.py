"""What a golfer reads on their front screen: the stroke, the wind, the map and the scorecard."""

import math
from dataclasses import replace

import numpy as np

from courtside_core.pose import Pose
from courtside_core.rig.display import Screen
from courtside_core.scene import Item, Paint
from courtside_core.state import MatchState
from courtside_core.vectors import lerp
from courtside_sports.golf.course import Course, Hole
from courtside_sports.golf.hole_map import on_map, plan_of
from courtside_sports.golf.state import Play
from courtside_sports.outdoors.dashboard import ribbon_through
from courtside_sports.outdoors.race import colour_of
from courtside_sports.outdoors.readout import AMBER, COLUMN, LINE, MARGIN, WHITE, Readout, Things

_MAP = 0.3  # its height; it is half as wide
_WINDS = ("behind", "from the right", "against", "from the left")
_AS_COLOURED, _RED = Paint(WHITE, lit=False), (0.95, 0.14, 0.12)


class Dashboard(Readout):
    def __init__(self, screen: Screen, player: int, course: Course) -> None:
        super().__init__(screen, player)
        self._course, self._player = course, player

    def things(self, play: Play, match: MatchState, remarks: list[str]) -> Things:
        """`remarks` are about the stroke that this player is about to make."""
        turn, hole = play.turn, self._course.holes[play.turn.hole]
        lines = [(f"Hole {turn.hole + 1}, par {hole.par}", 1.2)]
        if match.phase in ("address", "flight"):
            lines.append((f"Stroke {match.score[0] - sum(match.sets[::2]) + 1}: {turn.club}", 1.0))
        lines += [(text, 0.8) for text in (*remarks, _weather(play))]
        score, advice = play.technique.get(self._player, (None, ""))
        if score is not None:
            lines.append((f"Technique {score:.0f}", 0.8))
        things = self._column("readings", lines, -self._right + COLUMN / 2, 0.5 - MARGIN)
        things += self._map(hole, play)
        call, *more = match.call.splitlines() or [""]
        said = [(call, WHITE)] * (match.phase != "over")
        said += [
            (f"{n}   {text}", lerp(colour_of(n), WHITE, 0.45))
            for n, text in enumerate(more, 1)
            if match.phase == "choice"
        ]
        said += [(advice, AMBER)] * (turn.player == self._player)
        for row, (text, colour) in enumerate(each for each in said if each[0]):
            things += self.banner(
                f"call {row}", text, 0.5 - MARGIN - LINE * (0.6 + 1.2 * row), LINE, colour
            )
        return things + (self._scorecard(match) if match.phase in ("holed", "over") else [])

    def _scorecard(self, match: MatchState) -> Things:
        strokes, pars = match.sets[::2], match.sets[1::2]
        columns = [
            ("Hole", "Par", "Team"),
            *zip(range(1, len(pars) + 1), pars, strokes, strict=True),
            ("All", sum(pars), sum(strokes)),
        ]
        cell = min(0.09, 2 * self._right / len(columns))
        top = -0.31 if match.phase == "over" else 0.3
        things: Things = [self._plate("card", 0.0, top - LINE, cell * len(columns), 3.4 * LINE)]
        for column, cells in enumerate(columns):
            right = cell * (column + 0.5 - len(columns) / 2)
            for row, (text, colour) in enumerate(zip(cells, (WHITE, WHITE, AMBER), strict=True)):
                name, up = f"card {column} {row}", top - row * LINE
                things.append(self._label(name, str(text), right, up, 0.9 * LINE, cell, colour))
        return things

    def _map(self, hole: Hole, play: Play) -> Things:
        """With the team's way so far, and each ball."""
        middle = self._at(self._right - _MAP / 4, 0.5 - MARGIN - _MAP / 2, 1)
        tall_m, things = _MAP * self._height_m, Things()
        shapes = [plan_of(hole)]
        if len(play.path) > 1:
            way = ribbon_through(on_map(hole, np.array(play.path)), 0.004)
            shapes.append(replace(way, fleeting=True))
        for layer, shape in enumerate(shapes):
            pose, size = middle @ Pose((0.005 * layer, 0.0, 0.0)), (1.0, tall_m, tall_m)
            things.append(Item(f"map {layer}", shape, size, pose, _AS_COLOURED, self._frame))
        dots = [(hole.pin, _RED, 0.03), (play.turn.spot, WHITE, 0.03)]
        dots += [(spot, colour_of(player), 0.04) for player, spot in play.lying.items()]
        for number, (spot, colour, across) in enumerate(dots):
            right_m, up_m = (tall_m * on_map(hole, np.array(spot))).tolist()
            pose, paint = middle @ Pose((0.008, right_m, up_m)), Paint(colour, lit=False)
            size = 0.001, across * tall_m, across * tall_m
            things.append(Item(f"map dot {number}", "sphere", size, pose, paint, self._frame))
        return things


def _weather(play: Play) -> str:
    east, north, _ = play.weather.wind_m_s
    if math.hypot(east, north) < 0.5:
        return play.weather.summary
    quarter = round((math.atan2(north, east) - play.turn.heading_rad) / (math.pi / 2)) % 4
    return f"Wind {math.hypot(east, north):.0f} m/s, {_WINDS[quarter]}"
