"""How a ball leaves a racket when physics does not decide. All in the striker's own frame."""

import math

from courtside_core.ball.aiming import aim_throw
from courtside_core.ball.court import Court
from courtside_core.vectors import ZERO, Vec3, clamp, lerp, scale
from courtside_sports.tennis.layout import HALF_WIDTH, SERVICE_LINE, net_height

RACKET_GAIN = 1.8  # the ball's speed over the racket's
_FRIENDLY_M_S, _FRIENDLY_CLEARANCE_M = 15.0, 0.4
_BOUNCE_TO_RACKET_M = 4.5
_LONGEST_FLIGHT_S = 3.0


def racket_determined(racket_m_s: Vec3) -> Vec3:
    return scale(racket_m_s, RACKET_GAIN)


def friendly(court: Court, ball_at: Vec3, partner_at: Vec3, service_side: int = 0) -> Vec3:
    """Bounces in on its way to the partner. A serve, from that side, bounces in its box."""
    deepest_m = SERVICE_LINE - 1.0 if service_side else 9.5
    x = clamp(partner_at[0] - _BOUNCE_TO_RACKET_M, 3.0, deepest_m)
    share = clamp((x - ball_at[0]) / max(partner_at[0] - ball_at[0], 0.1), 0.0, 1.0)
    widest_m = HALF_WIDTH - 0.7
    y = clamp(lerp(ball_at, partner_at, share)[1], -widest_m, widest_m)
    if service_side:
        y = -service_side * max(-service_side * y, 0.7)
    return over_the_net(court, ball_at, (x, y), _FRIENDLY_M_S, _FRIENDLY_CLEARANCE_M)[0]


def over_the_net(
    court: Court, start: Vec3, bounce: tuple[float, float], pace_m_s: float, clearance_m: float
) -> tuple[Vec3, float]:
    """The velocity and flight time with no spin, slowed from that pace until it clears the net."""
    seconds = max(math.dist(start[:2], bounce) / pace_m_s, 0.2)
    target = (float(bounce[0]), float(bounce[1]), court.radius_m)
    while True:
        velocity = aim_throw(court.flight, start, ZERO, target, seconds)
        path, _ = court.trace(start, velocity, ZERO, round(1000 * seconds))
        x, y, z = path[(path[:, 0] > 0).argmax(), :3]
        if seconds > _LONGEST_FLIGHT_S or (x > 0 and z > net_height(y) + clearance_m):
            return velocity, seconds
        seconds += 0.08
