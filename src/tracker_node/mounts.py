"""A tracker's sensors on their wearers: samples in, trustworthy poses in their stations out."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from courtside_core.batch import ROW, Links
from courtside_core.clock import MS, SECOND
from courtside_core.compiled import brief_kernel, quat_at, routine, store, vec3_at
from courtside_core.names import frame_of
from courtside_core.pose import Pose
from courtside_core.rig import Player
from courtside_core.rig.trackers import Tracker
from courtside_core.vectors import Quat, Vec3, add, compose, is_sound, normalised, rotate, scale
from courtside_devices.tracking import NUMBERED_SAMPLE, Sample
from tracker_node.guard import GUARD, passes

_MOST_AT_ONCE = 4096
_POOR, _UNSOUND, _JUMPED = 1, 2, 3
_REASONS = {
    _POOR: "the device reports poor tracking",
    _UNSOUND: "a pose was not finite, or had no rotation",
    _JUMPED: "it jumped further than a hand can",
}
_MOUNT = np.dtype(
    [
        ("sensor", "i8"),
        ("station_from_world", "f8", 7),
        ("sensor_from_part", "f8", 7),
        ("unit_m", "f8"),
        ("delay_ns", "i8"),
        ("least_quality", "f8"),
        ("quality", "f8"),
        ("stamp_ns", "i8"),
        ("rejected", "i8"),
        ("rejected_ns", "i8"),
        ("reason", "i8"),
    ],
    align=True,
)


class Condition(NamedTuple):
    sensor: str
    frame: str
    stamp_ns: int
    """Of the last pose that was used."""
    quality: float | None
    rejected: int
    rejected_ns: int
    reason: str


class Mounts:
    def __init__(self, name: str, tracker: Tracker, players: Mapping[int, Player]) -> None:
        self.wearers: dict[str, int] = {}
        self._links: list[tuple[str, str]] = []
        self._numbers: dict[str, int] = {}
        mounts: list[tuple[Any, ...]] = []
        turn = tracker.z_up_from_own
        settings = tracker.unit_m, round(tracker.delay_ms * MS), tracker.least_quality
        for number, player in players.items():
            for part, sensor in player.sensors.items():
                if sensor.tracker == name:
                    self.wearers[sensor.sensor] = number
                    self._links.append((frame_of(number, "station"), frame_of(number, part)))
                    own = int(sensor.sensor) if tracker.type == "is900" else len(mounts)
                    self._numbers[sensor.sensor] = own
                    # World and sensor are turned alike, so a level sensor stays level.
                    before = _row(player.station_from_tracker(name) @ turn)
                    after = _row(turn.inverse() @ sensor.offset.pose)
                    mounts.append((own, before, after, *settings, math.nan, 0, 0, 0, 0))
        self._mounts = np.array(mounts, _MOUNT)
        order, rows = np.zeros(_MOST_AT_ONCE, np.uint8), np.zeros(_MOST_AT_ONCE, ROW)
        self._state = self._mounts, np.zeros(len(mounts), GUARD), order, rows
        self._order, self._rows = order.data, rows.view(np.uint8).reshape(len(rows), -1).data
        self._links_in = lru_cache(64)(lambda order: tuple(self._links[n] for n in order))
        self.place(self.numbered([]), 0)  # loads the kernel

    def numbered(self, samples: list[Sample]) -> NDArray[np.void]:
        """Those of sensors that are worn."""
        worn = [
            (self._numbers[sensor], stamp_ns, _row(pose), math.nan if quality is None else quality)
            for sensor, stamp_ns, pose, quality in samples
            if sensor in self._numbers
        ]
        return np.array(worn, NUMBERED_SAMPLE)

    def place(self, samples: NDArray[np.void], now_ns: int) -> tuple[Links, bytes]:
        """The two parts of a batch."""
        count = _place_all(samples, now_ns, *self._state)
        return self._links_in(self._order[:count].tobytes()), self._rows[:count].tobytes()

    def links_seen_since(self, since_ns: int) -> Links:
        count = _seen_since(self._mounts, since_ns, self._state[2])
        return self._links_in(self._order[:count].tobytes())

    def conditions(self) -> list[Condition]:
        return [
            Condition(
                sensor,
                frame,
                int(mount["stamp_ns"]),
                None if np.isnan(mount["quality"]) else float(mount["quality"]),
                int(mount["rejected"]),
                int(mount["rejected_ns"]),
                _REASONS.get(mount["reason"], ""),
            )
            for sensor, (_, frame), mount in zip(
                self.wearers, self._links, self._mounts, strict=True
            )
        ]


def _row(pose: Pose) -> tuple[float, ...]:
    return *pose.position, *pose.orientation


@brief_kernel
def _place_all(samples: Any, now_ns: int, mounts: Any, guards: Any, order: Any, rows: Any) -> int:
    count = 0
    for sample in samples[-len(rows) :]:
        for index in range(len(mounts)):
            mount = mounts[index]
            if mount.sensor == sample.sensor:
                reason = _place(sample, mount, guards[index], rows[count])
                if reason:
                    mount.rejected += 1
                    mount.rejected_ns, mount.reason = now_ns, reason
                else:
                    order[count] = index
                    count += 1
                break
    return count


@routine
def _place(sample: Any, mount: Any, guard: Any, row: Any) -> int:
    """Why the sample cannot be used, or 0."""
    mount.quality = sample.quality
    if sample.quality <= mount.least_quality:
        return _POOR
    position, orientation = vec3_at(sample.pose, 0), quat_at(sample.pose, 3)
    if not is_sound(position, orientation):
        return _UNSOUND
    sensed = scale(position, mount.unit_m), normalised(orientation)
    in_station = _then(_pose_in(mount.station_from_world), sensed)
    position, orientation = _then(in_station, _pose_in(mount.sensor_from_part))
    stamp_ns = sample.stamp_ns - mount.delay_ns
    if not passes(guard, stamp_ns, position, orientation):
        return _JUMPED
    mount.stamp_ns = stamp_ns
    row.seconds, row.nanoseconds = divmod(stamp_ns, SECOND)
    store(row.pose, 0, position + orientation)
    return 0


@routine
def _pose_in(row: Any) -> tuple[Vec3, Quat]:
    return vec3_at(row, 0), quat_at(row, 3)


@routine
def _then(a_from_b: tuple[Vec3, Quat], b_from_c: tuple[Vec3, Quat]) -> tuple[Vec3, Quat]:
    return add(a_from_b[0], rotate(a_from_b[1], b_from_c[0])), compose(a_from_b[1], b_from_c[1])


@brief_kernel
def _seen_since(mounts: Any, since_ns: int, order: Any) -> int:
    count = 0
    for index in range(len(mounts)):
        if mounts[index].stamp_ns > since_ns:
            order[count] = index
            count += 1
    return count
