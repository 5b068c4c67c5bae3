"""Binary data records: '0', the station, a status byte, then the items of its output list."""

import math
import struct
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from courtside_core.pose import Pose

SPACE, LINE_END, POSITION, QUATERNION, TIME, BUTTONS, STICK = 0, 1, 2, 11, 21, 22, 23
ITEM_FORMATS = {
    SPACE: "1s",
    LINE_END: "2s",
    POSITION: "3f",
    QUATERNION: "4f",
    TIME: "f",
    BUTTONS: "B",
    STICK: "2B",
}
INCH_M, CENTIMETRE_M = 0.0254, 0.01
_ENDINGS = {SPACE: b" ", LINE_END: b"\r\n"}
_VALUES_IN = {POSITION: 3, QUATERNION: 4, STICK: 2}
_FARTHEST_M = 100.0


class Reading(NamedTuple):
    """The device has z down. This pose is turned half round x, world and sensor, to have z up."""

    station: int
    pose: Pose
    time_ms: float = 0.0
    buttons: int = 0
    stick: tuple[float, float] = (0.0, 0.0)
    """Rightwards and forwards, from -1 to 1."""


class RecordFormat:
    def __init__(self, station: int, items: Sequence[int], unit_m: float) -> None:
        self._station, self._items, self._unit_m = station, tuple(items), unit_m
        self._layout = struct.Struct("<3s" + "".join(ITEM_FORMATS[item] for item in items))
        self.size = self._layout.size
        self._fields: dict[int, slice] = {}
        start = 1
        for item in items:
            count = _VALUES_IN.get(item, 1)
            self._fields[item] = slice(start, start + count)
            start += count

    def pack(self, reading: Reading) -> bytes:
        (x, y, z), (qx, qy, qz, qw) = reading.pose
        values: dict[int, Any] = {
            POSITION: (x / self._unit_m, -y / self._unit_m, -z / self._unit_m),
            QUATERNION: (qw, qx, -qy, -qz),
            TIME: (reading.time_ms,),
            BUTTONS: (reading.buttons,),
            STICK: [max(0, round(127 + 128 * axis)) for axis in reading.stick],
            **{item: (ending,) for item, ending in _ENDINGS.items()},
        }
        fields = (value for item in self._items for value in values[item])
        return self._layout.pack(b"0%X " % self._station, *fields)

    def unpack(self, data: bytes | bytearray, start: int) -> Reading | None:
        """None unless it is sound. With no checksum, its ending and numbers must vouch for it."""
        fields = self._layout.unpack_from(data, start)
        found = {item: fields[where] for item, where in self._fields.items()}
        x, y, z = (value * self._unit_m for value in found[POSITION])
        qw, qx, qy, qz = found[QUATERNION]
        (time_ms,), (buttons,) = found.get(TIME, (0.0,)), found.get(BUTTONS, (0,))
        right, forward = found.get(STICK, (127, 127))
        is_sound = (
            (fields[0][2:] == b" " or fields[0][2:].isalpha())
            and fields[-1] == _ENDINGS[self._items[-1]]
            and abs(math.hypot(qw, qx, qy, qz) - 1) < 0.01
            and math.hypot(x, y, z) < _FARTHEST_M
            and 0 <= time_ms < 1e10
        )
        if not is_sound:
            return None
        stick = (right - 127) / 128, (forward - 127) / 128
        return Reading(
            self._station, Pose((x, -y, -z), (qx, -qy, -qz, qw)), time_ms, buttons, stick
        )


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
