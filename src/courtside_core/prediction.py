"""Carries a motion on from its last few steps. It serves positions and rotation vectors alike.

Each step's change of velocity is a weighted sum of the six changes before it, so steady motion is
continued exactly. The weights were fitted to real swings: those for a slow hand smooth out noise,
and those for a fast one follow the swing's curve.
"""

from courtside_core.clock import MS
from courtside_core.compiled import routine, step, vec3_at
from courtside_core.pose import Floats
from courtside_core.vectors import ZERO, Vec3, add, add_scaled, norm, scale, sub

STEP_NS = 10 * MS
PAST_STEPS = 7
# The step that counts as fast, in metres or radians; the weights at rest; those when fast.
Habit = tuple[float, tuple[float, ...], tuple[float, ...]]
MOVING = (
    0.06,
    (-1.069, -0.54, 0.125, 0.588, 0.672, 0.389),
    (0.004, 0.653, 0.536, 0.015, -0.357, -0.336),
)
TURNING = (
    0.2,
    (-0.752, 0.033, 0.519, 0.475, 0.101, -0.145),
    (0.279, 0.581, 0.128, -0.255, -0.217, 0.028),
)
# Further ahead than a swing can be foreseen, the motion coasts to rest.
_FORESEEN_STEPS, _COASTING_STEPS, _COASTING = 6, 24, 0.7


@routine
def carried_on(steps: Floats, habit: Habit, ahead_ns: int) -> Vec3:
    """How far the motion goes. `steps` holds its last `PAST_STEPS` displacements, newest first."""
    fast, slow_weights, fast_weights = habit
    velocity, moved = vec3_at(steps[0], 0), ZERO
    share = min(norm(add(velocity, vec3_at(steps[1], 0))) / (2 * fast), 1.0)
    changes = (
        _change(steps, 0),
        _change(steps, 1),
        _change(steps, 2),
        _change(steps, 3),
        _change(steps, 4),
        _change(steps, 5),
    )
    for count in range(min(-(-ahead_ns // STEP_NS), _FORESEEN_STEPS + _COASTING_STEPS)):
        if count < _FORESEEN_STEPS:
            change = ZERO
            for age in range(PAST_STEPS - 1):
                weight = slow_weights[age] + share * (fast_weights[age] - slow_weights[age])
                change = add_scaled(change, changes[age], weight)
            changes = change, changes[0], changes[1], changes[2], changes[3], changes[4]
            velocity = add(velocity, change)
        else:
            velocity = scale(velocity, _COASTING)
        moved = add_scaled(moved, velocity, min(ahead_ns / STEP_NS - count, 1.0))
    return moved


@step
def _change(steps: Floats, age: int) -> Vec3:
    return sub(vec3_at(steps[age], 0), vec3_at(steps[age + 1], 0))
