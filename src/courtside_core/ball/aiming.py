"""The inverse problems: how to throw a ball, or move a racquet, so that the ball arrives."""

from courtside_core.ball.flight import Flight, acceleration, fly
from courtside_core.ball.impact import Material, rebound
from courtside_core.compiled import kernel, routine
from courtside_core.vectors import (
    FORWARD,
    LEFT,
    UP,
    Vec3,
    across,
    add_scaled,
    cross,
    dot,
    limited,
    norm,
    scale,
    sub,
    unit,
)

_STEPS = 32
_CLOSE_ENOUGH_M = 1e-3
_NUDGE_M_S = 1e-3

_Ball = tuple[Vec3, Vec3, Vec3]  # position, velocity, spin


@kernel
def aim_throw(flight: Flight, start: Vec3, spin: Vec3, target: Vec3, seconds: float) -> Vec3:
    """The velocity that takes a ball through open air to `target` in that time."""
    velocity = scale(sub(target, start), 1.0 / seconds)
    for _ in range(40):
        miss = sub(_arrival(flight, (start, velocity, spin), seconds), target)
        if norm(miss) < _CLOSE_ENOUGH_M:
            break
        velocity = add_scaled(velocity, miss, -1.0 / seconds)
    return velocity


@kernel
def aim_stroke(
    flight: Flight, rubber: Material, ball: _Ball, brush_m_s: float, target: Vec3, seconds: float
) -> tuple[Vec3, Vec3, _Ball]:
    """The blade's normal and velocity that send `ball` towards `target`, and the ball as it leaves.

    The blade also slides upwards along its own face at `brush_m_s`. Newton's method adjusts the
    velocity that a frictionless blade would give, which keeps the problem well conditioned.
    """
    wish = add_scaled(scale(sub(target, ball[0]), 1.2 / seconds), UP, 4.9 * seconds)
    for _ in range(12):
        arrival = _arrival(flight, _stroke(flight, rubber, ball, brush_m_s, wish)[2], seconds)
        miss = sub(arrival, target)
        if norm(miss) < _CLOSE_ENOUGH_M:
            break
        a = _slope(flight, rubber, ball, brush_m_s, wish, FORWARD, seconds, arrival)
        b = _slope(flight, rubber, ball, brush_m_s, wish, LEFT, seconds, arrival)
        c = _slope(flight, rubber, ball, brush_m_s, wish, UP, seconds, arrival)
        cramer = dot(miss, cross(b, c)), dot(miss, cross(c, a)), dot(miss, cross(a, b))
        wish = sub(wish, limited(scale(cramer, 1.0 / dot(a, cross(b, c))), 3.0))
    return _stroke(flight, rubber, ball, brush_m_s, wish)


@routine
def _slope(
    flight: Flight,
    rubber: Material,
    ball: _Ball,
    brush_m_s: float,
    wish: Vec3,
    axis: Vec3,
    seconds: float,
    arrival: Vec3,
) -> Vec3:
    leaving = _stroke(flight, rubber, ball, brush_m_s, add_scaled(wish, axis, _NUDGE_M_S))[2]
    return scale(sub(_arrival(flight, leaving, seconds), arrival), 1.0 / _NUDGE_M_S)


@routine
def _stroke(
    flight: Flight, rubber: Material, ball: _Ball, brush_m_s: float, wish: Vec3
) -> tuple[Vec3, Vec3, _Ball]:
    position, velocity, spin = ball
    change = sub(wish, velocity)
    normal = unit(change)
    speed = dot(velocity, normal) + norm(change) / (1.0 + rubber["restitution"])
    blade_m_s = add_scaled(scale(normal, speed), unit(across(UP, normal)), brush_m_s)
    velocity, spin = rebound(flight, rubber, velocity, spin, normal, blade_m_s)
    return normal, blade_m_s, (position, velocity, spin)


@routine
def _arrival(flight: Flight, ball: _Ball, seconds: float) -> Vec3:
    position, velocity, spin = ball
    motion = position, velocity, spin, acceleration(flight, velocity, spin)
    for _ in range(_STEPS):
        motion = fly(flight, motion, seconds / _STEPS)
    return motion[0]
