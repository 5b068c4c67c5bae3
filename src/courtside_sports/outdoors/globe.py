"""Places on Earth: a receiver's fixes, GPX files, and where those lie in the arena."""

from datetime import timezone
from pathlib import Path
from typing import Any, NamedTuple

import gpxpy
import numpy as np
import pymap3d
from pydantic import Field

from courtside_core.documents import Section
from courtside_core.errors import CourtsideError
from courtside_core.files import parse_file
from courtside_core.pose import Floats

LARGEST_GPX_BYTES = 20_000_000
USUAL_ACCURACY_M = 5.0


class Place(Section):
    """WGS 84, in degrees."""

    latitude: float = Field(ge=-90.0, le=90.0)
    longitude: float = Field(ge=-180.0, le=180.0)

    def metres_to(self, latitude: Floats | float, longitude: Floats | float) -> Floats:
        """East and north, in the last axis. Their length holds even across an ocean."""
        east, north, up = pymap3d.geodetic2enu(
            latitude, longitude, 0.0, self.latitude, self.longitude, 0.0
        )
        level = np.hypot(east, north) + 1e-9
        return np.stack([east, north], axis=-1) * (np.hypot(level, up) / level)[..., None]


class Fix(NamedTuple):
    stamp_ns: int
    latitude: float
    longitude: float
    accuracy_m: float = USUAL_ACCURACY_M
    """One standard deviation, each way."""

    def checked(self) -> "Fix":
        if not (abs(self.latitude) <= 90 and abs(self.longitude) <= 180):
            raise CourtsideError("a fix needs a latitude within 90 and a longitude within 180")
        if not 0 < self.accuracy_m < 1e5:
            raise CourtsideError("a fix's accuracy must be finite and above 0")
        return self


class Track(NamedTuple):
    """A column each. What a point lacks is NaN."""

    latitudes: Floats
    longitudes: Floats
    heights_m: Floats
    seconds: Floats


def read_gpx(path: Path) -> Track:
    """Its tracks or, if it has none, its routes."""
    return parse_file(path, LARGEST_GPX_BYTES, _parse_gpx)


def _parse_gpx(source: bytes) -> Track:
    try:
        gpx = gpxpy.parse(source.decode("utf-8-sig", "replace").strip())
    except (gpxpy.gpx.GPXException, ValueError, OverflowError, RecursionError) as error:
        raise CourtsideError(f"it is not GPX in UTF-8: {error!s:.120}") from None
    tracked: list[Any] = [
        p for track in gpx.tracks for segment in track.segments for p in segment.points
    ]
    points = tracked or [point for route in gpx.routes for point in route.points]
    if len(points) < 2:
        raise CourtsideError("it has no track or route of two points or more")
    times = (p.time and p.time.replace(tzinfo=p.time.tzinfo or timezone.utc) for p in points)
    rows = [
        (point.latitude, point.longitude, point.elevation, time and time.timestamp())
        for point, time in zip(points, times, strict=True)
    ]
    track = Track(*np.array(rows, float).T)
    is_on_earth = (np.abs(track.latitudes) <= 90) & (np.abs(track.longitudes) <= 180)
    is_on_earth &= ~(np.abs(track.heights_m) > 10_000)
    if not is_on_earth.all():
        raise CourtsideError(f"point {is_on_earth.argmin() + 1} is not on Earth")
    return track
