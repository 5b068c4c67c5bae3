"""What a racer reads on their front screen: speed, time, standings, advice, and the map."""

import numpy as np

from courtside_core.names import frame_of
from courtside_core.pose import Floats, Pose
from courtside_core.rig.display import Screen
from courtside_core.scene import Colour, Geometry, Item, Label, Paint
from courtside_core.shapes import sheet
from courtside_core.state import MatchState
from courtside_core.vectors import norm
from courtside_sports.outdoors.race import Kind, Race, clock_text, colour_of
from courtside_sports.outdoors.route import Route

WHITE, AMBER = (1.0, 1.0, 1.0), (1.0, 0.8, 0.25)
Things = list[Item | Label]

_SLATE = Paint((0.09, 0.13, 0.19), lit=False)
_MARGIN, _LINE = 0.02, 0.036  # like all sizes here, in heights of the screen
_MAP, _REPLAY_MAP, _MAP_POINTS = 0.19, 0.27, 80
_COLUMN = 0.27


class Dashboard:
    def __init__(self, screen: Screen, player: int, route: Route) -> None:
        self._middle, self._frame = screen.middle, frame_of(player, "station")
        self._height_m = norm(screen.upwards)
        self._right = norm(screen.rightwards) / self._height_m / 2 - _MARGIN
        points = route.points[np.linspace(0, route.length_m, _MAP_POINTS).astype(int), :2]
        self._centre, self._span_m = (
            (points.min(0) + points.max(0)) / 2,
            1.2 * np.ptp(points, axis=0).max(),
        )
        self._line = _ribbon((points - self._centre) / self._span_m)
        self._player = player

    def things(self, race: Race[Kind], match: MatchState, remark: str, now_ns: int) -> Things:
        """`remark` is the activity's own line."""
        own, entrants = race.racers[self._player - 1], race.entrants
        lines = [(f"{3.6 * norm(own.velocity):.0f} km/h", 1.9), (clock_text(own.time_s)[:-1], 1.3)]
        if own.status == "racing" and len(entrants) > 1:
            lines.append((f"Place {entrants.index(own) + 1} of {len(entrants)}", 0.8))
        lines += [(text, 0.8) for text in (remark, race.weather.summary) if text]
        if own.technique is not None:
            lines.append((f"Technique {own.technique:.0f}", 0.8))
        things = self._column("readings", lines, -self._right + _COLUMN / 2, 0.5 - _MARGIN)
        side = _REPLAY_MAP if race.traces else _MAP
        things += self._map(race, side, now_ns)
        below = ["Replay"] if race.traces else match.text.splitlines() * (match.phase == "race")
        top = 0.5 - _MARGIN - side - 0.01
        things += self._column(
            "standings", [(s, 0.7) for s in below], self._right - _COLUMN / 2, top
        )
        if own.advice:
            things += self.banner("advice", own.advice, 0.5 - _MARGIN - _LINE / 2, _LINE, AMBER)
        if match.phase in ("waiting", "countdown") or (own.status == "racing" and own.time_s < 1):
            size = 1.3 * _LINE if match.phase == "waiting" else 4 * _LINE
            things += self.banner("call", match.call, 0.22, size, WHITE)
        return things

    def banner(self, name: str, text: str, up: float, size: float, colour: Colour) -> Things:
        width = min(size * (0.45 * len(text) + 0.8), 2 * (self._right - _COLUMN - 0.01))
        return [
            self._plate(name, 0.0, up, width, 1.1 * size),
            self._label(name, text, 0.0, up, size, width, colour),
        ]

    def _column(
        self, name: str, lines: list[tuple[str, float]], right: float, top: float
    ) -> Things:
        height = _LINE * sum(size for _, size in lines) + 0.02
        things: Things = [self._plate(name, right, top - height / 2, _COLUMN, height)] * bool(lines)
        for row, (text, size) in enumerate(lines):
            up, top = top - 0.01 - _LINE * size / 2, top - _LINE * size
            things.append(
                self._label(f"{name} {row}", text, right, up, _LINE * size, _COLUMN, WHITE)
            )
        return things

    def _map(self, race: Race[Kind], side: float, now_ns: int) -> Things:
        """North is up."""
        right, up = self._right - side / 2, 0.5 - _MARGIN - side / 2
        size = (1.0, side * self._height_m, side * self._height_m)
        things: Things = [
            self._plate("map", right, up, side, side),
            Item(
                "map route",
                self._line,
                size,
                self._at(right, up, 1),
                Paint(WHITE, lit=False),
                self._frame,
            ),
        ]
        for number, spot in race.spots(now_ns).items():
            east, north = (side * ((spot - self._centre) / self._span_m).clip(-0.48, 0.48)).tolist()
            is_own = number == self._player
            across_m = self._height_m * (0.022 if is_own else 0.015)
            pose, paint = (
                self._at(right + east, up + north, 2 + is_own),
                Paint(colour_of(number), lit=False),
            )
            things.append(
                Item(
                    f"map {number}", "sphere", (0.001, across_m, across_m), pose, paint, self._frame
                )
            )
        return things

    def _plate(self, name: str, right: float, up: float, width: float, height: float) -> Item:
        size = 0.0, width * self._height_m, height * self._height_m
        return Item(f"{name} plate", "panel", size, self._at(right, up, 0), _SLATE, self._frame)

    def _label(
        self,
        name: str,
        text: str,
        right: float,
        up: float,
        size: float,
        width: float,
        colour: Colour,
    ) -> Label:
        pose, widest_m = self._at(right, up, 2), 0.94 * width * self._height_m
        return Label(name, text, size * self._height_m, pose, colour, self._frame, widest_m)

    def _at(self, right: float, up: float, layer: int) -> Pose:
        spot = self._middle.apply((0.002 * layer, right * self._height_m, up * self._height_m))
        return Pose(spot, self._middle.orientation)


def _ribbon(points: Floats) -> Geometry:
    """A line through those points of a panel."""
    ahead = np.gradient(points, axis=0)
    left = 0.012 * ahead[:, ::-1] * (-1, 1) / (np.linalg.norm(ahead, axis=1, keepdims=True) + 1e-12)
    edges = np.pad([points + left, points - left], ((0, 0), (0, 0), (1, 0)))
    return sheet(edges, np.array([1.0, 0.0, 0.0]), np.zeros(2), WHITE)
