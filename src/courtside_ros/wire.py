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
from courtside_core.pose import Pose, Transform
from courtside_core.state import BallState

# CDR aligns each number to its own size, counting from the end of this four-byte preamble.
_PREAMBLE = b"\x00\x01\x00\x00"
_COUNT = struct.Struct("<I")
_STAMP = struct.Struct("<iI")
_POSE = struct.Struct("<7d")
_BALL = struct.Struct("<9dBB?")


def decode(data: bytes, kind: Any) -> Any:
    """Any other message. Left to the executor, a malformed one would end the node."""
    try:
        return deserialize_message(data, kind)
    except Exception:  # whatever the middleware or a field's own check raises
        raise CourtsideError(f"a {kind.__name__} message is malformed") from None


def encode_transforms(transforms: Sequence[Transform]) -> bytes:
    data = bytearray(_PREAMBLE + _COUNT.pack(len(transforms)))
    for stamp_ns, parent, child, (position, orientation) in transforms:
        data += _header(stamp_ns, parent) + _text(child)
        data += _padding(data) + _POSE.pack(*position, *orientation)
    return bytes(data)


def decode_transforms(data: bytes) -> list[Transform]:
    transforms = []
    try:
        _check(data)
        at = 8
        for _ in range(_COUNT.unpack_from(data, 4)[0]):
            stamp_ns, parent, at = _read_header(data, at)
            child, at = _read_text(data, at)
            at += (4 - at) % 8
            row = _POSE.unpack_from(data, at)
            transforms.append(Transform(stamp_ns, parent, child, Pose(row[:3], row[3:])))
            at += _POSE.size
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
        stamp_ns, _, at = _read_header(data, 4)
        (ball_id,) = _COUNT.unpack_from(data, at)
        row = _BALL.unpack_from(data, at + 4 + -at % 8)
    except (struct.error, UnicodeDecodeError):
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
def _text(text: str) -> bytes:
    encoded = text.encode() + b"\0"
    return _COUNT.pack(len(encoded)) + encoded + bytes(-len(encoded) % 4)


def _padding(data: bytes | bytearray) -> bytes:
    return bytes((4 - len(data)) % 8)


def _check(data: bytes) -> None:
    if data[:2] != _PREAMBLE[:2]:
        raise CourtsideError("a message is not little-endian CDR")


def _read_header(data: bytes, at: int) -> tuple[int, str, int]:
    seconds, nanoseconds = _STAMP.unpack_from(data, at)
    return seconds * SECOND + nanoseconds, *_read_text(data, at + _STAMP.size)


def _read_text(data: bytes, at: int) -> tuple[str, int]:
    (length,) = _COUNT.unpack_from(data, at)
    end = at + 4 + length
    return data[at + 4 : end - 1].decode(), end + -end % 4
