"""A sparring partner with human limits. It touches the ball only with its racquet."""

from typing import NamedTuple

import numpy as np

from courtside_core.clock import MS, SECOND
from courtside_core.perception import Perception
from courtside_core.pose import Pose
from courtside_core.rig import PerceptionSettings
from courtside_core.state import BallState, MatchState, Posture
from courtside_core.vectors import (
    FORWARD,
    ZERO,
    Vec3,
    add,
    add_scaled,
    clamp,
    from_rotation_vector,
    limited,
    norm,
    rotate,
    scale,
    sub,
    unit,
)
from courtside_sports.game import Game
from courtside_sports.hand import COMMITTED_NS, Hand, Stroke, Thumb
from courtside_sports.table_tennis.layout import HALF_LENGTH, OWN_FRAME, TABLE_HEIGHT
from courtside_sports.table_tennis.strokes import Intent, StrokePlanner, held_at
from courtside_sports.table_tennis.watcher import Watcher
from courtside_sports.watching import Chances


class Level(NamedTuple):
    reaction_ms: float
    blur: float
    """Scales the noise in what it sees."""
    hand_m_s: float
    hand_m_s2: float
    legs_m_s: float
    reach_m: float
    """From the chest to the blade's centre, leaning included."""
    pace_m_s: float
    brush_m_s: float
    wobble_rad: float
    """The error in its blade's angle."""
    impatience_rad: float
    """The error that each stroke of a long rally adds, as it goes for a winner."""


LEVELS = {
    "beginner": Level(260, 2.5, 6.0, 45.0, 1.6, 1.0, 3.4, 0.8, 0.022, 0.03),
    "club": Level(180, 1.4, 9.0, 70.0, 2.5, 1.1, 5.3, 2.0, 0.006, 0.08),
    "expert": Level(120, 1.0, 12.0, 100.0, 3.5, 1.2, 6.2, 3.0, 0.004, 0.008),
}
PATIENT_STROKES = 4
_HOME: Vec3 = (-HALF_LENGTH - 0.85, 0.15, 1.25)  # of the chest
_SMASH_ABOVE_M = TABLE_HEIGHT + 0.45
_THINKING_NS = 250 * MS


