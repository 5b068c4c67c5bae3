"""What the bot and the mouse's assistance share: running to the ball, and swinging at it.

It works in its end's own frame, and gives out only a head and a racket in the room. It knows
where its station has gone by applying the world's own footwork to its own head.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from courtside_core.ball.aiming import aim_stroke
from courtside_core.ball.impact import material_records
from courtside_core.clock import MS, SECOND
from courtside_core.pose import Pose
from courtside_core.state import BallState, MatchState
from courtside_core.vectors import ZERO, Vec3, add, add_scaled, limited, scale, sub, unit
from courtside_sports.game import Game
from courtside_sports.hand import COMMITTED_NS, Hand, Stroke
from courtside_sports.tennis.equipment import make_court
from courtside_sports.tennis.footwork import Gait, Stance, gained_m, steering_m_s
from courtside_sports.tennis.layout import BEHIND_BASELINE, ENDS, HEAD_THICKNESS
from courtside_sports.tennis.responses import RACKET_GAIN, over_the_net
from courtside_sports.tennis.score import Score
from courtside_sports.tennis.watcher import Watcher
from courtside_sports.watching import Chances

SWING_NS = 420 * MS  # until then the racket is carried
_SERVE_AT_M, _STRIKE_AT_M = 2.35, 0.95
_LEGS_M_S2 = 14.0
_FARTHEST_OUT_OF_ZONE_M = 0.45


class Intent(NamedTuple):
    bounce: tuple[float, float]
    pace_m_s: float


class Athlete(ABC):
    def __init__(
        self, game: Game, player: int, legs_m_s: float, ball_from_feet: Vec3, *, noisy: bool
    ) -> None:
        self._settings, self._player, self._noisy = game.settings, player, noisy
        self._legs_m_s, self._ball_from_feet = legs_m_s, ball_from_feet
        self._gait = Gait.of(game, player)
        self._courts = {end: make_court(game.settings, own) for end, own in ENDS.items()}
        self._strings = material_records([game.settings.coefficients.strings])[0]
        self._match = MatchState()
        self._step, self._stride = ZERO, ZERO  # in the room, and its rate
        self._hand = Hand(held_at((BEHIND_BASELINE + 0.5, -0.3, 1.1), (1.0, 0.0, 0.0)), 30.0, 300.0)
        self._station = (BEHIND_BASELINE, 0.0, 0.0)
        self._take(Stance(player, 0.0))
        # Compiles the kernels now, rather than in the first rally.
        self._physical(BallState(0, 0, (-12.0, 0.0, 1.0), (-8.0, 0.0, 0.0)), (8.0, 0.0), 1.4)
        over_the_net(self._court, (-12.0, 0.0, 1.0), (8.0, 0.0), 15.0, 0.5)

    def hear(self, match: MatchState) -> None:
        before, self._match = self._match, match
        if match != before and match.phase in ("serve", "rally"):
            stance = Stance.of(Score.of(match, self._settings.best_of), self._player)
            if stance != self._stance or before.phase not in ("serve", "rally"):
                self._take(stance)

    @abstractmethod
    def _ready(self) -> Pose:
        """The racket between strokes, in the station."""

    @abstractmethod
    def _swing(self, ball: BallState, is_serve: bool) -> Stroke | None:
        """The stroke for a ball that is about to arrive, or None to leave it."""

    def _take(self, stance: Stance) -> None:
        self._stance, self._travel, self._court = stance, ZERO, self._courts[stance.end]
        self._watcher = Watcher(self._court, self._player, ENDS[stance.end], 0.0, noisy=self._noisy)
        self._meeting: BallState | None = None
        self._chances: Chances | None = None
        self._struck_for, self._hand.stroke = -1, None
        was = self._station
        self._move_station(0.0)
        self._hand.blade = Pose(sub(self._station, was)) @ self._hand.blade

    def _play(self, now_ns: int, has_news: bool) -> Pose:
        """Moves the feet and the hand on, and gives the racket in the station."""
        if self._hand.is_committed(now_ns):
            self._struck_for, self._meeting = self._watcher.turns, None
        elif has_news and self._struck_for != self._watcher.turns:
            self._chances = self._watcher.chances() if self._match.phase == "rally" else None
            self._meeting = self._chances and self._best_moment(self._chances, now_ns)
            self._hand.stroke = None
            if self._chances and self._meeting and self._meeting.stamp_ns - now_ns < SWING_NS:
                self._hand.stroke = self._swing(self._meeting, self._chances.is_serve)
        is_carried, was = self._hand.stroke is None, self._station
        self._run(self._hand.move(now_ns, Pose(was) @ self._ready(), settle_s=0.15))
        if is_carried:
            self._hand.blade = Pose(sub(self._station, was)) @ self._hand.blade
        return Pose(self._station).inverse() @ self._hand.blade

    @property
    def _feet(self) -> Vec3:
        return add(self._station, self._step)

    def _best_moment(self, chances: Chances, now_ns: int) -> BallState | None:
        """At a comfortable height, with time to get there."""
        points, seconds = chances.rows[:, :3], (chances.stamps_ns - now_ns) / SECOND
        cost = np.abs(points[:, 2] - (_SERVE_AT_M if chances.is_serve else _STRIKE_AT_M))
        if not chances.is_serve:
            run_m = np.linalg.norm((points - self._ball_from_feet - self._feet)[:, :2], axis=1)
            cost += 0.08 * run_m + 0.15 * (chances.rows[:, 5] > 0)
            cost += 4 * np.maximum(0.0, run_m / (0.7 * self._legs_m_s) + 0.3 - seconds)
        if self._meeting:
            cost += 3 * np.abs(chances.stamps_ns - self._meeting.stamp_ns) / SECOND
        cost[seconds * SECOND < COMMITTED_NS - 10 * MS] = np.inf
        return chances.ball(int(cost.argmin())) if np.isfinite(cost.min()) else None

    def _stroke(self, ball: BallState, intent: Intent, clearance_m: float) -> Stroke:
        """For the response that the referee has announced."""
        leaving, seconds = over_the_net(self._court, ball.position, *intent, clearance_m)
        normal, velocity = unit(leaving), scale(leaving, 1 / RACKET_GAIN)
        if self._match.text.startswith("physical"):
            normal, velocity = self._physical(ball, intent.bounce, seconds)
        centre = add_scaled(ball.position, normal, -self._court.radius_m - HEAD_THICKNESS / 2)
        return Stroke(ball.stamp_ns, held_at(centre, normal), velocity)

    def _physical(
        self, ball: BallState, bounce: tuple[float, float], seconds: float
    ) -> tuple[Vec3, Vec3]:
        meeting, target = (ball.position, ball.velocity, ball.spin), (*bounce, self._court.radius_m)
        return aim_stroke(self._court.flight, self._strings, meeting, 2.0, target, seconds)[:2]

    def _run(self, seconds: float) -> None:
        """Steps to where the goal is in the zone. If it is beyond the zone, that steers."""
        gain, zone_m, _ = self._gait
        centre = add(self._stance.home.position, self._travel)
        goal = centre
        if self._meeting and self._chances and not self._chances.is_serve:
            goal = sub(self._meeting.position, self._ball_from_feet)
        elif self._hand.stroke:
            goal = self._feet
        elif self._match.phase == "rally" and self._struck_for >= 0:
            goal = BEHIND_BASELINE, 0.0, 0.0
        spot = (goal[0] - centre[0]) / gain, (goal[1] - centre[1]) / gain, 0.0
        spot = limited(spot, zone_m + _FARTHEST_OUT_OF_ZONE_M)
        wanted = limited(scale(sub(spot, self._step), 5.0), self._legs_m_s / gain)
        before = self._stride
        self._stride = add(before, limited(sub(wanted, before), _LEGS_M_S2 / gain * seconds))
        self._step = add_scaled(self._step, self._stride, seconds)
        self._move_station(seconds)

    def _move_station(self, seconds: float) -> None:
        gain, zone_m, _ = self._gait
        midway = add_scaled(self._step, self._stride, -seconds / 2)
        self._travel = add_scaled(self._travel, steering_m_s(midway, zone_m), seconds)
        centre = add(self._stance.home.position, self._travel)
        self._station = add(centre, gained_m(self._step, gain, zone_m))


def held_at(centre: Vec3, normal: Vec3) -> Pose:
    """As a right-hander holds it: out to the side for a forehand, and upright overhead."""
    return Pose.from_axes(centre, normal, (0.0, -1.0, 0.4 + 3 * max(0.0, centre[2] - 1.0)))
