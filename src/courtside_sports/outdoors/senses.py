"""Turns what sensors say into commands. Those are journalled, so a bag needs no sensor."""

import math
from collections.abc import Mapping, Sequence

from courtside_core.body.skeleton import Skeleton
from courtside_core.clock import MS, SECOND
from courtside_core.errors import CourtsideError
from courtside_core.names import PLAYERS, frame_of
from courtside_core.state import Event, MatchState, Snapshot
from courtside_sports.game import Game
from courtside_sports.outdoors.globe import Fix, Place
from courtside_sports.outdoors.settings import WeatherStation
from courtside_sports.outdoors.weather import Observations, Spot, Weather

_WEATHER_PERIOD_NS = 2 * SECOND


class Senses:
    """By itself it senses the weather, for any activity with `WeatherSettings`."""

    devices: Sequence[str] = ()
    """The names that `read` knows."""
    start: Place | None = None
    """Where the arena's origin is on Earth."""

    def __init__(self, game: Game) -> None:
        self.stations: Mapping[str, WeatherStation] = game.settings.weather_stations
        self.live_players: list[int] = []
        """Those whose fixes are wanted."""
        self.serial_ports: dict[tuple[int, str], str] = {}
        """By player and device, where one is on a serial line and not a topic."""
        self.feedback: dict[tuple[int, str], float] = {}
        """By player and device: what it should be told now, such as how hard to brake."""
        self.world, self.match = Snapshot(), MatchState()
        self.weather: Weather = game.settings.usual_weather
        self._observations = Observations(self.weather)
        self._sent_ns: dict[object, int] = {}
        for name in (name for name, each in self.stations.items() if each.place and not self.start):
            raise CourtsideError(
                f"the weather station '{name}' has a place, but the course has none"
            )

    def watch(self, world: Snapshot) -> None:
        self.world = world

    def hear(self, match: MatchState) -> None:
        self.match = match

    def see(self, player: int, skeleton: Skeleton) -> None:
        """Each of a player's skeletons."""

    def read(self, player: int, device: str, stamp_ns: int, values: Sequence[float]) -> None:
        """Each reading of one of the `devices`."""

    def locate(self, player: int, fix: Fix) -> None:
        """Each fix of one of the `live_players`."""

    def observe(
        self, source: str, station: WeatherStation, stamp_ns: int, values: Mapping[str, float]
    ) -> None:
        spot = self._spot_of(station.carried_by) if station.carried_by else station.xy
        if station.place and self.start:
            spot = tuple(self.start.metres_to(station.place.latitude, station.place.longitude))
        self._observations.add(source, stamp_ns, spot, values)

    def commands(self, now_ns: int) -> list[Event]:
        """Call it after each reading, and at least ten times a second."""
        if not self._is_due("weather", now_ns, _WEATHER_PERIOD_NS):
            return []
        (x1, y1), (x2, y2) = map(self._spot_of, PLAYERS)
        self.weather = self._observations.at(((x1 + x2) / 2, (y1 + y2) / 2), now_ns)
        return [Event(0, "weather", part=self.weather.words)]

    def problems(self, now_ns: int) -> list[str]:
        return []

    def _spot_of(self, player: int) -> Spot:
        station = self.world.bodies.get(frame_of(player, "station"))
        is_placed = station and math.isfinite(sum(station.position))
        return station.position[:2] if station and is_placed else (0.0, 0.0)

    def _is_due(self, what: object, now_ns: int, period_ns: int) -> bool:
        if now_ns - self._sent_ns.get(what, 0) < period_ns - 5 * MS:
            return False
        self._sent_ns[what] = now_ns
        return True
