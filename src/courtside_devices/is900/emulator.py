"""An IS-900 processor, as its serial port shows it. It writes binary records only."""

import re
from collections.abc import Iterable

from courtside_core.clock import MS
from courtside_devices.is900 import records
from courtside_devices.is900.records import Reading, RecordFormat

RATE_HZ = 120
_BARE_COMMANDS = b"SCcFfUu"
_ERROR = b"2 E*ERROR* unknown command\r\n"


class Is900Emulator:
    def __init__(self, *, knows_quality: bool = True) -> None:
        """Firmware before 4.13 has no item for tracking quality."""
        self._known_items = records.ITEM_FORMATS.keys() - {-1 if knows_quality else records.QUALITY}
        self._typed = b""
        self._streaming = self._binary = False
        self._unit_m = records.INCH_M
        self._zero_ns = 0
        self._switched_on = {1}
        self._lists: dict[int, list[int]] = {}
        self._formats: dict[int, RecordFormat] = {}

    def receive(self, data: bytes, now_ns: int) -> bytes:
        """Obey the host, and return the reply."""
        reply = b""
        for byte in (data[index : index + 1] for index in range(len(data))):
            if byte not in b"\r\n":
                self._typed += byte
            if self._typed and (
                byte in b"\r\n" or (self._typed == byte and byte in _BARE_COMMANDS)
            ):
                command, self._typed = self._typed, b""
                reply += self._obey(command, now_ns)
        return reply

    def frame(self, readings: Iterable[Reading], captured_ns: int) -> bytes:
        """One record for each station that is switched on and has an output list."""
        if not (self._streaming and self._binary) or captured_ns < self._zero_ns:
            return b""
        time_ms = (captured_ns - self._zero_ns) / MS
        return b"".join(
            self._formats[reading.station].pack(reading._replace(time_ms=time_ms))
            for reading in sorted(readings)
            if reading.station in self._switched_on and reading.station in self._formats
        )

    def _obey(self, command: bytes, now_ns: int) -> bytes:
        if command == b"S":
            flags = (
                self._binary | (self._unit_m == records.CENTIMETRE_M) << 1 | self._streaming << 3
            )
            return (b"21S00%X000      4.30  IS900VET" % flags).ljust(53) + b"\r\n"
        if command == b"l*":
            return b"21l%s\r\n" % b"".join(b"%d" % (n in self._switched_on) for n in range(1, 33))
        if command in (b"C", b"c"):
            self._streaming = command == b"C"
        elif command in (b"F", b"f"):
            self._binary = command == b"f"
        elif command in (b"U", b"u"):
            self._unit_m = records.INCH_M if command == b"U" else records.CENTIMETRE_M
        elif command == b"MZ":
            self._zero_ns = now_ns
        elif switch := re.fullmatch(rb"l(\d),([01])", command):
            change = self._switched_on.add if switch[2] == b"1" else self._switched_on.discard
            change(int(switch[1]))
        elif re.fullmatch(rb"O\d(,\d+)+", command):
            station, *items = map(int, command[1:].split(b","))
            if not set(items) <= self._known_items:
                return _ERROR
            self._lists[station] = items
        elif command != b"MT":
            return _ERROR
        self._formats = {
            n: RecordFormat(n, items, self._unit_m) for n, items in self._lists.items()
        }
        return b""
