"""Sets an IS-900 streaming on a serial line, and stamps its readings with their time of capture."""

import os
import select
import time
from collections.abc import Mapping
from contextlib import suppress

import serial

from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_core.vectors import Vec3
from courtside_devices.is900 import records
from courtside_devices.is900.budget import Lists
from courtside_devices.is900.reader import RecordReader
from courtside_devices.tracking import Clock, Report
from courtside_devices.virtual_line import BITS_PER_BYTE

_COMMAND_GAP_S = 0.02  # commands get no acknowledgement
_QUIET_S, _REPLY_S, _TRIES = 0.05, 0.3, 4
_BINARY_AND_CENTIMETRES = (b"3", b"7", b"B", b"F")  # status digits with both low bits set
_REZERO_AFTER_MS = 1e6  # stamps are float32, so they coarsen as they grow


class Is900:
    def __init__(self, port: str, baud: int, lists: Lists, near: Mapping[int, Vec3]) -> None:
        self._near = near
        self._byte_ns = BITS_PER_BYTE * SECOND // baud
        self._line = serial.Serial(port, baud, write_timeout=0.5, exclusive=True)
        self._file = self._line.fileno()
        try:
            self._set_up(lists)
            # Old firmware has no item for quality, and says so only by not streaming.
            plain = {
                n: tuple(i for i in items if i != records.QUALITY) for n, items in lists.items()
            }
            if not (self._stream(lists) or self._stream(plain)):
                raise CourtsideError("the IS-900 answers, but sends no record from these stations")
        except BaseException:
            self._line.close()
            raise

    def fileno(self) -> int:
        return self._file

    def read(self, now: Clock) -> list[Report]:
        if not (data := os.read(self._file, 4096)):  # pyserial's read takes ten times as long
            raise CourtsideError("the port was disconnected")
        reports = self._reader.feed(data, now())
        if self._reader.time_ms > _REZERO_AFTER_MS:
            self._line.write(b"MZ\r")
        return reports

    def facts(self) -> dict[str, object]:
        lists = (f"{n}: {','.join(map(str, items))}" for n, items in self._lists.items())
        return {"output lists": "; ".join(lists), "bytes skipped": self._reader.skipped_bytes}

    def close(self) -> None:
        with self._line, suppress(OSError):  # unplugged, so there is nothing to stop
            self._line.write(b"c")

    def _set_up(self, lists: Lists) -> None:
        self._ask(b"S", b"21S")
        for station, is_on in enumerate(self._ask(b"l*\r", b"21l")[:9], 1):
            if (is_on == ord("1")) != (station in lists):
                self._send(b"l%d,%d\r" % (station, station in lists))
        self._send(b"u", b"f", b"MT\r")
        if self._ask(b"S", b"21S")[2:3].upper() not in _BINARY_AND_CENTIMETRES:
            raise CourtsideError("the IS-900 would not change to binary records in centimetres")

    def _stream(self, lists: Lists) -> bool:
        """Whether records in these formats then arrive."""
        self._lists, trial = lists, RecordReader(lists, records.CENTIMETRE_M)
        self._reader = RecordReader(lists, records.CENTIMETRE_M, self._byte_ns, self._near)
        self._send(b"c")
        for station, items in lists.items():
            self._send(b"O%d,%s\r" % (station, ",".join(map(str, items)).encode()))
        self._send(b"MZ\r", b"C")
        self._line.timeout = _QUIET_S
        give_up_s = time.monotonic() + _REPLY_S
        while time.monotonic() < give_up_s:
            if trial.feed(self._line.read(max(1, self._line.in_waiting)), 0):
                return True
        return False

    def _send(self, *commands: bytes) -> None:
        for command in commands:
            self._line.write(command)
            select.select([], [], [], _COMMAND_GAP_S)  # libfaketime breaks time.sleep

    def _ask(self, command: bytes, heading: bytes) -> bytes:
        """Reads past whatever is still streaming, and past late replies to earlier tries."""
        heard = b""
        self._line.timeout = _REPLY_S
        for _ in range(_TRIES):
            self._line.write(b"\rc" + command)
            if (heard := self._line.read_until(heading)).endswith(heading):
                return self._line.read_until(b"\r\n", 256)
        said = f"it said {heard[:24]!r}" if heard else "it was silent"
        raise CourtsideError(f"no IS-900 answered ({said}); check the cable and the baud rate")
