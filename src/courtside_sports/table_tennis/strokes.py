"""Plans how a blade must meet the ball to send it somewhere. All in the player's own frame."""

import math
from typing import NamedTuple

import numpy as np

from courtside_core.ball.aiming import aim_stroke
from courtside_core.ball.court import Hit
from courtside_core.ball.impact import material_records
from courtside_core.pose import Pose
from courtside_core.state import BallState
from courtside_core.vectors import Vec3, add_scaled, clamp
from courtside_sports.hand import Stroke
from courtside_sports.table_tennis.equipment import make_court, name_of
from courtside_sports.table_tennis.layout import (
    BLADE_THICKNESS,
    NET_HEIGHT,
    OWN_FRAME,
    TABLE_HEIGHT,
)
from courtside_sports.table_tennis.settings import Settings

_SLOWEST_FLIGHT_S = 1.1


class Intent(NamedTuple):
    depth_m: float
    left_m: float
    pace_m_s: float
    """The ball's mean speed over the ground. It is slowed if the net demands that."""
    brush_m_s: float
    """The blade's speed up its own face: positive for topspin, negative for backspin."""
    clearance_m: float = 0.06


class StrokePlanner:
    def __init__(self, settings: Settings, player: int) -> None:
        self.court = make_court(settings, OWN_FRAME[player])
        rubber = settings.coefficients.rubbers[settings.racquets[player].red]
        self._rubber = material_records([rubber])[0]
        # Compiles the kernels now, rather than in the first rally.
        self.rally(BallState(0, 0, (-1.5, 0.0, 1.0), (-3.0, 0.0, 0.0)), Intent(0.9, 0.0, 4.0, 1.0))

    def rally(self, ball: BallState, intent: Intent) -> Stroke:
        seconds = math.dist(ball.position[:2], (intent.depth_m, intent.left_m)) / intent.pace_m_s
        while True:
            attempt = self._attempt(ball, intent.brush_m_s, intent.depth_m, intent.left_m, seconds)
            lands = bool(attempt.bounces) and attempt.bounces[0].position[0] > 0
            is_good = lands and attempt.clearance_m >= intent.clearance_m
            if is_good or seconds >= _SLOWEST_FLIGHT_S:
                return self._stroke(ball, attempt)
            seconds += 0.03

    def serve(self, ball: BallState, intent: Intent) -> Stroke:
        """Tries first bounces and paces for the one that best clears the net and finds its mark."""
        x, y, _ = ball.position
        attempts = []
        for bounce_x in (-0.85, -0.7, -0.55):
            bounce_y = y + (intent.left_m - y) * (bounce_x - x) / (intent.depth_m - x)
            for pace_m_s in (3.0, 3.5, 4.0, 4.5, 5.0):
                seconds = (bounce_x - x) / pace_m_s
                attempts.append(self._attempt(ball, intent.brush_m_s, bounce_x, bounce_y, seconds))

        def cost(attempt: _Attempt) -> float:
            landings = [hit.position[0] for hit in attempt.bounces[1:2]] or [math.inf]
            too_low_m = max(0.0, intent.clearance_m - attempt.clearance_m)
            return abs(landings[0] - intent.depth_m) + 10 * too_low_m

        return self._stroke(ball, min(attempts, key=cost))

    def _attempt(
        self, ball: BallState, brush_m_s: float, x: float, y: float, seconds: float
    ) -> "_Attempt":
        court = self.court
        target = (float(x), float(y), TABLE_HEIGHT + court.radius_m)
        meeting = ball.position, ball.velocity, ball.spin
        normal, velocity, leaving = aim_stroke(
            court.flight, self._rubber, meeting, float(brush_m_s), target, seconds
        )
        path, hits = court.trace(*leaving, ticks=1100)
        over_net = path[np.argmax(path[:, 0] > 0)]
        clearance_m = over_net[2] - court.radius_m - TABLE_HEIGHT - NET_HEIGHT
        bounces = [hit for hit in hits if name_of(court, hit)[1] == "table"]
        return _Attempt(normal, velocity, clearance_m if over_net[0] > 0 else -1.0, bounces)

    def _stroke(self, ball: BallState, attempt: "_Attempt") -> Stroke:
        centre = add_scaled(
            ball.position, attempt.normal, -self.court.radius_m - BLADE_THICKNESS / 2
        )
        return Stroke(ball.stamp_ns, held_at(centre, attempt.normal), attempt.velocity)


class _Attempt(NamedTuple):
    normal: Vec3
    velocity: Vec3
    clearance_m: float
    bounces: list[Hit]


def held_at(centre: Vec3, normal: Vec3) -> Pose:
    """As a right-hander holds it: the tip leans out on the forehand, and over on the backhand."""
    return Pose.from_axes(centre, normal, (0.0, clamp(2.5 * centre[1] - 0.3, -1.5, 1.2), 1.0))
