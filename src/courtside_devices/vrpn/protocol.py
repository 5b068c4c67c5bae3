"""A VRPN stream: a cookie, then messages whose senders and types are named as it goes."""

import struct
from typing import NamedTuple

from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_core.pose import Pose

COOKIE = b"vrpn: ver. 07.38  0\0\0\0\0\0"
HEADER = struct.Struct(">IIIii4x")  # length, seconds, microseconds, sender, type
POSE = struct.Struct(">i4x7d")
NAMES_SENDER, NAMES_TYPE = -1, -2
POSE_TYPE, BUTTON_TYPE = "vrpn_Tracker Pos_Quat", "vrpn_Button Change"
BUTTONS_TYPE, ANALOG_TYPE = "vrpn_Button States", "vrpn_Analog Channel"
_LONGEST_MESSAGE, _MOST_NAMES, _LONGEST_NAME = 64_000, 2000, 100


class Located(NamedTuple):
    sender: str
    sensor: int
    time_ns: int
    pose: Pose


class Pressed(NamedTuple):
    sender: str
    states: dict[int, bool]


class Analog(NamedTuple):
    sender: str
    channels: tuple[float, ...]


Message = Located | Pressed | Analog


class StreamReader:
    """Takes the stream in any pieces. A broken one has no way back, so it raises."""

    def __init__(self) -> None:
        self.is_greeted = False
        self._unread = bytearray()
        self._names: dict[int, dict[int, str]] = {NAMES_SENDER: {}, NAMES_TYPE: {}}

    @property
    def senders(self) -> list[str]:
        return sorted(set(self._names[NAMES_SENDER].values()) - {"VRPN Control"})

    def feed(self, data: bytes) -> list[Message]:
        self._unread += data
        unread, start, messages = self._unread, 0, []
        if not self.is_greeted:
            if not COOKIE.startswith(unread[:14]):
                raise CourtsideError(f"that is no VRPN 07 server: it said {bytes(unread[:24])!r}")
            if len(unread) < len(COOKIE):
                return []
            self.is_greeted, start = True, len(COOKIE)
        while len(unread) - start >= HEADER.size:
            length, seconds, microseconds, sender, kind = HEADER.unpack_from(unread, start)
            if not HEADER.size <= length <= _LONGEST_MESSAGE:
                raise CourtsideError(f"the stream is broken: a message claims {length} bytes")
            if len(unread) - start < length + -length % 8:
                break
            payload = bytes(unread[start + HEADER.size : start + length])
            start += length + -length % 8
            try:
                message = self._decode(
                    kind, sender, seconds * SECOND + microseconds * 1000, payload
                )
            except struct.error:
                raise CourtsideError("the stream is broken: a message is cut short") from None
            messages += [message] if message else []
        del unread[:start]
        return messages

    def _decode(self, kind: int, sender_id: int, time_ns: int, payload: bytes) -> Message | None:
        if kind in self._names:
            if 0 <= sender_id < _MOST_NAMES:
                name = payload[4 : 4 + _LONGEST_NAME].partition(b"\0")[0]
                self._names[kind][sender_id] = name.decode(errors="replace")
            return None
        sender = self._names[NAMES_SENDER].get(sender_id)
        type_name = self._names[NAMES_TYPE].get(kind) if sender else None
        if sender and type_name == POSE_TYPE:
            sensor, *row = POSE.unpack_from(payload)
            return Located(sender, sensor, time_ns, Pose.from_row(row))
        if sender and type_name == BUTTON_TYPE:
            button, state = struct.unpack_from(">ii", payload)
            return Pressed(sender, {button: bool(state)})
        if sender and type_name == BUTTONS_TYPE:
            states = struct.iter_unpack(">i", payload[4:])
            return Pressed(sender, {button: bool(state) for button, (state,) in enumerate(states)})
        if sender and type_name == ANALOG_TYPE:
            return Analog(
                sender, tuple(value for (value,) in struct.iter_unpack(">d", payload[8:]))
            )
        return None
