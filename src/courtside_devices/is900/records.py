"""Binary data records: '0', the station, a status byte, then the items of its output list."""

import math
import struct
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from courtside_core.compiled import routine, step
from courtside_core.pose import Pose
from courtside_core.vectors import Quat, Vec3, compose, from_rotation_vector, scale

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
FARTHEST_M = 100.0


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


@step
def upturned(position: Vec3, orientation: Quat) -> tuple[Vec3, Quat]:
    """The device has z down. This turns world and sensor half round x, and is its own inverse."""
    (x, y, z), (qx, qy, qz, qw) = position, orientation
    return (x, -y, -z), (qx, -qy, -qz, qw)


def stick_axes(right: int, forward: int) -> tuple[float, float]:
    return (right - 127) / 128, (forward - 127) / 128


def record_bytes(items: Sequence[int]) -> int:
    return _layout(items).size


class RecordFormat:
    def __init__(self, station: int, items: Sequence[int], unit_m: float) -> None:
        self._station, self._items, self._unit_m = station, tuple(items), unit_m
        self._layout = _layout(items)

    def pack(self, reading: Reading) -> bytes:
        pose = Pose(*upturned(*reading.pose))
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


@routine
def from_angles(position: Vec3, yaw_pitch_roll_deg: Vec3) -> tuple[Vec3, Quat]:
    """The pose with z up. Impossible angles give an orientation of zeros."""
    yaw, pitch, roll = scale(yaw_pitch_roll_deg, math.pi / 180)
    if not (abs(yaw) <= math.tau and abs(pitch) <= math.tau and abs(roll) <= math.tau):
        return position, (0.0, 0.0, 0.0, 0.0)
    tilt = compose(from_rotation_vector((0.0, pitch, 0.0)), from_rotation_vector((roll, 0.0, 0.0)))
    return upturned(position, compose(from_rotation_vector((0.0, 0.0, yaw)), tilt))


def _layout(items: Sequence[int]) -> struct.Struct:
    return struct.Struct("<3s" + "".join(ITEM_FORMATS[item] for item in items))


def _packed(share: float) -> int:
    """From -1 to 1, as 14 bits of two's complement: seven in each byte."""
    count = round(share * 8192) & 0x3FFF
    return count & 0x7F | count >> 7 << 8
