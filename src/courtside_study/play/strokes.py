"""Finds each stroke in a recording, with the ball that came, the swing, and where the ball went.

Everything about a stroke is in its player's own frame: the arena's, turned so that the player
stands at -x. So y is to the player's left.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from courtside_core.activity import CourtLines
from courtside_core.clock import MS, SECOND
from courtside_core.frames import FrameTree
from courtside_core.names import PLAYERS, frame_of
from courtside_core.passage import Passage
from courtside_core.pose import Floats, Pose
from courtside_core.state import BallState, Event
from courtside_core.vectors import UP, ZERO, Vec3, cross, dot, unit

SAMPLE_NS = 10 * MS
SAMPLE_S = SAMPLE_NS / SECOND
BEFORE, AFTER = 200, 50  # samples of a swing, on each side of the one at contact
STILL_M_S = 0.5
_ONE_STROKE_NS = 120 * MS
_SOONEST_REACTION = 8  # samples; a movement that starts sooner was not a reaction to this ball
_LONGEST_FLIGHT_NS = 6 * SECOND
_OVER_THE_NET_M = 1.0  # whoever strikes from further past it has changed ends


def own_from_arena(player: int) -> Pose:
    """It is its own inverse."""
    return Pose() if player == PLAYERS[0] else Pose(ZERO, (0.0, 0.0, 1.0, 0.0))


@dataclass
class Stroke:
    player: int
    face: str
    incoming: BallState | None
    """As it left the opponent, the machine or the server's hand; None if that went unrecorded."""
    outgoing: BallState
    is_serve: bool
    swing: Floats
    """The racquet as x y z qx qy qz qw, each SAMPLE_NS. Row BEFORE is the contact."""
    number: int = 0
    outcome: str = ""
    """in, out, net or own half; empty if the ball was struck again or removed first."""
    landing: Vec3 | None = None
    """Where it came down on the far half."""
    touched: list[str] = field(default_factory=list)

    @property
    def stamp_ns(self) -> int:
        return self.outgoing.stamp_ns

    @property
    def topspin_rad_s(self) -> float:
        return dot(self.outgoing.spin, unit(cross(UP, self.outgoing.velocity)))

    @property
    def sidespin_rad_s(self) -> float:
        """Positive curves to the striker's left."""
        return self.outgoing.spin[2]

    @property
    def racquet_speed_m_s(self) -> float:
        return math.dist(self.swing[BEFORE - 1, :3], self.swing[BEFORE + 1, :3]) / (2 * SAMPLE_S)

    @property
    def reaction_s(self) -> float:
        """From the ball's setting out until a still racquet moves. NaN if it was moving already."""
        if self.incoming is None or self.is_serve:
            return math.nan
        set_out = BEFORE - (self.stamp_ns - self.incoming.stamp_ns) / SAMPLE_NS
        first = math.ceil(set_out) + _SOONEST_REACTION
        path = self.swing[max(first, 2) - 2 : BEFORE + 3, :3]
        speeds_m_s = np.linalg.norm(path[4:] - path[:-4], axis=1) / (4 * SAMPLE_S)
        moving = int(np.argmin(speeds_m_s < STILL_M_S)) if len(speeds_m_s) and first >= 2 else 0
        if moving == 0:
            return math.nan
        share = np.interp(STILL_M_S, speeds_m_s[moving - 1 : moving + 1], (-1.0, 0.0))
        return float(first + moving + share - set_out) * SAMPLE_S


class StrokeFinder:
    """Strokes come out in order, numbered from 1, once their outcome is known."""

    def __init__(self, lines: CourtLines) -> None:
        self._lines = lines
        self._count = 0
        self._own = {player: own_from_arena(player) for player in PLAYERS}
        self._set_out: dict[int, Event] = {}  # by ball: its launch or last stroke
        self._open: dict[int, Stroke] = {}  # by ball
        self._waiting: list[Stroke] = []

    def read(self, passage: Passage) -> list[Stroke]:
        for event in passage.events:
            if event.ball and event.kind in ("launch", "contact"):
                self._notice(event, event.ball, passage.frames)
        for ball, stroke in list(self._open.items()):
            if passage.is_last or passage.until_ns - stroke.stamp_ns > _LONGEST_FLIGHT_NS:
                del self._open[ball]
        done = []
        while self._waiting and not any(self._waiting[0] is s for s in self._open.values()):
            done.append(self._waiting.pop(0))
        return done

    def _notice(self, event: Event, ball: BallState, frames: FrameTree) -> None:
        stroke = self._open.get(ball.id)
        if event.kind == "launch":
            self._open.pop(ball.id, None)
            self._set_out[ball.id] = event
            if ball.removed:
                del self._set_out[ball.id]
        elif event.subject == "racquet" and event.player in PLAYERS:
            self._strike(event, ball, frames)
        elif stroke and self._settles(stroke, event.subject, ball):
            del self._open[ball.id]

    def _strike(self, event: Event, ball: BallState, frames: FrameTree) -> None:
        if abs(x := ball.position[0]) > _OVER_THE_NET_M:
            self._own[event.player] = own_from_arena(PLAYERS[x > 0])
        own, before = self._own[event.player], self._set_out.get(ball.id)
        self._set_out[ball.id] = event
        last = self._open.get(ball.id)
        if last and last.player == event.player and event.stamp_ns < last.stamp_ns + _ONE_STROKE_NS:
            last.outgoing = ball.moved(own)._replace(stamp_ns=last.stamp_ns)
            return
        incoming = before.ball.moved(own) if before and before.ball else None
        is_serve = bool(
            before and before.kind == "launch" and incoming and incoming.position[0] < 0
        )
        stamps = event.stamp_ns + SAMPLE_NS * np.arange(-BEFORE, AFTER + 1)
        swing = frames.track(frame_of(event.player, "racquet"), stamps)
        if event.player != PLAYERS[0]:  # half a turn about z; on TF, nobody changes ends
            swing = swing[:, [0, 1, 2, 4, 3, 6, 5]] * (-1, -1, 1, -1, 1, 1, -1)
        self._count += 1
        self._open[ball.id] = Stroke(
            event.player, event.part, incoming, ball.moved(own), is_serve, swing, self._count
        )
        self._waiting.append(self._open[ball.id])

    def _settles(self, stroke: Stroke, surface: str, ball: BallState) -> bool:
        at = self._own[stroke.player].apply(ball.position)
        is_in = surface == self._lines.surface and self._lines.enclose(at)
        if is_in and at[0] > 0:
            stroke.outcome, stroke.landing = "in", at
        elif surface == "net" or (is_in and stroke.is_serve and surface not in stroke.touched):
            stroke.touched.append(surface)
        else:
            stroke.outcome = "net" if "net" in stroke.touched else "own half" if is_in else "out"
        return bool(stroke.outcome)
