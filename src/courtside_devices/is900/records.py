"""Binary data records: '0', the station, a status byte, then the items of its output list."""

import math
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

from courtside_core.pose import Pose, as_pose
from courtside_core.vectors import Quat, Vec3, norm, scale

SPACE, LINE_END, POSITION, ANGLES, QUATERNION = 0, 1, 2, 4, 11
PACKED_POSITION, PACKED_ANGLES, TIME, BUTTONS, STICK, QUALITY = 18, 19, 21, 22, 23, 40
ITEM_FORMATS = {
    SPACE: "1s",
    LINE_END: "2s",
    POSITION: "3f",
    ANGLES: "3f",
    QUATERNION: "4f",
    PACKED_POSITION: "3H",
    PACKED_ANGLES: "3H",
    TIME: "f",
    BUTTONS: "B",
    STICK: "2B",
    QUALITY: "B",
}
INCH_M, CENTIMETRE_M = 0.0254, 0.01
PACKED_RANGE_M = 3.0
_ENDINGS = {SPACE: b" ", LINE_END: b"\r\n"}
_FARTHEST_M = 100.0
_UNSENT = {TIME: (None,), BUTTONS: (0,), STICK: (127, 127), QUALITY: (None,)}


class Reading(NamedTuple):
    station: int
    pose: Pose
    """With z up."""
    time_ms: float | None = None
    buttons: int = 0
    stick: tuple[float, float] = (0.0, 0.0)
    """Rightwards and forwards, from -1 to 1."""
    quality: float | None = None
    """From 0, which means lost, to 1."""


_as_reading: Callable[[tuple[Any, ...]], Reading] = partial(tuple.__new__, Reading)


def upturned(pose: tuple[Vec3, Quat]) -> Pose:
    """The device has z down. This turns world and sensor half round x, and is its own inverse."""
    (x, y, z), (qx, qy, qz, qw) = pose
    return as_pose(((x, -y, -z), (qx, -qy, -qz, qw)))


def stick_axes(right: int, forward: int) -> tuple[float, float]:
    return (right - 127) / 128, (forward - 127) / 128


def record_bytes(items: Sequence[int]) -> int:
    return _layout(items).size


