"""CDR's rules. Each number is aligned to its own size, counting from the end of a preamble."""

import struct
from functools import lru_cache

from courtside_core.errors import CourtsideError

PREAMBLE = b"\x00\x01\x00\x00"
COUNT = struct.Struct("<I")
_LITTLE_ENDIAN = PREAMBLE[:2]


def check(data: bytes) -> None:
    if not data.startswith(_LITTLE_ENDIAN):
        raise CourtsideError("a message is not little-endian CDR")


def padding_at(offset: int) -> int:
    """The bytes that come before a double."""
    return (len(PREAMBLE) - offset) % 8


@lru_cache(maxsize=256)
def text(words: str) -> bytes:
    encoded = words.encode() + b"\0"
    return COUNT.pack(len(encoded)) + encoded + bytes(-len(encoded) % 4)
