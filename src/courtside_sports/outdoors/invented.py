"""Ground for a course that has no map."""

import math

import numpy as np
from pydantic import Field

from courtside_core.documents import Section
from courtside_core.pose import Floats
from courtside_sports.outdoors.noise import swell
from courtside_sports.outdoors.route import Route
from courtside_sports.outdoors.terrain import Elevation
from courtside_sports.pictures import fade

_RUN_OUT_M = 25.0
_MOST_ANCHORS = 300


class Slope(Section):
    """A valley that winds down eastwards, between mountains, to a level finish."""

    length_m: float = Field(ge=60.0, le=8000.0)
    steepness_deg: float = Field(ge=3.0, le=35.0)
    bends_m: float = Field(20.0, ge=0.0, le=60.0)
    seed: int = Field(0, ge=0, le=1_000_000)

    def corners(self) -> Floats:
        x = np.linspace(0.0, self.length_m, round(self.length_m / 2))
        return np.column_stack([x, self._middle(x)])

    def elevation(self, x: Floats, y: Floats) -> Floats:
        along = self.length_m - _RUN_OUT_M * np.logaddexp(0, (self.length_m - x) / _RUN_OUT_M)
        pitches = 7.0 * np.sin(along / 31 + self.seed) * fade(along, 60.0)
        aside = np.abs(y - self._middle(x))
        wild = np.hypot(aside, np.maximum(x - self.length_m - 150, 0.0))
        ridges = 1 - 1.7 * np.abs(swell(x, y, 900.0, self.seed + 1, octaves=4))
        return (
            -math.tan(math.radians(self.steepness_deg)) * (np.maximum(along, -900.0) + pitches)
            + 14.0 * fade(aside - 4, 130.0)
            + fade(wild - 14, 90.0) * 9.0 * swell(x, y, 70.0, self.seed, octaves=2)
            + fade(wild - 150, 1700.0) * (300.0 + 320.0 * fade(aside, 900.0)) * ridges**2
        )

    def _middle(self, x: Floats) -> Floats:
        phase = x / (45.0 + 2.2 * self.bends_m)
        return self.bends_m * fade(x, 120.0) * np.sin(phase) * (-1) ** self.seed


def countryside(route: Route) -> Elevation:
    """As high as the route's nearest points, if they have heights, with hills well away from it."""
    anchors = route.points[:: max(15, len(route.points) // _MOST_ANCHORS)]
    spacing_m = route.length_m / len(anchors)
    low, high = anchors[:, :2].min(axis=0), anchors[:, :2].max(axis=0)

    def elevation(x: Floats, y: Floats) -> Floats:
        outside = np.maximum.reduce([low[0] - x, x - high[0], low[1] - y, y - high[1]])
        hills = fade(outside - 120, 900.0) * 90.0 * (1 + swell(x, y, 600.0, 2, octaves=2))
        if anchors.shape[1] < 3:
            return hills
        squares = (x[..., None] - anchors[:, 0]) ** 2 + (y[..., None] - anchors[:, 1]) ** 2
        weights = (squares + (2 * spacing_m) ** 2) ** -3
        return hills + weights @ anchors[:, 2] / weights.sum(axis=-1)

    return elevation
