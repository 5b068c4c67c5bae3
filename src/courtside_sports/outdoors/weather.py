"""The weather: what it is, what it does, and how several stations' readings become one."""

import math
from collections.abc import Mapping
from typing import Literal, NamedTuple

from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError

Outlook = Literal["sun", "cloud", "rain", "snow", "wind"]
Spot = tuple[float, float]  # x and y in the arena

STALE_NS = 1800 * SECOND
LIMITS = {
    "temperature_c": (-90.0, 60.0),
    "humidity": (0.0, 1.0),
    "pressure_pa": (30_000.0, 110_000.0),
    "cloud": (0.0, 1.0),
    "precipitation_mm_h": (0.0, 500.0),
    "wind_east_m_s": (-100.0, 100.0),
    "wind_north_m_s": (-100.0, 100.0),
    "illuminance_lx": (0.0, 200_000.0),
}
_DRY_AIR, _VAPOUR = 287.058, 461.495  # gas constants, J/(kg K)
_SNOWS_BELOW_C = 1.0
_NEAREST_M = 1.0


class Weather(NamedTuple):
    temperature_c: float = 15.0
    humidity: float = 0.5
    """Relative, from 0 to 1."""
    pressure_pa: float = 101_325.0
    cloud: float = 0.25
    """The share of the sky that is covered."""
    precipitation_mm_h: float = 0.0
    """As water."""
    wind_east_m_s: float = 0.0
    """Towards the east, as are all velocities along x."""
    wind_north_m_s: float = 0.0
    illuminance_lx: float = 80_000.0

    @classmethod
    def of(cls, outlook: Outlook, temperature_c: float = 15.0) -> "Weather":
        """`temperature_c` is the season's; rain and snow move it to where they can fall."""
        fair = cls(temperature_c)
        grey = fair._replace(cloud=1.0, humidity=0.9, illuminance_lx=15_000.0)
        return {
            "sun": fair,
            "cloud": grey._replace(cloud=0.875, humidity=0.7),
            "rain": grey._replace(temperature_c=max(temperature_c, 4.0), precipitation_mm_h=4.0),
            "snow": grey._replace(temperature_c=min(temperature_c, -3.0), precipitation_mm_h=2.0),
            "wind": fair._replace(cloud=0.5, wind_east_m_s=-6.0, wind_north_m_s=4.0),
        }[outlook]

    @classmethod
    def from_words(cls, words: str) -> "Weather | None":
        try:
            return cls(**checked(dict(zip(cls._fields, map(float, words.split()), strict=True))))
        except (ValueError, CourtsideError):
            return None

    @property
    def words(self) -> str:
        """For the `part` of a `weather` command."""
        return " ".join(f"{value:.6g}" for value in self)

    @property
    def wind_m_s(self) -> tuple[float, float, float]:
        return self.wind_east_m_s, self.wind_north_m_s, 0.0

    @property
    def air_density_kg_m3(self) -> float:
        """Of moist air, with Tetens' saturation pressure."""
        celsius = self.temperature_c
        vapour_pa = self.humidity * 610.78 * math.exp(17.27 * celsius / (celsius + 237.3))
        dry_pa = self.pressure_pa - vapour_pa
        return (dry_pa / _DRY_AIR + vapour_pa / _VAPOUR) / (celsius + 273.15)

    @property
    def snow_mm_h(self) -> float:
        return self.precipitation_mm_h * (self.temperature_c < _SNOWS_BELOW_C)

    @property
    def rain_mm_h(self) -> float:
        return self.precipitation_mm_h - self.snow_mm_h

    @property
    def summary(self) -> str:
        sky = "Cloud" if self.cloud > 0.6 else "Sun"
        sky = "Snow" if self.snow_mm_h > 0.05 else "Rain" if self.rain_mm_h > 0.05 else sky
        wind_m_s = math.hypot(*self.wind_m_s)
        return f"{sky}, {round(self.temperature_c)} °C" + f", wind {wind_m_s:.0f} m/s" * (
            wind_m_s >= 0.5
        )


def checked(values: Mapping[str, float]) -> Mapping[str, float]:
    for name, value in values.items():
        least, most = LIMITS[name]
        if not least <= value <= most:
            raise CourtsideError(f"{name} should be from {least:g} to {most:g} (got {value:g})")
    return values


class Observations:
    """The latest of each quantity from each source. What nobody measures stays as `usual`."""

    def __init__(self, usual: Weather) -> None:
        self._usual = usual
        self._latest: dict[str, dict[str, tuple[int, Spot, float]]] = {name: {} for name in LIMITS}

    def add(self, source: str, stamp_ns: int, place: Spot, values: Mapping[str, float]) -> None:
        for name, value in checked(values).items():
            self._latest[name][source] = stamp_ns, place, value

    def at(self, place: Spot, now_ns: int) -> Weather:
        """Each reading counts by the inverse square of its distance."""
        fused = {}
        for name, readings in self._latest.items():
            weighted = [
                (max(math.dist(place, spot), _NEAREST_M) ** -2, value)
                for stamp_ns, spot, value in readings.values()
                if now_ns - stamp_ns < STALE_NS
            ]
            if weighted:
                fused[name] = sum(w * value for w, value in weighted) / sum(w for w, _ in weighted)
        return self._usual._replace(**fused)
