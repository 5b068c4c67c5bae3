"""An opponent with human limits, who plays from a small room like anyone else."""

from typing import NamedTuple

from courtside_core.clock import MS
from courtside_core.perception import Perception
from courtside_core.pose import Pose
from courtside_core.rig import PerceptionSettings
from courtside_core.state import BallState, Posture
from courtside_core.vectors import (
    FORWARD,
    Vec3,
    add,
    from_rotation_vector,
    rotate,
    scale,
)
from courtside_sports.game import Game
from courtside_sports.hand import Stroke, Thumb
from courtside_sports.tennis.athlete import Athlete, Intent, held_at


class Level(NamedTuple):
    reaction_ms: float
    legs_m_s: float
    pace_m_s: float
    widest_m: float
    wobble_rad: float
    """The error in its racket's angle and its swing's direction; the swing's force errs as much."""
    impatience_rad: float
    """The error that each stroke of a rally adds, as it goes for a winner."""


LEVELS = {
    "clumsy": Level(250, 5.0, 14.0, 1.5, 0.14, 0.0),
    "club": Level(200, 5.0, 17.0, 3.2, 0.03, 0.035),
    "expert": Level(140, 6.5, 20.0, 3.5, 0.012, 0.008),
}
_REACH_M = 1.7  # from the chest to the racket's head, with a lunge
_THINKING_NS = 800 * MS


class Bot(Athlete):
    def __init__(self, game: Game, player: int) -> None:
        self._level = level = LEVELS[game.settings.level]
        super().__init__(game, player, level.legs_m_s, (0.35, -0.9, 0.0), noisy=True)
        eyesight = PerceptionSettings(
            delay_ms=level.reaction_ms,
            position_noise_m=0.004,
            velocity_noise_m_s=0.03,
            spin_noise_rad_s=5.0,
        )
        self._eyes = Perception(eyesight, game.random(2, player))
        self._random = game.random(1, player)
        self._thumb = Thumb(player, _THINKING_NS)
        self._chosen_for: object = None
        self._choose(is_serve=True)

    def see(self, ball: BallState) -> None:
        self._eyes.show(ball)

    def posture(self, stamp_ns: int) -> Posture:
        noticed = self._eyes.noticed_by(stamp_ns)
        for ball in noticed:
            self._watcher.see(ball)
        racket = self._play(stamp_ns, bool(noticed))
        self._hand.keep_within(add(self._feet, (0.0, 0.0, 1.3)), _REACH_M)
        pressing = self._thumb.is_pressing(self._match, stamp_ns)
        return Posture(self._head(), racket, pressing)

    def _head(self) -> Pose:
        """It bends for a low ball. Leaning would be amplified, so it does not lean."""
        height_m = min(1.68, 1.1 + 0.5 * self._hand.blade.position[2])
        return Pose(add(self._step, (0.0, 0.0, height_m)))

    def _ready(self) -> Pose:
        return held_at(add(self._step, (0.5, -0.3, 1.2)), FORWARD)

    def _swing(self, ball: BallState, is_serve: bool) -> Stroke:
        if self._chosen_for != (turn := (self._watcher, self._watcher.turns)):
            self._chosen_for = turn
            self._choose(is_serve)
        stamp_ns, blade, velocity = self._stroke(ball, self._intent, 0.2 if is_serve else 0.5)
        tilt = from_rotation_vector(self._tilt)
        blade = held_at(blade.position, rotate(tilt, blade.turn(FORWARD)))
        return Stroke(stamp_ns, blade, scale(rotate(tilt, velocity), self._force))

    def _choose(self, is_serve: bool) -> None:
        level, uniform = self._level, self._random.uniform
        bounce = uniform(7.5, 9.5), uniform(-1, 1) * level.widest_m
        if is_serve:
            bounce = 5.2, (-1 if self._stance.left_m > 0 else 1) * uniform(0.8, 3.2)
        self._intent = Intent(bounce, level.pace_m_s * uniform(0.9, 1.1))
        wobble = level.wobble_rad + level.impatience_rad * self._match.streak
        x, y, z, force = self._random.normal(0.0, wobble, 4).clip(-0.45, 0.45).tolist()
        self._tilt: Vec3 = x, y, z
        self._force = 1.0 + force