class RecordFormat:
    def __init__(self, station: int, items: Sequence[int], unit_m: float) -> None:
        self._station, self._items, self._unit_m = station, tuple(items), unit_m
        self._layout = _layout(items)
        self.size = self._layout.size
        self._ending = _ENDINGS[items[-1]]
        self._unsent = sum((_UNSENT[item] for item in _UNSENT if item not in items), ())
        owners = [item for item in items for _ in range(_value_count(item))]
        owners += [item for item in _UNSENT if item not in items for _ in _UNSENT[item]]

        def values_of(*wanted: int) -> Callable[[tuple[Any, ...]], tuple[Any, ...]]:
            return itemgetter(*(at for w in wanted for at, o in enumerate(owners, 1) if o == w))

        self._pose_values = values_of(POSITION, PACKED_POSITION, ANGLES, PACKED_ANGLES, QUATERNION)
        self._other_values = values_of(TIME, BUTTONS, STICK, QUALITY)
        self._pose = self._with_quaternion if QUATERNION in items else self._with_angles

    def pack(self, reading: Reading) -> bytes:
        pose = upturned(reading.pose)
        qx, qy, qz, qw = pose.orientation
        angles = () if QUATERNION in self._items else pose.rpy_deg()[::-1]
        values: dict[int, Iterable[Any]] = {
            POSITION: scale(pose.position, 1 / self._unit_m),
            ANGLES: angles,
            QUATERNION: (qw, qx, qy, qz),
            PACKED_POSITION: (_packed(value / PACKED_RANGE_M) for value in pose.position),
            PACKED_ANGLES: (_packed(value / 180) for value in angles),
            TIME: (reading.time_ms or 0.0,),
            BUTTONS: (reading.buttons,),
            STICK: (max(0, round(127 + 128 * axis)) for axis in reading.stick),
            QUALITY: (255 if reading.quality is None else round(255 * reading.quality),),
            **{item: (ending,) for item, ending in _ENDINGS.items()},
        }
        fields = (value for item in self._items for value in values[item])
        return self._layout.pack(b"0%X " % self._station, *fields)

    def unpack(self, data: bytes, start: int) -> Reading | None:
        """None unless it is sound. With no checksum, its ending and numbers must vouch for it."""
        values = self._layout.unpack_from(data, start)
        time_ms, buttons, right, forward, quality = self._other_values(values + self._unsent)
        status = values[0][2:]
        is_framed = values[-1] == self._ending and (status == b" " or status.isalpha())
        if not (is_framed and 0 <= (time_ms or 0) < 1e10):
            return None
        pose, stick = self._pose(*self._pose_values(values)), stick_axes(right, forward)
        quality = None if quality is None else quality / 255
        return pose and _as_reading((self._station, pose, time_ms, buttons, stick, quality))

    def _with_quaternion(self, *values: float) -> Pose | None:
        (x, y, z, qw, qx, qy, qz), unit_m = values, self._unit_m
        position = x * unit_m, y * unit_m, z * unit_m
        if 0.99 < math.hypot(qw, qx, qy, qz) < 1.01 and math.hypot(*position) < _FARTHEST_M:
            return upturned((position, (qx, qy, qz, qw)))
        return None

    def _with_angles(self, *values: Any) -> Pose | None:
        if PACKED_POSITION not in self._items:
            return from_angles(scale(values[:3], self._unit_m), values[3:])
        x, y, z, *angles = map(_unpacked, values)
        return from_angles(scale((x, y, z), PACKED_RANGE_M), [180 * angle for angle in angles])


def from_angles(position: Vec3, yaw_pitch_roll_deg: Sequence[float]) -> Pose | None:
    """The pose with z up, unless the numbers are impossible."""
    yaw, pitch, roll = yaw_pitch_roll_deg
    if not (norm(position) < _FARTHEST_M and all(abs(a) <= 360 for a in yaw_pitch_roll_deg)):
        return None
    return upturned(Pose.from_rpy_deg(position, (roll, pitch, yaw)))


def _layout(items: Sequence[int]) -> struct.Struct:
    return struct.Struct("<3s" + "".join(ITEM_FORMATS[item] for item in items))


def _value_count(item: int) -> int:
    return 1 if item in _ENDINGS else int(ITEM_FORMATS[item][:-1] or 1)


def _packed(share: float) -> int:
    """From -1 to 1, as 14 bits of two's complement: seven in each byte."""
    count = round(share * 8192) & 0x3FFF
    return count & 0x7F | count >> 7 << 8


def _unpacked(word: int) -> float:
    count = word & 0x7F | (word >> 8 & 0x7F) << 7
    return ((count ^ 0x2000) - 0x2000) / 8192


class RecordReader:
    """Finds records in a stream that arrives in any pieces, and finds them again after noise."""

    def __init__(self, lists: Mapping[int, Sequence[int]], unit_m: float) -> None:
        self.skipped_bytes = 0
        self._formats = {b"0%X" % n: RecordFormat(n, items, unit_m) for n, items in lists.items()}
        self._unread = b""

    def feed(self, data: bytes) -> list[tuple[Reading, int]]:
        """Each new reading, with the number of bytes that have arrived since it began."""
        data = self._unread + data
        start, end, found = 0, len(data), []
        while end - start >= 2:
            record = self._formats.get(data[start : start + 2])
            if record and end - start < record.size:
                break
            if record and (reading := record.unpack(data, start)):
                found.append((reading, end - start))
                start += record.size
            else:
                start += 1
                self.skipped_bytes += 1
        self._unread = data[start:]
        return found
