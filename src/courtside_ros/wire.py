"""The hot topics, straight to and from CDR bytes.

Building rclpy's message objects takes longer than everything else that a node does with them.
Tests hold each function here to rclpy's own serialiser.
"""

import struct
from collections.abc import Iterable, Sequence
from typing import Any

from rclpy.serialization import deserialize_message

from courtside_core.batch import Batch
from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_core.names import ARENA
from courtside_core.pose import Transform
from courtside_core.state import BallState
from courtside_ros import cdr, tf_wire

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
    return tf_wire.encode(*Batch.of(transforms))


def decode_transforms(data: bytes) -> list[Transform]:
    return tf_wire.decode(data).transforms()


def encode_ball(ball: BallState) -> bytes:
    data = cdr.PREAMBLE + _header(ball.stamp_ns, ARENA) + cdr.COUNT.pack(ball.id)
    numbers = (*ball.position, *ball.velocity, *ball.spin, ball.owner, ball.held_by, ball.removed)
    return data + _padding(data) + _BALL.pack(*numbers)


def decode_ball(data: bytes) -> BallState:
    try:
        cdr.check(data)
        seconds, nanoseconds, frame_length = _HEADER.unpack_from(data, 4)
        stamp_ns, at = seconds * SECOND + nanoseconds, 16 + frame_length + -frame_length % 4
        (ball_id,) = cdr.COUNT.unpack_from(data, at)
        row = _BALL.unpack_from(data, at + 4 + -at % 8)
    except struct.error:
        raise CourtsideError("a ball state is malformed") from None
    return BallState(stamp_ns, ball_id, row[:3], row[3:6], row[6:9], *row[9:]).checked()


def decode_stamp(data: bytes) -> int:
    """Of any message that begins with a header."""
    cdr.check(data)
    if len(data) < len(cdr.PREAMBLE) + _STAMP.size:
        raise CourtsideError("a message has no header")
    seconds, nanoseconds = _STAMP.unpack_from(data, 4)
    return seconds * SECOND + nanoseconds


def encode_path(stamp_ns: int, rows: Iterable[Sequence[float]]) -> bytes:
    """A nav_msgs/Path in the arena, from rows of seconds after the stamp, x, y, z."""
    rows = list(rows)
    data = bytearray(cdr.PREAMBLE + _header(stamp_ns, ARENA) + cdr.COUNT.pack(len(rows)))
    for after_s, x, y, z in rows:
        data += _header(stamp_ns + round(after_s * SECOND), ARENA)
        data += _padding(data) + _POSE.pack(x, y, z, 0.0, 0.0, 0.0, 1.0)
    return bytes(data)


def _header(stamp_ns: int, frame: str) -> bytes:
    return _STAMP.pack(*divmod(stamp_ns, SECOND)) + cdr.text(frame)


def _padding(data: bytes | bytearray) -> bytes:
    return bytes(cdr.padding_at(len(data)))
