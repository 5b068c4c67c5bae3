"""Finds records in a stream that arrives in any pieces, and finds them again after noise."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from courtside_core.clock import MS
from courtside_core.compiled import brief_kernel, routine, step, store, vec3_at
from courtside_core.vectors import ZERO, Quat, Vec3, add, length, norm, scale, sub
from courtside_devices.device_clock import DeviceClock, to_host_ns
from courtside_devices.is900 import records
from courtside_devices.is900.records import FARTHEST_M, PACKED_RANGE_M, from_angles, upturned
from courtside_devices.tracking import NUMBERED_SAMPLE, Buttons, Report

_MOST_AT_ONCE = 256
_ZERO, _SPACE, _RETURN, _NEW_LINE = b"0 \r\n"
_ITEMS = max(records.ITEM_FORMATS) + 1
_STATION = np.dtype(
    [
        ("size", "i8"),  # of a record; 0 if the station is not in use
        ("starts", "i8", _ITEMS),  # of each item in a record; 0 if it is not sent
        ("unit_m", "f8"),
        ("is_near", "i8"),
        ("near", "f8", 3),
        ("controls", "i8"),
    ],
    align=True,
)


class RecordReader:
    def __init__(
        self,
        lists: Mapping[int, Sequence[int]],
        unit_m: float,
        byte_ns: int = 0,
        near: Mapping[int, Vec3] = {},
    ) -> None:
        """Packed positions repeat every 6 m, so `near` says roughly where each station is."""
        self.skipped_bytes = 0
        self.time_ms = 0.0
        """The device's own, in the latest record."""
        stations = np.zeros(10, _STATION)
        for number, items in lists.items():
            starts = np.zeros(_ITEMS)
            starts[list(items)] = [records.record_bytes(items[:n]) for n in range(len(items))]
            size, place = records.record_bytes(items), near.get(number, ZERO)
            stations[number] = size, starts, unit_m, number in near, place, -1
        samples = np.zeros(_MOST_AT_ONCE, NUMBERED_SAMPLE)
        self._presses = np.zeros((_MOST_AT_ONCE, 4), np.int64)
        self._state = byte_ns, stations, DeviceClock().state, samples, self._presses
        self._first_samples = [samples[:count] for count in range(_MOST_AT_ONCE + 1)]
        self._unread = b""
        self.feed(b"", 0)  # loads the kernel

    def feed(self, data: bytes, now_ns: int) -> list[Report]:
        """The new samples, stamped with their time of capture, and each change of the buttons."""
        data = self._unread + data
        used, skipped, samples, presses, self.time_ms = _read(data, now_ns, *self._state)
        self._unread = data[used:]
        self.skipped_bytes += skipped
        reports: list[Report] = [self._first_samples[samples]] if samples else []
        if presses:
            for station, held, *stick in self._presses[:presses].tolist():
                reports.append(Buttons(str(station), held, records.stick_axes(*stick)))
        return reports


@brief_kernel
def _read(
    data: bytes, now_ns: int, byte_ns: int, stations: Any, clock: Any, samples: Any, presses: Any
) -> tuple[int, int, int, int, float]:
    at = skipped = count = pressed = 0
    latest_ms = 0.0
    while len(data) - at >= 2 and count < len(samples):
        number: Any = np.int64(data[at + 1]) - _ZERO
        station = stations[number if data[at] == _ZERO and 0 < number < len(stations) else 0]
        if len(data) - at < station.size:
            break
        sample = samples[count]
        time_ms = _unpack(data, at, station, sample) if station.size else -1.0
        if time_ms < 0:
            at, skipped = at + 1, skipped + 1
            continue
        sample.sensor, sample.stamp_ns = number, now_ns - (len(data) - at) * byte_ns
        if station.starts[records.TIME]:
            sample.stamp_ns = to_host_ns(clock[0], round(time_ms * MS), sample.stamp_ns)
        held = _byte(data, at, station.starts[records.BUTTONS], 0, 0)
        right = _byte(data, at, station.starts[records.STICK], 0, 127)
        forward = _byte(data, at, station.starts[records.STICK], 1, 127)
        controls = held << 16 | right << 8 | forward
        if controls != station.controls:
            station.controls = controls
            store(presses[pressed], 0, (number, held, right, forward))
            pressed += 1
        at, count, latest_ms = at + station.size, count + 1, time_ms
    return at, skipped, count, pressed, latest_ms


@routine
def _unpack(data: bytes, at: int, station: Any, sample: Any) -> float:
    """Its time, or -1 if it is unsound. With no checksum, its ending and numbers must vouch."""
    starts, status, end = station.starts, data[at + 2], at + station.size
    if starts[records.LINE_END] == station.size - 2:
        is_framed = data[end - 2] == _RETURN and data[end - 1] == _NEW_LINE
    else:
        is_framed = data[end - 1] == _SPACE
    time_ms = _float(data, at + starts[records.TIME]) if starts[records.TIME] else 0.0
    if not (is_framed and (status == _SPACE or 97 <= status | 32 <= 122) and 0 <= time_ms < 1e10):
        return -1.0
    position, orientation = _pose(data, at, station)
    if not (norm(position) < FARTHEST_M and abs(length(orientation) - 1) < 0.01):
        return -1.0
    if starts[records.PACKED_POSITION] and station.is_near:
        position = _nearest(position, vec3_at(station.near, 0))
    store(sample.pose, 0, position + orientation)
    sample.quality = data[at + starts[records.QUALITY]] / 255 if starts[records.QUALITY] else np.nan
    return time_ms


@step
def _pose(data: bytes, at: int, station: Any) -> tuple[Vec3, Quat]:
    starts = station.starts
    if starts[records.PACKED_POSITION]:
        position = scale(_packed(data, at + starts[records.PACKED_POSITION]), PACKED_RANGE_M)
        angles = scale(_packed(data, at + starts[records.PACKED_ANGLES]), 180.0)
        return from_angles(position, angles)
    position = scale(_floats(data, at + starts[records.POSITION]), station.unit_m)
    if starts[records.ANGLES]:
        return from_angles(position, _floats(data, at + starts[records.ANGLES]))
    turn_at = at + starts[records.QUATERNION]
    x, y, z = _floats(data, turn_at + 4)
    return upturned(position, (x, y, z, _float(data, turn_at)))


@step
def _nearest(position: Vec3, near: Vec3) -> Vec3:
    span_m = 2 * PACKED_RANGE_M
    x, y, z = scale(sub(near, position), 1 / span_m)
    spans = math.floor(x + 0.5), math.floor(y + 0.5), math.floor(z + 0.5)
    return add(position, scale(spans, span_m))


@step
def _byte(data: bytes, record_at: int, start: int, index: int, unsent: int) -> Any:
    return np.int64(data[record_at + start + index] if start else unsent)


@routine
def _float(data: bytes, at: int) -> Any:
    word = data[at] | data[at + 1] << 8 | data[at + 2] << 16 | data[at + 3] << 24
    return np.float64(np.uint32(word).view(np.float32))


@routine
def _floats(data: bytes, at: int) -> Vec3:
    return _float(data, at), _float(data, at + 4), _float(data, at + 8)


@routine
def _packed(data: bytes, at: int) -> Vec3:
    return _share(data, at), _share(data, at + 2), _share(data, at + 4)


@routine
def _share(data: bytes, at: int) -> Any:
    """From -1 to 1, as 14 bits of two's complement: seven in each byte."""
    count = np.int64(data[at] & 0x7F | (data[at + 1] & 0x7F) << 7)
    return ((count ^ 0x2000) - 0x2000) / 8192
