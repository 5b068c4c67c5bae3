"""Moves one ball through a run of ticks, among fixed boxes and moving blades."""

import math
from typing import Any

from numpy.typing import NDArray

from courtside_core.ball.flight import Flight, Motion, acceleration, fly
from courtside_core.ball.impact import rebound
from courtside_core.ball.solids import MISS_S, Solid, first_touch_s, nearest, velocity_at
from courtside_core.compiled import kernel, quat_at, routine, step, store, vec3_at
from courtside_core.pose import Floats
from courtside_core.vectors import (
    NO_TURN,
    ZERO,
    Vec3,
    add_scaled,
    dot,
    lerp,
    norm,
    scale,
    sub,
    turn_between,
)

FASTEST_BLADE_M_S = 60.0  # anything faster is a tracking glitch, and strikes nothing
BLADE_WINDOW_TICKS = 8  # a stroke's speed is measured over this long, so bunched stamps add none
SAME_CONTACT_S = 0.05  # a ball that rattles or is carried makes one contact
MOST_SOLIDS = 16
_MOST_IMPACTS_A_TICK = 32  # a ball that slides across a turning blade chatters about 16 times

# A ball is one row of floats.
POSITION, VELOCITY, SPIN, ACCELERATION, TICKS_FLOWN, LAST_TOUCHED_S = 0, 3, 6, 9, 12, 13
BALL_WIDTH = LAST_TOUCHED_S + MOST_SOLIDS
# So is a hit: the ball's position, velocity and spin as above, then these.
NORMAL, TICK, SECONDS_INTO_TICK, SOLID, SIDE, HIT_WIDTH = 9, 12, 13, 14, 15, 16

# The centre and half size of each box, then of each blade; and each one's materials by side.
Court = tuple[Floats, NDArray[Any]]


@kernel
def launch(flight: Flight, ball: Floats) -> None:
    """Complete a ball whose position, velocity and spin are set."""
    store(ball, ACCELERATION, acceleration(flight, vec3_at(ball, VELOCITY), vec3_at(ball, SPIN)))
    ball[TICKS_FLOWN] = 0.0
    forget_contacts(ball)


@step
def forget_contacts(ball: Floats) -> None:
    """The next touch of any solid is reported, however soon it follows the last."""
    for solid in range(MOST_SOLIDS):
        ball[LAST_TOUCHED_S + solid] = -math.inf


@kernel
def advance(
    flight: Flight,
    court: Court,
    blades: Floats,
    ball: Floats,
    ticks: int,
    tick_s: float,
    hits: Floats,
    path: Floats,
) -> int:
    """Move `ball` on in place, fill `hits` and return how many there were.

    `blades` holds each blade's pose at every tick, from BLADE_WINDOW_TICKS before the start to the
    end; NaN where it is absent. `path`, unless it is empty, gets the ball's state after each tick.
    The result does not depend on how a run of ticks is split between calls.
    """
    motion = (
        vec3_at(ball, POSITION),
        vec3_at(ball, VELOCITY),
        vec3_at(ball, SPIN),
        vec3_at(ball, ACCELERATION),
    )
    found = 0
    clear_m = 0.0
    for tick in range(ticks):
        ahead = fly(flight, motion, tick_s)
        travel_m = norm(sub(ahead[0], motion[0]))
        if clear_m <= travel_m or len(blades) > 0:
            clear_m = _clearance_m(flight, court[0], blades, tick, tick_s, motion[0])
        if clear_m <= travel_m:
            ahead, found = _collide(flight, court, blades, tick, tick_s, motion, ball, hits, found)
            clear_m = 0.0
        clear_m -= travel_m
        motion = ahead
        if tick < len(path):
            store(path[tick], POSITION, motion[0] + motion[1] + motion[2])
    store(ball, POSITION, motion[0] + motion[1] + motion[2] + motion[3])
    ball[TICKS_FLOWN] += ticks
    return found


@routine
def _clearance_m(
    flight: Flight, shapes: Floats, blades: Floats, tick: int, tick_s: float, ball_at: Vec3
) -> float:
    """How far the ball can surely go. For the boxes this holds in later ticks too."""
    boxes = len(shapes) - len(blades)
    least = math.inf
    for index in range(len(shapes)):
        x, y, z = sub(ball_at, vec3_at(shapes[index], 0))
        half = vec3_at(shapes[index], 3)
        if index < boxes:
            gap = max(abs(x) - half[0], abs(y) - half[1], abs(z) - half[2])
        else:
            centre = vec3_at(blades[index - boxes, BLADE_WINDOW_TICKS + tick], 0)
            gap = norm(sub(ball_at, centre)) - norm(half) - FASTEST_BLADE_M_S * tick_s
        if gap < least:
            least = gap
    return least - flight["radius_m"] - 1e-4


