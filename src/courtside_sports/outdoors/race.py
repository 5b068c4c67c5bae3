"""The state of a race. It is a snapshot's `condition`, as JSON, so anyone may read it."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any, Generic, Literal, TypeVar, cast

from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from courtside_core.names import PLAYERS
from courtside_core.scene import Colour
from courtside_core.state import Snapshot
from courtside_core.vectors import Vec3
from courtside_sports.avatar import LOOKS
from courtside_sports.outdoors.weather import Weather

FINITE = ConfigDict(allow_inf_nan=False)
_COLOURS = (
    *(LOOKS[player].shirt for player in PLAYERS),
    *((0.95, 0.6, 0.1), (0.2, 0.62, 0.3), (0.5, 0.3, 0.75)),
    *((0.85, 0.8, 0.2), (0.9, 0.45, 0.65), (0.45, 0.5, 0.55)),
)
_MOST_TRACE_POINTS = 80
_REPLAY_S, _REPLAY_PAUSE_S = 10.0, 2.0


@with_config(FINITE)
@dataclass
class Racer:
    """Numbers 1 and 2 are the players, and the rest are rivals. Angles are in radians."""

    number: int
    status: Literal["absent", "ready", "racing", "finished", "retired"] = "absent"
    position: tuple[float, float, float] = (0.0, 0.0, 0.0)
    velocity: tuple[float, float, float] = (0.0, 0.0, 0.0)
    heading: float = 0.0
    along_m: float = 0.0
    left_m: float = 0.0
    marks_passed: int = 0
    time_s: float = 0.0
    """On the race's clock, with penalties. It stops at the finish."""
    penalty_s: float = 0.0
    view: tuple[float, float] = (0.0, 0.0)
    """The station's yaw and its downward pitch, which follow the racer's gently."""
    view_rate: tuple[float, float] = (0.0, 0.0)
    order: dict[str, float] = field(default_factory=dict)
    """What the senses last said."""
    ordered_ns: int = 0
    pursuit: tuple[float, float] = (0.0, 0.0)
    """Speeds along the route and to its left, of a racer who keeps to it."""
    technique: float | None = None
    advice: str = ""

    @property
    def name(self) -> str:
        return name_of(self.number)


Kind = TypeVar("Kind", bound=Racer)


@with_config(FINITE)
@dataclass
class Race(Generic[Kind]):
    racers: list[Kind]
    weather: Weather
    stamp_ns: int = 0
    """Of the last step."""
    clock_s: float = 0.0
    is_running: bool = False
    closed_ns: int = 0
    traces: dict[int, list[tuple[float, float]]] = field(default_factory=dict)
    """Once it is closed: each racer's x and y at even times, from the start to the close."""

    @property
    def entrants(self) -> list[Kind]:
        """The leader first."""
        entered = (racer for racer in self.racers if racer.status != "absent")
        return sorted(
            entered, key=lambda r: (0, r.time_s) if r.status == "finished" else (1, -r.along_m)
        )

    def spots(self, now_ns: int) -> dict[int, tuple[float, float]]:
        """For a map: where the entrants are or, once it is closed, a replay that goes round."""
        if not self.traces:
            return {racer.number: racer.position[:2] for racer in self.entrants}
        seconds = (now_ns - self.closed_ns) / 1e9 % (_REPLAY_S + _REPLAY_PAUSE_S)
        spots = {}
        for number, trace in filter(lambda each: each[1], self.traces.items()):
            row, share = divmod(min(seconds / _REPLAY_S, 1.0) * (len(trace) - 1), 1)
            (x, y), (next_x, next_y) = trace[int(row)], trace[min(int(row) + 1, len(trace) - 1)]
            spots[number] = x + share * (next_x - x), y + share * (next_y - y)
        return spots


class Traces:
    """However long a race is, this keeps a few of its racers' spots, at even times."""

    def __init__(self) -> None:
        self._rows: list[list[Vec3]] = []
        self._period_s = 0.25

    def note(self, race: Race[Kind]) -> None:
        if race.clock_s >= len(self._rows) * self._period_s:
            self._rows.append([racer.position for racer in race.racers])
            if len(self._rows) > _MOST_TRACE_POINTS:
                self._rows, self._period_s = self._rows[::2], 2 * self._period_s

    def ending_with(self, race: Race[Kind]) -> dict[int, list[tuple[float, float]]]:
        traces = {}
        for racer in race.entrants:
            spots = [*(row[racer.number - 1] for row in self._rows), racer.position]
            traces[racer.number] = [(round(x, 1), round(y, 1)) for x, y, _ in spots]
        return traces


def name_of(number: int) -> str:
    return f"Player {number}" if number in PLAYERS else f"Rival {number - len(PLAYERS)}"


def colour_of(number: int) -> Colour:
    return _COLOURS[(number - 1) % len(_COLOURS)]


def clock_text(seconds: float) -> str:
    minutes, hundredths = divmod(round(100 * seconds), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def to_condition(race: Race[Kind]) -> str:
    kind: Any = type(race.racers[0])
    return _adapter(kind).dump_json(race).decode()


def race_in(world: Snapshot, kind: type[Kind]) -> Race[Kind] | None:
    try:
        race = _adapter(cast(Any, kind)).validate_json(world.condition)
    except ValidationError:
        return None
    is_whole = [racer.number for racer in race.racers[: len(PLAYERS)]] == list(PLAYERS)
    return race if is_whole else None


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(Race[kind])
