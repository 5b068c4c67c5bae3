"""What the parts of an activity tell each other. Each has a ROS message of the same shape."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from courtside_core.errors import CourtsideError
from courtside_core.names import PLAYERS
from courtside_core.pose import Floats, Pose
from courtside_core.vectors import ZERO, Vec3

BALL_LIMITS = {"position": 10_000.0, "velocity": 200.0, "spin": 20_000.0}


class BallState(NamedTuple):
    """In the arena frame: metres, m/s and rad/s."""

    stamp_ns: int
    id: int
    position: Vec3
    velocity: Vec3 = ZERO
    spin: Vec3 = ZERO
    owner: int = 0
    held_by: int = 0
    removed: bool = False

    def checked(self) -> "BallState":
        """For a ball that came from outside."""
        for name, limit in BALL_LIMITS.items():
            if not math.hypot(*getattr(self, name)) <= limit:
                raise CourtsideError(f"a ball's {name} must be finite and at most {limit:g}")
        if max(self.owner, self.held_by) > len(PLAYERS):
            raise CourtsideError("a ball's owner and holder must be 0, 1 or 2")
        return self

    def moved(self, new_from_old: Pose) -> "BallState":
        """The same ball in another frame."""
        return self._replace(
            position=new_from_old.apply(self.position),
            velocity=new_from_old.turn(self.velocity),
            spin=new_from_old.turn(self.spin),
        )


class Event(NamedTuple):
    """Something that happened or, as a command, something that should.

    The kinds that every activity shares:

    contact    `ball` touched the surface `subject`, on its `part`
    launch     `ball` enters play, or leaves it if it is `removed`
    press      `player` pressed the button whose number is `subject`
    request    someone called the service `subject`, or asked for the `mode` that `part` names
    found      the frame `subject` of `player` is being tracked
    lost       physics gave up waiting for that frame
    began      physics started; only in the journal
    roll_call  physics repeats `found` for each frame that it has
    """

    stamp_ns: int
    kind: str
    player: int = 0
    subject: str = ""
    part: str = ""
    ball: BallState | None = None


@dataclass(frozen=True)
class Snapshot:
    """The world at one time. Each ball has a stamp of its own."""

    balls: tuple[BallState, ...] = ()
    bodies: Mapping[str, Pose] = field(default_factory=dict)
    stamp_ns: int = 0
    """Of the bodies."""
    condition: str = ""
    """Whatever else a stand-in must know, in the activity's own words."""


@dataclass(frozen=True)
class MatchState:
    phase: str = "waiting"
    score: tuple[int, ...] = (0, 0)
    games: tuple[int, ...] = (0, 0)
    turn: int = 0
    winner: int = 0
    streak: int = 0
    call: str = ""
    mode: str = ""
    title: str = ""
    text: str = ""
    choices: tuple[str, ...] = ()
    sets: tuple[int, ...] = ()
    """Both players' games in each set before the one that `games` counts."""

    def as_request(self, stamp_ns: int = 0) -> Event:
        """Asks new rules to take up from here. Like any request it is journalled, and replays."""
        words = self.mode, self.phase, *self.score, *self.games, *self.sets
        return Event(stamp_ns, "request", subject="resume", part=" ".join(map(str, words)))

    @classmethod
    def from_request(cls, event: Event) -> "MatchState | None":
        asked = re.fullmatch(r"(\w+) (\w+)((?: \d{1,6} \d{1,6}){2,99})", event.part)
        if (event.kind, event.subject) != ("request", "resume") or asked is None:
            return None
        numbers = tuple(map(int, asked[3].split()))
        return cls(asked[2], numbers[:2], numbers[2:4], mode=asked[1], sets=numbers[4:])


class Posture(NamedTuple):
    """What a player's trackers would measure, in the station's frame."""

    head: Pose
    racquet: Pose
    pressing: bool = False
    joints: Floats | None = None
    """A skeleton's, in an activity that `NEEDS_BODIES`. Rows of NaN are not seen."""


class Pointer(NamedTuple):
    """A window's raw input. The picture spans -1 to 1, rightwards and upwards."""

    x: float = 0.0
    y: float = 0.0


# Joy buttons, numbered as on an IS-900 wand. Holding the racquet still presses the next.
ACT_BUTTON, PAUSE_BUTTON, QUIT_BUTTON, TRIGGER, DWELL = 0, 1, 2, 5, 6
CHOICE_BUTTONS = (7, 8, 9, 10)  # the rows of a menu
BUTTONS = 11
REQUESTS = ("start", "pause", "reset", "serve")
