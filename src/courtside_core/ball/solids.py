"""Boxes and discs that move steadily through a tick, and when a ball first touches one."""

import math

from courtside_core.ball.impact import RESTING_M_S
from courtside_core.compiled import routine, step
from courtside_core.vectors import (
    Quat,
    Vec3,
    add,
    add_scaled,
    clamp,
    conjugate,
    cross,
    dot,
    norm,
    rotate,
    scale,
    sub,
    turned,
)

TOUCHING_M = 1e-6
MISS_S = math.inf
FRONT, BACK, RIM = 0, 1, 2

# Centre, orientation, velocity and angular velocity at the start of the tick; half its size along
# each axis; and whether it is round about its x axis.
Solid = tuple[Vec3, Quat, Vec3, Vec3, Vec3, bool]
# The gap to the ball, the normal towards the ball, the contact point from the centre, the side.
Nearest = tuple[float, Vec3, Vec3, int]


@routine
def nearest(solid: Solid, ball_at: Vec3, radius_m: float, time_s: float) -> Nearest:
    centre, orientation, velocity, turning, half, is_disc = solid
    offset = sub(ball_at, add_scaled(centre, velocity, time_s))
    if is_disc:
        orientation = turned(orientation, turning, time_s)
        distance, normal = _from_disc(rotate(conjugate(orientation), offset), half[0], half[1])
        side = RIM if abs(normal[0]) < 0.95 else FRONT if normal[0] > 0 else BACK
        normal = rotate(orientation, normal)
    else:
        distance, normal = _from_box(offset, half)
        side = FRONT
    return distance - radius_m, normal, add_scaled(offset, normal, -radius_m), side


@step
def velocity_at(solid: Solid, arm: Vec3) -> Vec3:
    return add(solid[2], cross(solid[3], arm))


@routine
def first_touch_s(
    solid: Solid, start: Vec3, velocity: Vec3, radius_m: float, from_s: float, until_s: float
) -> float:
    """When a ball that leaves `start` at `from_s`, in a straight line, first strikes the solid.

    Conservative advancement. The solids are convex, so the gap closes no faster than it does
    now, apart from what their turning adds. No step can carry the ball inside.
    """
    turn_rate = norm(solid[3])
    sliding = norm(sub(velocity, solid[2]))
    bending_m_s2 = turn_rate * (2.0 * sliding + turn_rate * (norm(solid[4]) + 4 * radius_m))
    time_s = from_s
    for _ in range(64):
        ball_at = add_scaled(start, velocity, time_s - from_s)
        gap, normal, arm, _side = nearest(solid, ball_at, radius_m, time_s)
        closing = dot(sub(velocity_at(solid, arm), velocity), normal)
        if gap > TOUCHING_M:
            mean_closing = closing + math.sqrt(closing**2 + 2.0 * bending_m_s2 * gap)
            if mean_closing <= 0.0:
                break
            time_s += 2.0 * gap / mean_closing
        elif closing > RESTING_M_S:
            return time_s
        elif turn_rate > 0.0:
            time_s += (until_s - from_s) / 16
        else:
            break
        if time_s > until_s:
            break
    return MISS_S


@step
def _from_disc(point: Vec3, half_thickness: float, radius: float) -> tuple[float, Vec3]:
    """Seen along its rim, a disc is a box."""
    outwards = math.hypot(point[1], point[2]) + 1e-30
    distance, normal = _from_box((point[0], outwards, 0.0), (half_thickness, radius, math.inf))
    return distance, (normal[0], normal[1] * point[1] / outwards, normal[1] * point[2] / outwards)


@step
def _from_box(point: Vec3, half: Vec3) -> tuple[float, Vec3]:
    x, y, z = point
    inside = clamp(x, -half[0], half[0]), clamp(y, -half[1], half[1]), clamp(z, -half[2], half[2])
    outside = sub(point, inside)
    distance = norm(outside)
    if half[2] == 0.0 and z < 0.0:
        return 1e9, (0.0, 0.0, -1.0)
    if distance > 0.0:
        return distance, scale(outside, 1.0 / distance)
    deep_x, deep_y, deep_z = half[0] - abs(x), half[1] - abs(y), half[2] - abs(z)
    if deep_z <= min(deep_x, deep_y):
        return -deep_z, (0.0, 0.0, math.copysign(1.0, z))
    if deep_x <= deep_y:
        return -deep_x, (math.copysign(1.0, x), 0.0, 0.0)
    return -deep_y, (0.0, math.copysign(1.0, y), 0.0)
