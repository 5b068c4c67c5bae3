"""TF messages, straight to and from CDR bytes.

A publisher sends the same links again and again, so a message's shape is worked out only once.
"""

import struct
from functools import lru_cache
from typing import NamedTuple

from courtside_core.batch import Batch, Links
from courtside_core.errors import CourtsideError
from courtside_ros import cdr

_STAMP_BYTES, _POSE_BYTES = 8, 56
_SHAPES_KEPT = 32


class _Shape(NamedTuple):
    links: Links
    numbers: struct.Struct
    """Picks out each stamp and pose."""
    text: struct.Struct
    """Picks out the rest, but for the padding."""
    expected_text: tuple[bytes, ...]


_shapes: tuple[tuple[int, _Shape], ...] = ()  # replaced and never changed, as threads share it


def encode(links: Links, rows: bytes) -> bytes:
    """A batch's two parts."""
    template, numbers = _template(links)
    return template % numbers.unpack(rows)


def decode(data: bytes) -> Batch:
    global _shapes
    for size, shape in _shapes:
        if size == len(data) and shape.text.unpack_from(data) == shape.expected_text:
            break
    else:
        shape = _shape_of(data)
        _shapes = (len(data), shape), *_shapes[: _SHAPES_KEPT - 1]
    return Batch(shape.links, b"".join(shape.numbers.unpack_from(data)))


@lru_cache(maxsize=_SHAPES_KEPT)
def _template(links: Links) -> tuple[bytes, struct.Struct]:
    """The message with %b for each stamp and pose, and what cuts those out of a batch's rows."""
    pieces = [cdr.PREAMBLE + cdr.COUNT.pack(len(links))]
    at = len(pieces[0])
    for parent, child in links:
        names = cdr.text(parent) + cdr.text(child)
        names += bytes(cdr.padding_at(at + _STAMP_BYTES + len(names)))
        pieces += names, b""
        at += _STAMP_BYTES + len(names) + _POSE_BYTES
    template = b"%b".join(piece.replace(b"%", b"%%") for piece in pieces)
    return template, struct.Struct(f"{_STAMP_BYTES}s{_POSE_BYTES}s" * len(links))


def _shape_of(data: bytes) -> _Shape:
    cdr.check(data)
    at, links, numbers, text = 8, [], "8x", "8s"
    try:
        for _ in range(cdr.COUNT.unpack_from(data, 4)[0]):
            parent_at = at + _STAMP_BYTES
            parent, parent_end = _read_text(data, parent_at)
            child_at = parent_end + -parent_end % 4
            child, child_end = _read_text(data, child_at)
            pose_at = child_end + cdr.padding_at(child_end)
            at = pose_at + _POSE_BYTES
            links.append((parent, child))
            numbers += f"{_STAMP_BYTES}s{pose_at - parent_at}x{_POSE_BYTES}s"
            text += f"{_STAMP_BYTES}x{parent_end - parent_at}s{child_at - parent_end}x"
            text += f"{child_end - child_at}s{at - child_end}x"
        return _Shape(
            tuple(links),
            struct.Struct(numbers),
            struct.Struct(text),
            struct.unpack_from(text, data),
        )
    except (struct.error, UnicodeDecodeError):
        raise CourtsideError("a TF message is malformed") from None


def _read_text(data: bytes, at: int) -> tuple[str, int]:
    end = at + cdr.COUNT.size + cdr.COUNT.unpack_from(data, at)[0]
    return data[at + cdr.COUNT.size : end - 1].decode(), end