class Bot:
    def __init__(self, game: Game, player: int) -> None:
        self.style = ""
        """Of the stroke that it is playing: serve, topspin, push or smash."""
        self._player = player
        self._level = level = LEVELS[game.settings.level]
        self._station_from_own = game.arena_from_station(player).inverse() @ OWN_FRAME[player]
        self._random = game.random(1, player)
        eyesight = PerceptionSettings(
            delay_ms=level.reaction_ms,
            position_noise_m=0.004 * level.blur,
            velocity_noise_m_s=0.04 * level.blur,
            spin_noise_rad_s=12 * level.blur,
        )
        self._eyes = Perception(eyesight, game.random(2, player))
        self._planner = StrokePlanner(game.settings, player)
        self._watcher = Watcher(self._planner.court, player, noisy=True)
        self._chest, self._stride = _HOME, ZERO
        self._hand = Hand(self._ready(), level.hand_m_s, level.hand_m_s2)
        self._match = MatchState()
        self._thumb = Thumb(player, _THINKING_NS)
        self._chosen_for = self._struck_for = -1  # turns, as the watcher counts them
        self._intent = Intent(0.9, 0.0, level.pace_m_s, 0.0)
        self._error: tuple[Vec3, float] = ZERO, 1.0

    def see(self, ball: BallState) -> None:
        self._eyes.show(ball)

    def hear(self, match: MatchState) -> None:
        self._match = match

    def posture(self, stamp_ns: int) -> Posture:
        noticed = self._eyes.noticed_by(stamp_ns)
        for ball in noticed:
            self._watcher.see(ball)
        if self._hand.is_committed(stamp_ns):
            self._struck_for = self._chosen_for
        elif noticed and self._struck_for != self._watcher.turns:
            self._hand.stroke = self._plan(stamp_ns)
        self._step(self._hand.move(stamp_ns, self._ready(), settle_s=0.35))
        self._hand.keep_within(self._chest, self._level.reach_m)
        to_station = self._station_from_own
        pressing = self._thumb.is_pressing(self._match, stamp_ns)
        return Posture(to_station @ self._head(), to_station @ self._hand.blade, pressing)

    def _plan(self, now_ns: int) -> Stroke | None:
        chances = self._watcher.chances() if self._match.phase not in ("point", "over") else None
        if chances is None or (index := self._best_moment(chances, now_ns)) is None:
            return None
        ball = chances.ball(index)
        if self._chosen_for != self._watcher.turns:
            self._chosen_for = self._watcher.turns
            self._choose(ball, chances.is_serve)
        plan = self._planner.serve if chances.is_serve else self._planner.rally
        stamp_ns, blade, velocity = plan(ball, self._intent)
        tilt, force = self._error
        normal = rotate(from_rotation_vector(tilt), blade.turn(FORWARD))
        return Stroke(stamp_ns, held_at(blade.position, normal), scale(velocity, force))

    def _best_moment(self, chances: Chances, now_ns: int) -> int | None:
        """Near the top of the bounce, just behind the table, with time to get there."""
        points = chances.rows[:, :3]
        seconds = (chances.stamps_ns - now_ns) / SECOND
        cost = np.abs(points[:, 0] + HALF_LENGTH + 0.25) + 0.1 * np.abs(chances.rows[:, 5])
        cost += 3 * np.maximum(0.0, TABLE_HEIGHT + 0.15 - points[:, 2])
        cost += 5 * np.maximum(0.0, points[:, 2] - 1.7)
        cost -= 0.6 * ((points[:, 2] > _SMASH_ABOVE_M) & (points[:, 0] < -0.9))
        heading_for = (self._hand.stroke or self._hand).blade.position
        distance_m = np.linalg.norm(points - heading_for, axis=1)
        needed_s = 0.06 + np.sqrt(6 * distance_m / self._level.hand_m_s2)
        cost += 8 * np.maximum(0.0, needed_s - seconds)
        if self._hand.stroke:
            cost += 6 * np.abs(chances.stamps_ns - self._hand.stroke.stamp_ns) / SECOND
        cost[seconds * SECOND < COMMITTED_NS - 10 * MS] = np.inf
        return int(cost.argmin()) if np.isfinite(cost.min()) else None

    def _choose(self, ball: BallState, is_serve: bool) -> None:
        level, random = self._level, self._random
        strokes = self._match.streak if self._match.phase == "rally" else 0
        impatience = max(0, strokes - PATIENT_STROKES)
        left_m = random.uniform(-1, 1) * min(0.35 + 0.05 * impatience, 0.6)
        pace_m_s = level.pace_m_s * random.uniform(0.9, 1.1) * (1 + 0.04 * min(impatience, 5))
        has_backspin = ball.spin[1] > 30.0
        if is_serve:
            self.style, brush_m_s = "serve", level.brush_m_s * random.uniform(-0.6, 0.5)
        elif ball.position[2] > _SMASH_ABOVE_M:
            self.style, brush_m_s, pace_m_s = "smash", level.brush_m_s / 2, 2 * pace_m_s
        elif has_backspin and ball.position[0] > -HALF_LENGTH - 0.1:
            self.style, brush_m_s, pace_m_s = "push", -level.brush_m_s / 2, 0.7 * pace_m_s
        else:
            self.style, brush_m_s = "topspin", level.brush_m_s * (1.4 if has_backspin else 1.0)
        self._intent = Intent(random.uniform(0.75, 0.95), left_m, pace_m_s, brush_m_s, 0.09)
        wobble = level.wobble_rad / (3 if is_serve else 1) + level.impatience_rad * impatience
        x, y, z, force = random.normal(0.0, wobble, 4).tolist()
        self._error = (x, y, z), 1.0 + force

    def _step(self, seconds: float) -> None:
        """The feet take the chest to an arm's length from the stroke, or back home."""
        goal = _HOME
        if self._hand.stroke:
            x, y, z = self._hand.stroke.blade.position
            beside = 0.4 if y < 0.25 else 0.0
            goal = (
                clamp(x - 0.55, -2.85, -HALF_LENGTH - 0.15),
                y + beside,
                clamp(z + 0.3, 1.0, 1.3),
            )
        wanted = limited(scale(sub(goal, self._chest), 6.0), self._level.legs_m_s)
        self._stride = add(self._stride, limited(sub(wanted, self._stride), 12.0 * seconds))
        self._chest = add_scaled(self._chest, self._stride, seconds)

    def _ready(self) -> Pose:
        return held_at(add(self._chest, (0.48, -0.2, -0.17)), FORWARD)

    def _head(self) -> Pose:
        arm = sub(self._hand.blade.position, self._chest)
        leaning = add_scaled(self._chest, unit(arm), max(0.0, norm(arm) - 0.72))
        eyes = add(leaning, (0.1, 0.0, 0.32))
        return Pose(eyes, from_rotation_vector((0.0, 0.12, 0.25 * arm[1] - 0.25 * eyes[1])))
