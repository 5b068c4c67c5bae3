"""The line that a race follows. A place on it is a distance along, and a distance to the left."""

import math

import numpy as np

from courtside_core.errors import CourtsideError
from courtside_core.pose import Floats
from courtside_sports.outdoors.weather import Spot

SHORTEST_M, LONGEST_M, FARTHEST_M = 50.0, 50_000.0, 9_000.0
LEAD_M = 40.0  # kept clear before the start, and past the finish
_ROUNDING_M = 15  # corners are rounded over this length
_COARSE = 6  # metres between the points that are searched for a whole array of spots


class Route:
    """It goes straight on before its start and past its finish."""

    def __init__(self, corners: Floats) -> None:
        """Rows of x, y and perhaps z, from the arena's origin."""
        if not np.abs(corners).max() <= FARTHEST_M:
            raise CourtsideError(f"a route must stay within {FARTHEST_M:g} m of its start")
        length_m = float(_distances(corners)[-1])
        if not SHORTEST_M <= length_m <= LONGEST_M:
            span = f"from {SHORTEST_M:g} to {LONGEST_M:g} m long"
            raise CourtsideError(f"a route must be {span}, and this is {length_m:.0f} m")
        half = _ROUNDING_M // 2
        padded = np.pad(_each_metre(corners), ((half, half), (0, 0)), "reflect", reflect_type="odd")
        rounded = np.lib.stride_tricks.sliding_window_view(padded, _ROUNDING_M, axis=0).mean(axis=2)
        self.points = _each_metre(rounded)
        self.length_m = len(self.points) - 1.0
        east, north = np.gradient(self.points[:, :2], axis=0).T
        headings = np.unwrap(np.arctan2(north, east))
        self._rows = np.column_stack([self.points[:, :2], headings]).tolist()
        along_m = np.arange(-LEAD_M, self.length_m + LEAD_M, _COARSE)
        self._coarse = np.array([self.at(each) for each in along_m.tolist()])

    def at(self, along_m: float, left_m: float = 0.0) -> tuple[float, float, float]:
        """x, y and the route's heading there."""
        index = min(max(int(along_m), 0), len(self._rows) - 2)
        (x, y, heading), (next_x, next_y, next_heading) = self._rows[index : index + 2]
        share = along_m - index
        heading += min(max(share, 0.0), 1.0) * (next_heading - heading)
        x += share * (next_x - x) - left_m * math.sin(heading)
        y += share * (next_y - y) + left_m * math.cos(heading)
        return x, y, heading

    def follow(self, spot: Spot, along_m: float) -> tuple[float, float]:
        """The place of something that was last at about that distance along."""
        x, y, heading = self.at(along_m)
        east, north, cos, sin = spot[0] - x, spot[1] - y, math.cos(heading), math.sin(heading)
        return along_m + east * cos + north * sin, north * cos - east * sin

    def snap(self, spot: Spot, near_m: float, within_m: float) -> tuple[float, float]:
        """The nearest place on one stretch, since a route may pass a spot twice."""
        first, last = (int(min(max(near_m + m, 0), self.length_m)) for m in (-within_m, within_m))
        misses = np.square(self.points[first : last + 1, :2] - spot).sum(axis=1)
        return self.follow(spot, first + float(misses.argmin()))

    def distance_m(self, x: Floats, y: Floats, at_most_m: float) -> Floats:
        """From the line and its leads, at arrays of spots."""
        points, headings = self._coarse[:, :2], self._coarse[:, 2]
        low, high = np.array([(x.min(), y.min()), (x.max(), y.max())])
        near = (np.abs(points - (low + high) / 2) < (high - low) / 2 + at_most_m + _COARSE).all(1)
        if not near.any():
            return np.full(x.shape, at_most_m)
        east, north = x[..., None] - points[near, 0], y[..., None] - points[near, 1]
        cos, sin = np.cos(headings[near]), np.sin(headings[near])
        beyond = np.maximum(np.abs(east * cos + north * sin) - _COARSE / 2, 0.0)
        return np.minimum(np.hypot(beyond, north * cos - east * sin).min(axis=-1), at_most_m)


def _distances(points: Floats) -> Floats:
    return np.append(0.0, np.cumsum(np.linalg.norm(np.diff(points[:, :2], axis=0), axis=1)))


def _each_metre(points: Floats) -> Floats:
    along = _distances(points)
    steps = np.linspace(0, along[-1], max(round(along[-1]), 1) + 1)
    return np.column_stack([np.interp(steps, along, column) for column in points.T])
