"""A GPX track, played back as the fixes that its receiver gave."""

from pathlib import Path

import numpy as np

from courtside_core.clock import SECOND, to_ns
from courtside_core.errors import CourtsideError
from courtside_sports.outdoors.course import Course
from courtside_sports.outdoors.globe import Fix, read_gpx

AT_THE_START_M = 25.0
_UNDER_WAY_M = 3.0


class RecordedRun:
    """Its time begins as it leaves the start, however long it stood there."""

    def __init__(self, path: Path, course: Course) -> None:
        assert course.start
        latitudes, longitudes, _, seconds = read_gpx(path)
        if np.isnan(seconds).any():
            raise CourtsideError(f"{path}: point {np.isnan(seconds).argmax() + 1} has no time")
        if (is_earlier := np.diff(seconds) < 0).any():
            raise CourtsideError(f"{path}: time goes back at point {is_earlier.argmax() + 2}")
        spots = course.start.metres_to(latitudes, longitudes)
        away_m = np.linalg.norm(spots, axis=1)
        if away_m.min() > AT_THE_START_M:
            nearest = f"{away_m.min():,.0f} m"
            raise CourtsideError(f"{path} comes no nearer than {nearest} to the course's start")
        arrival = int(np.argmax(away_m <= AT_THE_START_M))
        is_away = np.append(away_m[arrival:] > AT_THE_START_M, True)
        stay = spots[arrival : arrival + is_away.argmax()].tolist()
        behind = [
            n for n, spot in enumerate(stay) if course.route.follow(spot, 0)[0] < _UNDER_WAY_M
        ]
        first = arrival + max(behind, default=0)
        self._seconds = seconds[first:] - seconds[first]
        self._places = np.column_stack([latitudes, longitudes])[first:]

    def fixes(self, after_ns: int, until_ns: int) -> list[Fix]:
        """Stamped by its own time."""
        rows = np.searchsorted(self._seconds, (after_ns / SECOND, until_ns / SECOND), side="right")
        return [Fix(to_ns(self._seconds[n]), *self._places[n].tolist()) for n in range(*rows)]