@routine
def _solid(
    shapes: Floats, blades: Floats, index: int, tick: int, tick_s: float, over: int
) -> Solid:
    """A solid in one tick, at its mean velocity over the last `over` ticks. NaN if it is absent."""
    half = vec3_at(shapes[index], 3)
    blade = index - (len(shapes) - len(blades))
    if blade < 0:
        return vec3_at(shapes[index], 0), NO_TURN, ZERO, ZERO, half, False
    row = BLADE_WINDOW_TICKS + tick
    start, end, earlier = blades[blade, row], blades[blade, row + 1], blades[blade, row + 1 - over]
    velocity = scale(sub(vec3_at(end, 0), vec3_at(earlier, 0)), 1.0 / (over * tick_s))
    turning = scale(turn_between(quat_at(earlier, 3), quat_at(end, 3)), 1.0 / (over * tick_s))
    return vec3_at(start, 0), quat_at(start, 3), velocity, turning, half, True


@step
def _is_believable(solid: Solid) -> bool:
    return norm(solid[2]) <= FASTEST_BLADE_M_S


@routine
def _collide(
    flight: Flight,
    court: Court,
    blades: Floats,
    tick: int,
    tick_s: float,
    motion: Motion,
    ball: Floats,
    hits: Floats,
    found: int,
) -> tuple[Motion, int]:
    """One tick near something: from impact to impact, then out of whatever the ball rests on."""
    shapes, materials = court
    radius_m = flight["radius_m"]
    time_s = 0.0
    for impacts_left in range(_MOST_IMPACTS_A_TICK, -1, -1):
        left_s = tick_s - time_s
        ahead = fly(flight, motion, left_s)
        chord_m_s = scale(sub(ahead[0], motion[0]), 1.0 / left_s) if left_s > 1e-9 else motion[1]
        touch_s, index = MISS_S, -1
        for other in range(len(shapes)):
            solid = _solid(shapes, blades, other, tick, tick_s, 1)
            if _is_believable(solid):
                other_s = MISS_S  # the last round must reach the end of the tick, as blades do
                if impacts_left:
                    other_s = first_touch_s(solid, motion[0], chord_m_s, radius_m, time_s, tick_s)
                if other_s == MISS_S and _is_sinking(solid, ahead, radius_m, tick_s):
                    other_s = tick_s
                if other_s < touch_s:
                    touch_s, index = other_s, other
        if index < 0:
            return ahead, found

        share = (touch_s - time_s) / left_s if left_s > 1e-9 else 1.0
        position = lerp(motion[0], ahead[0], share)
        velocity, spin = lerp(motion[1], ahead[1], share), lerp(motion[2], ahead[2], share)
        solid = _solid(shapes, blades, index, tick, tick_s, 1)
        stroke = _solid(shapes, blades, index, tick, tick_s, BLADE_WINDOW_TICKS)
        gap, normal, arm, side = nearest(solid, position, radius_m, touch_s)
        surface_m_s = velocity_at(stroke if _is_believable(stroke) else solid, arm)
        velocity, spin = rebound(
            flight, materials[index, side], velocity, spin, normal, surface_m_s
        )
        overtaking = dot(sub(velocity_at(solid, arm), velocity), normal)
        velocity = add_scaled(velocity, normal, max(0.0, overtaking))
        position = add_scaled(position, normal, max(0.0, -gap))
        motion, time_s = (position, velocity, spin, acceleration(flight, velocity, spin)), touch_s

        age_s = (ball[TICKS_FLOWN] + tick) * tick_s + time_s
        if age_s - ball[LAST_TOUCHED_S + index] > SAME_CONTACT_S and found < len(hits):
            facts = (float(tick), time_s, float(index), float(side))
            store(hits[found], POSITION, position + velocity + spin + normal + facts)
            found += 1
        ball[LAST_TOUCHED_S + index] = age_s
    return motion, found


@step
def _is_sinking(solid: Solid, motion: Motion, radius_m: float, time_s: float) -> bool:
    """Too slow to strike, yet going in: a ball that rolls, rests or is carried."""
    gap, normal, arm, _side = nearest(solid, motion[0], radius_m, time_s)
    return gap < 0.0 and dot(sub(velocity_at(solid, arm), motion[1]), normal) > 1e-9
