"""What a racer reads on their front screen: speed, time, standings, advice, and the map."""

import numpy as np

from courtside_core.pose import Floats
from courtside_core.rig.display import Screen
from courtside_core.scene import Geometry, Item, Paint
from courtside_core.shapes import sheet
from courtside_core.state import MatchState
from courtside_core.vectors import norm
from courtside_sports.outdoors.race import Kind, Race, clock_text, colour_of
from courtside_sports.outdoors.readout import AMBER, COLUMN, LINE, MARGIN, WHITE, Readout, Things
from courtside_sports.outdoors.route import Route

_MAP, _REPLAY_MAP, _MAP_POINTS = 0.19, 0.27, 80


class Dashboard(Readout):
    def __init__(self, screen: Screen, player: int, route: Route) -> None:
        super().__init__(screen, player)
        points = route.points[np.linspace(0, route.length_m, _MAP_POINTS).astype(int), :2]
        self._centre, self._span_m = (
            (points.min(0) + points.max(0)) / 2,
            1.2 * np.ptp(points, axis=0).max(),
        )
        self._line = ribbon_through((points - self._centre) / self._span_m)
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
        things = self._column("readings", lines, -self._right + COLUMN / 2, 0.5 - MARGIN)
        side = _REPLAY_MAP if race.traces else _MAP
        things += self._map(race, side, now_ns)
        below = ["Replay"] if race.traces else match.text.splitlines() * (match.phase == "race")
        top = 0.5 - MARGIN - side - 0.01
        things += self._column(
            "standings", [(s, 0.7) for s in below], self._right - COLUMN / 2, top
        )
        if own.advice:
            things += self.banner("advice", own.advice, 0.5 - MARGIN - LINE / 2, LINE, AMBER)
        if match.phase in ("waiting", "countdown") or (own.status == "racing" and own.time_s < 1):
            size = 1.3 * LINE if match.phase == "waiting" else 4 * LINE
            things += self.banner("call", match.call, 0.22, size, WHITE)
        return things

    def _map(self, race: Race[Kind], side: float, now_ns: int) -> Things:
        """North is up."""
        right, up = self._right - side / 2, 0.5 - MARGIN - side / 2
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


def ribbon_through(points: Floats, half_width: float = 0.012) -> Geometry:
    """A line through those points of a panel."""
    ahead = np.gradient(points, axis=0)
    left = (
        half_width
        * ahead[:, ::-1]
        * (-1, 1)
        / (np.linalg.norm(ahead, axis=1, keepdims=True) + 1e-12)
    )
    edges = np.pad([points + left, points - left], ((0, 0), (0, 0), (1, 0)))
    return sheet(edges, np.array([1.0, 0.0, 0.0]), np.zeros(2), WHITE)
