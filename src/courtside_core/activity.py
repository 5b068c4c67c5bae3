"""The five parts of an activity. The nodes know an activity only through these."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from courtside_core.pose import Floats
from courtside_core.scene import Item, Label
from courtside_core.state import BallState, Event, MatchState, Pointer, Posture, Snapshot
from courtside_core.vectors import Vec3

if TYPE_CHECKING:
    from courtside_core.history import Stamps

Tracker = Callable[[str, "Stamps"], Floats]
"""A frame's poses in the arena at the given stamps: rows of x y z qx qy qz qw, NaN if unknown."""


class CourtLines(NamedTuple):
    """Where a stroke should land, with the net at x = 0. A racquet sport has them as `LINES`."""

    surface: str
    half_length_m: float
    half_width_m: float

    def enclose(self, ball_at: Vec3) -> bool:
        """A ball's centre may be past a line that it touches."""
        margin_m = 0.035
        x, y, _ = ball_at
        return abs(x) < self.half_length_m + margin_m and abs(y) < self.half_width_m + margin_m


class World(Protocol):
    """Bodies that move as a function of stamped poses and commands, and of nothing else."""

    frames: Mapping[str, int]
    """The TF frames that it follows, each with its player."""

    def apply(self, command: Event) -> list[Event]:
        """Obey a command at its stamp, and say what follows. Others' commands are ignored."""

    def advance(self, until_ns: int, track: Tracker) -> list[Event]:
        """Move on to a tick, and say what happened, in order."""

    def unaffected_until_ns(self, frame: str, seen_ns: int, seen_at: Vec3) -> int:
        """How long the world can run without knowing where this frame went next."""

    def snapshot(self) -> Snapshot: ...

    def restore(self, snapshot: Snapshot) -> None:
        """Become a stand-in for the world that gave this snapshot."""

    def forecast(self, ball: BallState) -> Floats:
        """Where a ball goes if nobody touches it: rows of seconds from its stamp, x, y, z."""


class Rules(Protocol):
    """A state machine over events and committed time. It has no timers."""

    @property
    def state(self) -> MatchState: ...

    def advance(self, until_ns: int, events: Iterable[Event]) -> list[Event]:
        """Judge everything up to a time, and return commands for the world."""

    def refusal(self, request: str, detail: str = "") -> str | None:
        """Why a request would do nothing now, if so. `detail` names the mode that one asks for."""


class Performer(Protocol):
    """Moves a player's head and racquet. A bot is one."""

    def see(self, ball: BallState) -> None: ...

    def hear(self, match: MatchState) -> None: ...

    def posture(self, stamp_ns: int) -> Posture:
        """Called at the tracker's rate, with rising stamps."""


@runtime_checkable
class Onlooker(Protocol):
    """A performer that must see more of the world than its balls."""

    def watch(self, world: Snapshot) -> None:
        """Called at 30 Hz, with the bodies."""


class Controls(Performer, Protocol):
    """A performer that follows a person's pointer."""

    def point(self, pointer: Pointer) -> None: ...


class Scene(Protocol):
    """What there is to see, as a pure function of the world and the match."""

    def scenery(self, viewer: int) -> list[Item]:
        """What never changes, as one player sees it; 0 is a spectator. It may ride on a frame."""

    def action(self, world: Snapshot, match: MatchState, viewer: int) -> list[Item | Label]:
        """The rest. A renderer adds to the bodies each head and racquet, and each `ball N`."""

    def camera(self, world: Snapshot, match: MatchState) -> tuple[Vec3, Vec3]:
        """Where a spectator should be, and look."""
