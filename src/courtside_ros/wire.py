"""The hot topics, straight to and from CDR bytes.

Building rclpy's message objects takes longer than everything else that a node does with them.
Tests hold each function here to rclpy's own serialiser.
"""

import struct
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from rclpy.serialization import deserialize_message

from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_core.names import ARENA
from courtside_core.pose import Transform, as_pose, as_transform
from courtside_core.state import BallState

# CDR aligns each number to its own size, counting from the end of this four-byte preamble.
_PREAMBLE = b"\x00\x01\x00\x00"
_COUNT = struct.Struct("<I")
_STAMP = struct.Struct("<iI")
_HEADER = struct.Struct("<iII")  # as far as the length of its frame
_POSE = struct.Struct("<7d")
_BALL = struct.Struct("<9dBB?")


def decode(data: bytes, kind: Any) -> Any:
    """Any other message. Left to the executor, a malformed one would end the node."""
    try:
        return deserialize_message(data, kind)
    except Exception:  # whatever the middleware or a field's own check raises
        raise CourtsideError(f"a {kind.__name__} message is malformed") from None


def encode_transforms(transforms: Sequence[Transform]) -> bytes:
    parts, is_first = [_PREAMBLE, _COUNT.pack(len(transforms))], True
    for stamp_ns, parent, child, (position, orientation) in transforms:
        stamp = _STAMP.pack(stamp_ns // SECOND, stamp_ns % SECOND)
        parts += stamp, _link(parent, child, is_first), _POSE.pack(*position, *orientation)
        is_first = False
    return b"".join(parts)


def decode_transforms(data: bytes) -> list[Transform]:
    transforms = []
    try:
        _check(data)
        at = 8
        for _ in range(_COUNT.unpack_from(data, 4)[0]):
            seconds, nanoseconds, length = _HEADER.unpack_from(data, at)
            child_at = at + 12 + length + -length % 4
            end = child_at + 4 + _COUNT.unpack_from(data, child_at)[0]
            pose_at = end + (4 - end) % 8
            row = _POSE.unpack_from(data, pose_at)
            parent, child = data[at + 12 : at + 11 + length], data[child_at + 4 : end - 1]
            stamp_ns, pose = seconds * SECOND + nanoseconds, as_pose((row[:3], row[3:]))
            transforms.append(as_transform((stamp_ns, parent.decode(), child.decode(), pose)))
            at = pose_at + _POSE.size
    except (struct.error, UnicodeDecodeError):
        raise CourtsideError("a TF message is malformed") from None
    return transforms


def encode_ball(ball: BallState) -> bytes:
    data = _PREAMBLE + _header(ball.stamp_ns, ARENA) + _COUNT.pack(ball.id)
    numbers = (*ball.position, *ball.velocity, *ball.spin, ball.owner, ball.held_by, ball.removed)
    return data + _padding(data) + _BALL.pack(*numbers)


def decode_ball(data: bytes) -> BallState:
    try:
        _check(data)
        stamp_ns, at = _read_header(data, 4)
        (ball_id,) = _COUNT.unpack_from(data, at)
        row = _BALL.unpack_from(data, at + 4 + -at % 8)
    except struct.error:
        raise CourtsideError("a ball state is malformed") from None
    return BallState(stamp_ns, ball_id, row[:3], row[3:6], row[6:9], *row[9:]).checked()


def decode_stamp(data: bytes) -> int:
    """Of any message that begins with a header."""
    _check(data)
    if len(data) < len(_PREAMBLE) + _STAMP.size:
        raise CourtsideError("a message has no header")
    seconds, nanoseconds = _STAMP.unpack_from(data, 4)
    return seconds * SECOND + nanoseconds


def encode_path(stamp_ns: int, rows: Iterable[Sequence[float]]) -> bytes:
    """A nav_msgs/Path in the arena, from rows of seconds after the stamp, x, y, z."""
    rows = list(rows)
    data = bytearray(_PREAMBLE + _header(stamp_ns, ARENA) + _COUNT.pack(len(rows)))
    for after_s, x, y, z in rows:
        data += _header(stamp_ns + round(after_s * SECOND), ARENA)
        data += _padding(data) + _POSE.pack(x, y, z, 0.0, 0.0, 0.0, 1.0)
    return bytes(data)


def _header(stamp_ns: int, frame: str) -> bytes:
    return _STAMP.pack(*divmod(stamp_ns, SECOND)) + _text(frame)


@lru_cache(maxsize=256)
def _link(parent: str, child: str, is_first: bool) -> bytes:
    """From a transform's stamp to its pose. Only the first does not follow an aligned pose."""
    names = _text(parent) + _text(child)
    return names + bytes((len(names) + 4 * is_first) % 8)


@lru_cache(maxsize=256)
def _text(text: str) -> bytes:
    encoded = text.encode() + b"\0"
    return _COUNT.pack(len(encoded)) + encoded + bytes(-len(encoded) % 4)


def _padding(data: bytes | bytearray) -> bytes:
    return bytes((4 - len(data)) % 8)


def _check(data: bytes) -> None:
    if data[:2] != _PREAMBLE[:2]:
        raise CourtsideError("a message is not little-endian CDR")


def _read_header(data: bytes, at: int) -> tuple[int, int]:
    """The stamp, and where the header ends."""
    seconds, nanoseconds, length = _HEADER.unpack_from(data, at)
    return seconds * SECOND + nanoseconds, at + _HEADER.size + length + -length % 4
