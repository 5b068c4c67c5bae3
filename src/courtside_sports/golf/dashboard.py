"""What a golfer reads on their front screen: the stroke, the wind, the map and the scorecard."""

import math
from functools import cache

import numpy as np

from courtside_core.pose import Floats
from courtside_core.rig.display import Screen
from courtside_core.scene import Colour, Geometry, Item, Paint
from courtside_core.shapes import joined, sheet
from courtside_core.state import MatchState
from courtside_core.vectors import FORWARD, lerp
from courtside_sports.golf.course import Course, Hole, Patch
from courtside_sports.golf.state import Play
from courtside_sports.golf.turf import FAIRWAY, GREEN, ROUGH, SAND
from courtside_sports.outdoors.dashboard import ribbon_through
from courtside_sports.outdoors.race import colour_of
from courtside_sports.outdoors.readout import AMBER, COLUMN, LINE, MARGIN, WHITE, Readout, Things
from courtside_sports.outdoors.weather import Spot

_MAP = 0.3  # its height; it is half as wide
_WINDS = ("behind", "from the right", "against", "from the left")
_AS_COLOURED = Paint(WHITE, lit=False)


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
            things += [
                self._label(
                    f"card {column} {row}",
                    str(text),
                    right,
                    top - row * LINE,
                    0.9 * LINE,
                    cell,
                    colour,
                )
                for row, (text, colour) in enumerate(zip(cells, (WHITE, WHITE, AMBER), strict=True))
            ]
        return things

    def _map(self, hole: Hole, play: Play) -> Things:
        """The tee is at the bottom. It shows the team's way so far, and each ball."""
        right, up, tall_m = self._right - _MAP / 4, 0.5 - MARGIN - _MAP / 2, _MAP * self._height_m

        def drawn(name: str, shape: Geometry, layer: int) -> Item:
            pose = self._at(right, up, layer)
            return Item(
                f"map {name}", shape, (1.0, tall_m, tall_m), pose, _AS_COLOURED, self._frame
            )

        def dot(name: str, spot: Spot, colour: Colour, across: float = 0.012) -> Item:
            x, y = (
                _MAP * _on_map(hole, np.array(spot)).clip((-0.24, -0.49), (0.24, 0.49))
            ).tolist()
            size, paint = (
                (0.001, across * self._height_m, across * self._height_m),
                Paint(colour, lit=False),
            )
            return Item(
                f"map {name}", "sphere", size, self._at(right + x, up + y, 5), paint, self._frame
            )

        things: Things = [
            drawn("hole", _plan_of(hole), 1),
            dot("pin", hole.pin, (0.95, 0.14, 0.12), 0.009),
        ]
        if len(play.path) > 1:
            way = ribbon_through(_on_map(hole, np.array(play.path)), 0.004)
            things.append(drawn("way", Geometry(way.vertices, way.triangles, fleeting=True), 4))
        things.append(dot("spot", play.turn.spot, WHITE, 0.009))
        return things + [dot(f"ball {n}", spot, colour_of(n)) for n, spot in play.lying.items()]


def _weather(play: Play) -> str:
    east, north, _ = play.weather.wind_m_s
    if math.hypot(east, north) < 0.5:
        return play.weather.summary
    quarter = round((math.atan2(north, east) - play.turn.heading_rad) / (math.pi / 2)) % 4
    return f"Wind {math.hypot(east, north):.0f} m/s, {_WINDS[quarter]}"


def _on_map(hole: Hole, spots: Floats) -> Floats:
    """Right and up from its middle, in its heights."""
    tee, pin, bend = (
        complex(*at[:2]) for at in (hole.tee, hole.pin, hole.route.at(hole.route.length_m / 2))
    )
    upright = 1j / (pin - tee) * abs(pin - tee) / (hole.route.length_m + 55)
    places = (spots[..., 0] + 1j * spots[..., 1] - (tee + pin) / 2) * upright
    return np.stack([places.real - ((bend - (tee + pin) / 2) * upright).real / 2, places.imag], -1)


@cache
def _plan_of(hole: Hole) -> Geometry:
    def layer(places: Floats, colour: Colour, out_m: float) -> Geometry:
        points = np.pad(
            places.clip((-0.25, -0.5), (0.25, 0.5)), ((0, 0), (0, 0), (1, 0)), constant_values=out_m
        )
        return sheet(points, np.array(FORWARD), np.zeros(2), colour)

    def patch(shape: Patch, colour: Colour, out_m: float) -> Geometry:
        bearings = np.linspace(0, 2 * np.pi, 17)
        rim = shape.outline_m(bearings)[:, None] * np.column_stack(
            [np.cos(bearings), np.sin(bearings)]
        )
        return layer(_on_map(hole, np.array([0 * rim, rim]) + shape[:2]), colour, out_m)

    along_m = np.linspace(*hole.fairway_m[::-1], 60)
    widths = zip(along_m.tolist(), hole.fairway_half_width_m(along_m).tolist(), strict=True)
    edges = np.array(
        [[hole.route.at(m, side * half_m)[:2] for side in (1, -1)] for m, half_m in widths]
    )
    whole = np.dstack(np.meshgrid((-1.0, 1.0), (1.0, -1.0)))
    return joined(
        [
            layer(whole, (0.6 * ROUGH[0], 0.6 * ROUGH[1], 0.6 * ROUGH[2]), 0.0),
            layer(_on_map(hole, edges), FAIRWAY, 0.001),
            patch(hole.tee, FAIRWAY, 0.001),
            patch(hole.green, (GREEN[0] + 0.15, GREEN[1] + 0.15, GREEN[2] + 0.15), 0.002),
            *(patch(bunker, SAND, 0.003) for bunker in hole.bunkers),
        ]
    )
