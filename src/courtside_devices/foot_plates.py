"""A ski trainer's foot plates on a serial line. docs/skiing.md gives the protocol."""

import math
from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from operator import xor

import serial

from courtside_core.errors import CourtsideError

BAUD = 115_200
_LONGEST_LINE = 200


def to_line(kind: str, numbers: Iterable[float]) -> bytes:
    body = ",".join([kind, *(f"{number:g}" for number in numbers)]).encode()
    return b"$%s*%02X\r\n" % (body, reduce(xor, body))


def from_line(line: bytes) -> tuple[str, list[float]]:
    body, _, checksum = line.strip().removeprefix(b"$").partition(b"*")
    with suppress(ValueError):
        if int(checksum, 16) == reduce(xor, body, 0):
            kind, *numbers = body.decode().split(",")
            return kind, list(map(float, numbers))
    raise CourtsideError(f"{line!r:.80} is not a line of numbers with the right checksum")


class FootPlates:
    def __init__(self, port: str) -> None:
        self._line = serial.Serial(port, BAUD, timeout=0.05, write_timeout=0.5, exclusive=True)
        self._unfinished = b""
        self._has_begun = False

    def lines(self) -> list[bytes]:
        """Waits a moment for more. The first is dropped, as it may have been cut."""
        received = self._unfinished + self._line.read(self._line.in_waiting or 1)
        *lines, rest = received.split(b"\n")
        self._unfinished, first = rest[-_LONGEST_LINE:], not self._has_begun
        self._has_begun |= bool(lines)
        return [line for line in lines[first:] if line.strip()]

    def reading(self, line: bytes) -> list[float]:
        return reading_in(line)

    def answer(self, share: float) -> None:
        """How hard to brake."""
        self._line.write(to_line("B", [round(100 * share)]))

    def close(self) -> None:
        with suppress(OSError):
            self.answer(0.0)
        self._line.close()


def reading_in(line: bytes) -> list[float]:
    """Six loads in newtons, and three angles in radians."""
    kind, numbers = from_line(line)
    if kind != "P":
        raise CourtsideError(f"a line should begin with $P, not ${kind:.20}")
    return [*numbers[:6], *map(math.radians, numbers[6:])]
