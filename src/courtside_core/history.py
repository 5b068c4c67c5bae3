"""One TF link's recent poses: interpolated between samples, predicted beyond the newest."""

import struct

import numpy as np
from numpy.typing import NDArray

from courtside_core.clock import LONGEST_GAP_NS, NEVER_NS
from courtside_core.compiled import kernel, quat_at, routine, step, store, vec3_at
from courtside_core.pose import Floats, Pose
from courtside_core.prediction import MOVING, PAST_STEPS, STEP_NS, TURNING, carried_on
from courtside_core.vectors import (
    ZERO,
    Quat,
    Vec3,
    add,
    compose,
    conjugate,
    lerp,
    rotate,
    scale,
    sub,
    turn_between,
    turned,
)

Stamps = NDArray[np.int64]

SAMPLES_KEPT = 4096
_POSE = struct.Struct("7d")


class History:
    def __init__(self, parent: str, *, static: bool, kept: int = SAMPLES_KEPT) -> None:
        self.parent = parent
        self.static = static
        self.newest_ns = -1
        capacity = 1 if static else 2 * kept
        self._stamps = np.empty(capacity, np.int64)
        self._poses = np.empty((capacity, 7))
        self._count = 0
        self._steps = np.empty((2, PAST_STEPS, 3))
        self._has_steps = False  # they are measured when a prediction first needs them
        self._bytes = self._stamps.data, self._poses.data  # quicker to write than the arrays

    def add(self, stamp_ns: int, pose: Pose) -> None:
        """A sample that is no newer than the newest is dropped."""
        count, (stamps, poses), (position, orientation) = self._count, self._bytes, pose
        if self.static:
            count, stamp_ns = 0, NEVER_NS
        elif stamp_ns <= self.newest_ns:
            return
        elif count == len(stamps):
            count //= 2
            self._stamps[:count], self._poses[:count] = self._stamps[count:], self._poses[count:]
        stamps[count] = self.newest_ns = stamp_ns
        _POSE.pack_into(poses, count * _POSE.size, *position, *orientation)
        self._count, self._has_steps = count + 1, False

    def carry(self, track: Floats, stamps: Stamps, *, to_parent: bool, predict: bool) -> None:
        """Re-express each row of `track` across this link, in place. Unknown rows become NaN."""
        known = self._stamps, self._poses, self._count, self._steps, self._has_steps
        self._has_steps = _carry(*known, track, stamps, to_parent, predict)


@kernel
def _carry(
    known_ns: Stamps,
    poses: Floats,
    count: int,
    steps: Floats,
    has_steps: bool,
    track: Floats,
    stamps: Stamps,
    to_parent: bool,
    predict: bool,
) -> bool:
    known_ns, last = known_ns[:count], count - 1
    for row in range(len(stamps)):
        if predict and stamps[row] > known_ns[last]:
            if not has_steps:
                _measure_steps(known_ns, poses, steps)
                has_steps = True
            ahead_ns = stamps[row] - known_ns[last]
            moved = carried_on(steps[0], MOVING, ahead_ns)
            turn = carried_on(steps[1], TURNING, ahead_ns)
            position = add(vec3_at(poses[last], 0), moved)
            orientation = turned(quat_at(poses[last], 3), turn, 1.0)
        else:
            position, orientation = _pose_at(known_ns, poses, stamps[row], predict)
        if not to_parent:
            orientation = conjugate(orientation)
            position = rotate(orientation, scale(position, -1.0))
        store(track[row], 0, add(position, rotate(orientation, vec3_at(track[row], 0))))
        store(track[row], 3, compose(orientation, quat_at(track[row], 3)))
    return has_steps


@routine
def _measure_steps(known_ns: Stamps, poses: Floats, steps: Floats) -> None:
    """The last few moves and turns, on the predictor's grid. An unknown one repeats the next."""
    last = len(known_ns) - 1
    position, orientation = vec3_at(poses[last], 0), quat_at(poses[last], 3)
    move = turn = ZERO
    is_known = True
    for age in range(PAST_STEPS):
        earlier = _pose_at(known_ns, poses, known_ns[last] - (age + 1) * STEP_NS, False)
        is_known = is_known and not np.isnan(earlier[0][0])
        if is_known:
            move, turn = sub(position, earlier[0]), turn_between(earlier[1], orientation)
        position, orientation = earlier
        store(steps[0, age], 0, move)
        store(steps[1, age], 0, turn)


@routine
def _pose_at(known_ns: Stamps, poses: Floats, stamp_ns: int, guess: bool) -> tuple[Vec3, Quat]:
    """At or before the newest sample. With `guess`, a gap takes the pose that ends it."""
    after = _first_at_or_after(known_ns, stamp_ns)
    before = after - 1
    if after < len(known_ns):
        exact = known_ns[after] == stamp_ns or known_ns[after] == NEVER_NS
        bridged = before >= 0 and known_ns[after] - known_ns[before] <= LONGEST_GAP_NS
        if bridged and not exact:
            share = (stamp_ns - known_ns[before]) / (known_ns[after] - known_ns[before])
            start, end = quat_at(poses[before], 3), quat_at(poses[after], 3)
            position = lerp(vec3_at(poses[before], 0), vec3_at(poses[after], 0), share)
            return position, turned(start, turn_between(start, end), share)
        if exact or guess:
            return vec3_at(poses[after], 0), quat_at(poses[after], 3)
    return (np.nan, np.nan, np.nan), (np.nan, np.nan, np.nan, np.nan)


@step
def _first_at_or_after(known_ns: Stamps, stamp_ns: int) -> int:
    """np.searchsorted, which takes Numba seconds to compile."""
    low, high = 0, len(known_ns)
    while low < high:
        middle = (low + high) // 2
        if known_ns[middle] < stamp_ns:
            low = middle + 1
        else:
            high = middle
    return low
