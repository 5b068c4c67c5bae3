"""Binary data records: '0', the station, a status byte, then the items of its output list."""

import math
import struct
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from courtside_core.pose import Pose
from courtside_core.vectors import Vec3, norm, scale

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


def upturned(pose: Pose) -> Pose:
    """The device has z down. This turns world and sensor half round x, and is its own inverse."""
    (x, y, z), (qx, qy, qz, qw) = pose
    return Pose((x, -y, -z), (qx, -qy, -qz, qw))


def stick_axes(right: int, forward: int) -> tuple[float, float]:
    return (right - 127) / 128, (forward - 127) / 128


def record_bytes(items: Sequence[int]) -> int:
    return _layout(items).size


class RecordFormat:
    def __init__(self, station: int, items: Sequence[int], unit_m: float) -> None:
        self._station, self._items, self._unit_m = station, tuple(items), unit_m
        self._layout = _layout(items)
        self.size = self._layout.size
        self._fields: dict[int, int] = {}
        """Where each item starts among a record's values."""
        start = 1
        for item in items:
            count = 1 if item in _ENDINGS else int(ITEM_FORMATS[item][:-1] or 1)
            self._fields[item] = start
            start += count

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

    def unpack(self, data: bytes | bytearray, start: int) -> Reading | None:
        """None unless it is sound. With no checksum, its ending and numbers must vouch for it."""
        values, at = self._layout.unpack_from(data, start), self._fields
        time_ms = values[at[TIME]] if TIME in at else None
        status = values[0][2:]
        is_framed = values[-1] == _ENDINGS[self._items[-1]] and (status == b" " or status.isalpha())
        pose = self._pose(values) if is_framed and 0 <= (time_ms or 0) < 1e10 else None
        if pose is None:
            return None
        buttons = values[at[BUTTONS]] if BUTTONS in at else 0
        stick = stick_axes(*values[at[STICK] :][:2]) if STICK in at else (0.0, 0.0)
        quality = values[at[QUALITY]] / 255 if QUALITY in at else None
        return Reading(self._station, pose, time_ms, buttons, stick, quality)

    def _pose(self, values: tuple[Any, ...]) -> Pose | None:
        at = self._fields
        if PACKED_POSITION in at:
            x, y, z = (PACKED_RANGE_M * _unpacked(w) for w in values[at[PACKED_POSITION] :][:3])
            angles = [180 * _unpacked(word) for word in values[at[PACKED_ANGLES] :][:3]]
            return from_angles((x, y, z), angles)
        position = scale(values[at[POSITION] :][:3], self._unit_m)
        if ANGLES in at:
            return from_angles(position, values[at[ANGLES] :][:3])
        qw, qx, qy, qz = values[at[QUATERNION] :][:4]
        is_sound = abs(math.hypot(qw, qx, qy, qz) - 1) < 0.01 and norm(position) < _FARTHEST_M
        return upturned(Pose(position, (qx, qy, qz, qw))) if is_sound else None


def from_angles(position: Vec3, yaw_pitch_roll_deg: Sequence[float]) -> Pose | None:
    """The pose with z up, unless the numbers are impossible."""
    yaw, pitch, roll = yaw_pitch_roll_deg
    if not (norm(position) < _FARTHEST_M and all(abs(a) <= 360 for a in yaw_pitch_roll_deg)):
        return None
    return upturned(Pose.from_rpy_deg(position, (roll, pitch, yaw)))


def _layout(items: Sequence[int]) -> struct.Struct:
    return struct.Struct("<3s" + "".join(ITEM_FORMATS[item] for item in items))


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
        self._unread = bytearray()

    def feed(self, data: bytes) -> list[tuple[Reading, int]]:
        """Each new reading, with the number of bytes that have arrived since it began."""
        self._unread += data
        unread, start, found = self._unread, 0, []
        while len(unread) - start >= 2:
            record = self._formats.get(bytes(unread[start : start + 2]))
            if record and len(unread) - start < record.size:
                break
            if record and (reading := record.unpack(unread, start)):
                found.append((reading, len(unread) - start))
                start += record.size
            else:
                start += 1
                self.skipped_bytes += 1
        del unread[:start]
        return found
