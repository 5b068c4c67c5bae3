"""The recent poses of TF links: interpolated between samples, predicted beyond the newest."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from courtside_core.batch import ROW
from courtside_core.clock import LONGEST_GAP_NS, NEVER_NS, SECOND
from courtside_core.compiled import brief_kernel, quat_at, routine, step, store, vec3_at
from courtside_core.pose import Floats
from courtside_core.prediction import MOVING, PAST_STEPS, STEP_NS, TURNING, carried_on
from courtside_core.vectors import (
    NO_TURN,
    ZERO,
    Quat,
    Vec3,
    add,
    compose,
    conjugate,
    is_sound,
    lerp,
    normalised,
    rotate,
    scale,
    sub,
    turn_between,
    turned,
)

Stamps = NDArray[np.int64]
Slots = NDArray[np.int64]
Route = NDArray[np.int64]
"""Each link's slot, and whether it is crossed towards its parent."""

SAMPLES_KEPT = 4096
_SLOT = np.dtype(
    [
        ("start", "i8"),
        ("room", "i8"),  # 1 for a static link
        ("count", "i8"),
        ("has_steps", "i8"),  # they are measured when a prediction first needs them
        ("steps", "f8", (2, PAST_STEPS, 3)),
    ],
    align=True,
)


class Histories:
    """All in the same arrays, so that a message or a whole route takes one call of a kernel."""

    def __init__(self, kept: int = SAMPLES_KEPT) -> None:
        self._kept, self._slot_count, self._taken = kept, 0, 0
        self._slots = np.zeros(16, _SLOT)
        self._stamps, self._poses = np.empty(16 * kept, np.int64), np.empty((16 * kept, 7))

    def new_slot(self, *, static: bool) -> int:
        slot, start, room = self._slot_count, self._taken, 1 if static else 2 * self._kept
        self._slot_count, self._taken = slot + 1, start + room
        if slot == len(self._slots):
            self._slots = _doubled(self._slots)
        if self._taken > len(self._stamps):
            self._stamps, self._poses = _doubled(self._stamps), _doubled(self._poses)
        self._slots[slot] = start, room, 0, False, 0.0
        return slot

    def clear(self, slot: int) -> None:
        self._slots["count"][slot] = 0

    def add(self, slots: Slots, rows: bytes, latest_ns: int = NEVER_NS) -> bool:
        """False if it stopped at a row that is unsound or too new. Old rows are dropped."""
        known = self._slots, self._stamps, self._poses
        return _add(*known, slots, np.frombuffer(rows, ROW), latest_ns)

    def known_until_ns(self, route: Route) -> int:
        return _known_until_ns(self._slots, self._stamps, route)

    def track(self, route: Route, stamps: Stamps, predict: bool) -> Floats:
        track = np.empty((len(stamps), 7))
        _track(self._slots, self._stamps, self._poses, route, stamps, predict, track)
        return track

    def pose(self, route: Route, stamp_ns: int) -> tuple[Vec3, Quat]:
        return _pose(self._slots, self._stamps, self._poses, route, stamp_ns)


def _doubled(array: NDArray[Any]) -> NDArray[Any]:
    larger = np.empty((2 * len(array), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


@brief_kernel
def _add(
    slots: Any, stamps: Stamps, poses: Floats, chosen: Slots, rows: Any, latest_ns: int
) -> bool:
    for index in range(len(chosen)):
        slot, row = slots[chosen[index]], rows[index]
        stamp_ns = row.seconds * SECOND + np.int64(row.nanoseconds)
        position, orientation = vec3_at(row.pose, 0), quat_at(row.pose, 3)
        if stamp_ns > latest_ns or not is_sound(position, orientation):
            return False
        if slot.room == 1:
            slot.count, stamp_ns = 0, NEVER_NS
        elif stamp_ns <= (stamps[slot.start + slot.count - 1] if slot.count else -1):
            continue
        elif slot.count == slot.room:
            slot.count //= 2
            for at in range(slot.start, slot.start + slot.count):
                stamps[at] = stamps[at + slot.count]
                for column in range(7):
                    poses[at, column] = poses[at + slot.count, column]
        stamps[slot.start + slot.count] = stamp_ns
        store(poses[slot.start + slot.count], 0, position + normalised(orientation))
        slot.count += 1
        slot.has_steps = False
    return True


@brief_kernel
def _known_until_ns(slots: Any, stamps: Stamps, route: Route) -> int:
    known_ns = NEVER_NS
    for leg in range(len(route)):
        slot = slots[route[leg, 0]]
        known_ns = min(known_ns, stamps[slot.start + slot.count - 1] if slot.count else -1)
    return known_ns


@brief_kernel
def _track(
    slots: Any, known: Stamps, poses: Floats, route: Route, at: Stamps, predict: bool, out: Floats
) -> None:
    for row in range(len(at)):
        position, orientation = _along(slots, known, poses, route, at[row], predict)
        store(out[row], 0, position + orientation)


@brief_kernel
def _pose(slots: Any, stamps: Stamps, poses: Floats, route: Route, at_ns: int) -> tuple[Vec3, Quat]:
    return _along(slots, stamps, poses, route, at_ns, np.bool_(True))


@routine
def _along(
    slots: Any, stamps: Stamps, poses: Floats, route: Route, stamp_ns: int, predict: Any
) -> tuple[Vec3, Quat]:
    """NaN if it is unknown."""
    place, facing = ZERO, NO_TURN
    for leg in range(len(route)):
        slot = slots[route[leg, 0]]
        known_ns, own = stamps[slot.start : slot.start + slot.count], poses[slot.start :]
        if predict and slot.count and stamp_ns > known_ns[-1]:
            position, orientation = _predicted(slot, known_ns, own, stamp_ns)
        else:
            position, orientation = _pose_at(known_ns, own, stamp_ns, predict)
        if not route[leg, 1]:
            orientation = conjugate(orientation)
            position = rotate(orientation, scale(position, -1.0))
        place, facing = add(position, rotate(orientation, place)), compose(orientation, facing)
    return place, facing


@step
def _predicted(slot: Any, known_ns: Stamps, poses: Floats, stamp_ns: int) -> tuple[Vec3, Quat]:
    if not slot.has_steps:
        _measure_steps(known_ns, poses, slot.steps)
        slot.has_steps = True
    newest, ahead_ns = poses[len(known_ns) - 1], stamp_ns - known_ns[-1]
    moved = carried_on(slot.steps[0], MOVING, ahead_ns)
    turn = carried_on(slot.steps[1], TURNING, ahead_ns)
    return add(vec3_at(newest, 0), moved), turned(quat_at(newest, 3), turn, 1.0)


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
