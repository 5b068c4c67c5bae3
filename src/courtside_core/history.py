"""One TF link's recent poses: interpolated between samples, predicted beyond the newest."""

import numpy as np
from numpy.typing import NDArray

from courtside_core.clock import MS, NEVER_NS
from courtside_core.compiled import kernel, quat_at, step, store, vec3_at
from courtside_core.pose import Floats, Pose
from courtside_core.vectors import (
    Quat,
    Vec3,
    add,
    compose,
    conjugate,
    lerp,
    rotate,
    scale,
    turn_between,
    turned,
)

Stamps = NDArray[np.int64]

LONGEST_GAP_NS = 120 * MS  # across a longer gap, the path between two samples is unknown
LONGEST_PREDICTION_NS = 60 * MS
_VELOCITY_WINDOW_NS = 15 * MS  # wide enough that samples which come in a burst imply no speed
_SAMPLES_KEPT = 4096


class History:
    def __init__(self, parent: str, *, static: bool) -> None:
        self.parent = parent
        self.static = static
        self.newest_ns = -1
        capacity = 1 if static else 2 * _SAMPLES_KEPT
        self._stamps = np.empty(capacity, np.int64)
        self._poses = np.empty((capacity, 7))
        self._count = 0

    def add(self, stamp_ns: int, pose: Pose) -> None:
        """A sample that is no newer than the newest is dropped."""
        if self.static:
            self._count, stamp_ns = 0, NEVER_NS
        elif stamp_ns <= self.newest_ns:
            return
        elif self._count == len(self._stamps):
            self._stamps[:_SAMPLES_KEPT] = self._stamps[_SAMPLES_KEPT:]
            self._poses[:_SAMPLES_KEPT] = self._poses[_SAMPLES_KEPT:]
            self._count = _SAMPLES_KEPT
        self._stamps[self._count] = self.newest_ns = stamp_ns
        self._poses[self._count] = pose.position + pose.orientation
        self._count += 1

    def carry(self, track: Floats, stamps: Stamps, *, to_parent: bool, predict: bool) -> None:
        """Re-express each row of `track` across this link, in place. Unknown rows become NaN."""
        known = slice(self._count)
        _carry(self._stamps[known], self._poses[known], track, stamps, to_parent, predict)


@kernel
def _carry(
    known_ns: Stamps, poses: Floats, track: Floats, stamps: Stamps, to_parent: bool, predict: bool
) -> None:
    for row in range(len(stamps)):
        position, orientation = _pose_at(known_ns, poses, stamps[row], predict)
        if not to_parent:
            orientation = conjugate(orientation)
            position = rotate(orientation, scale(position, -1.0))
        store(track[row], 0, add(position, rotate(orientation, vec3_at(track[row], 0))))
        store(track[row], 3, compose(orientation, quat_at(track[row], 3)))


@step
def _pose_at(known_ns: Stamps, poses: Floats, stamp_ns: int, predict: bool) -> tuple[Vec3, Quat]:
    last = len(known_ns) - 1
    after = _first_at_or_after(known_ns, stamp_ns)
    before = after - 1
    if after > last and predict:
        after = last
        before = _first_at_or_after(known_ns, known_ns[last] - _VELOCITY_WINDOW_NS + 1) - 1
        stamp_ns = min(stamp_ns, known_ns[last] + LONGEST_PREDICTION_NS)
    if after <= last:
        exact = known_ns[after] == stamp_ns or known_ns[after] == NEVER_NS
        bridged = before >= 0 and known_ns[after] - known_ns[before] <= LONGEST_GAP_NS
        if bridged and not exact:
            share = (stamp_ns - known_ns[before]) / (known_ns[after] - known_ns[before])
            start, end = quat_at(poses[before], 3), quat_at(poses[after], 3)
            position = lerp(vec3_at(poses[before], 0), vec3_at(poses[after], 0), share)
            return position, turned(start, turn_between(start, end), share)
        if exact or predict:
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
