"""Moves a racquet to where a stroke needs it, within limits on speed and acceleration."""

from typing import NamedTuple

from courtside_core.clock import MS, SECOND
from courtside_core.pose import Pose
from courtside_core.state import MatchState
from courtside_core.vectors import (
    ZERO,
    Vec3,
    add,
    add_scaled,
    limited,
    norm,
    scale,
    sub,
    turn_between,
    turned,
)

STEADY_NS = 25 * MS  # the blade moves straight for this long either side of the contact
COMMITTED_NS = 60 * MS  # nearer to the contact than this, a stroke can no longer change
_FORWARD_SWING_NS = 200 * MS
_BACKSWING_S = 0.09
_FASTEST_TURN_RAD_S = 25.0


class Stroke(NamedTuple):
    """The blade as it meets the ball, with its front face."""

    stamp_ns: int
    blade: Pose
    velocity: Vec3


class Hand:
    def __init__(self, blade: Pose, top_speed_m_s: float, top_acceleration_m_s2: float) -> None:
        self.blade = blade
        self.stroke: Stroke | None = None
        self._velocity = ZERO
        self._stamp_ns: int | None = None
        self._top_speed_m_s = top_speed_m_s
        self._top_acceleration_m_s2 = top_acceleration_m_s2

    def is_committed(self, now_ns: int) -> bool:
        return self.stroke is not None and now_ns > self.stroke.stamp_ns - COMMITTED_NS

    def move(self, now_ns: int, rest: Pose, settle_s: float) -> float:
        """Follow the stroke, or else ease towards `rest`. Returns the seconds that passed."""
        step_s = min((now_ns - (self._stamp_ns or now_ns)) / SECOND, 0.05)
        self._stamp_ns = now_ns
        if self.stroke and now_ns > self.stroke.stamp_ns + STEADY_NS:
            self.stroke = None
        if self.stroke is None:
            self._head_for(rest, ZERO, settle_s + step_s, step_s)
            return step_s
        contact_ns, blade, velocity = self.stroke
        if contact_ns - now_ns > _FORWARD_SWING_NS:
            lead_ns, lead_s, arriving_at = _FORWARD_SWING_NS - 40 * MS, _BACKSWING_S, ZERO
        else:
            lead_ns, lead_s, arriving_at = STEADY_NS, STEADY_NS / SECOND, velocity
        goal = Pose(add_scaled(blade.position, velocity, -lead_s), blade.orientation)
        self._head_for(goal, arriving_at, (contact_ns - lead_ns - now_ns) / SECOND + step_s, step_s)
        return step_s

    def keep_within(self, centre: Vec3, reach_m: float) -> None:
        position = add(centre, limited(sub(self.blade.position, centre), reach_m))
        self.blade = Pose(position, self.blade.orientation)

    def _head_for(self, goal: Pose, arriving_at: Vec3, left_s: float, step_s: float) -> None:
        """One step along the cubic that arrives on time at that velocity."""
        position, orientation = self.blade
        share = step_s / left_s if left_s > step_s else 1.0
        wanted = arriving_at
        if share < 1.0:
            wanted = scale(sub(goal.position, position), 6 * share * (1 - share) / left_s)
            wanted = add_scaled(wanted, self._velocity, (1 - share) * (1 - 3 * share))
            wanted = add_scaled(wanted, arriving_at, share * (3 * share - 2))
        change = limited(sub(wanted, self._velocity), self._top_acceleration_m_s2 * step_s)
        velocity = limited(add(self._velocity, change), self._top_speed_m_s)
        position = add_scaled(position, add(self._velocity, velocity), step_s / 2)
        turn = turn_between(orientation, goal.orientation)
        share = min(2 * share, 1.0, _FASTEST_TURN_RAD_S * step_s / (norm(turn) + 1e-12))
        self.blade, self._velocity = Pose(position, turned(orientation, turn, share)), velocity


class Thumb:
    """Presses to serve after a moment's thought, and again each time that nothing comes of it."""

    def __init__(self, player: int, thinking_ns: int) -> None:
        self._player, self._thinking_ns = player, thinking_ns
        self._since_ns: int | None = None

    def is_pressing(self, match: MatchState, now_ns: int) -> bool:
        if (match.phase, match.turn) != ("serve", self._player):
            self._since_ns = None
            return False
        self._since_ns = self._since_ns or now_ns
        return (now_ns - self._since_ns) // self._thinking_ns % 2 == 1
