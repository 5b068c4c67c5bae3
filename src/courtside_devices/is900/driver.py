"""Sets an IS-900 streaming, and stamps its readings with their time of capture."""

import time
from collections.abc import Mapping
from contextlib import suppress

import serial

from courtside_core.clock import MS, SECOND
from courtside_core.errors import CourtsideError
from courtside_devices.device_clock import DeviceClock
from courtside_devices.is900 import records
from courtside_devices.is900.records import Reading, RecordReader
from courtside_devices.virtual_line import BITS_PER_BYTE

_HEAD = (records.POSITION, records.QUATERNION, records.TIME, records.LINE_END)
_WAND = (*_HEAD[:-1], records.BUTTONS, records.STICK, records.LINE_END)
_COMMAND_GAP_S = 0.02  # commands get no acknowledgement
_BINARY_AND_CENTIMETRES = (b"3", b"7", b"B", b"F")  # status digits with both low bits set
_REZERO_AFTER_MS = 1e6  # stamps are float32, so they coarsen as they grow


class Is900:
    def __init__(self, port: str, baud: int, has_buttons: Mapping[int, bool]) -> None:
        """Blocks while it sets the device up. `has_buttons` is keyed by the stations to use."""
        lists = {station: _WAND if wand else _HEAD for station, wand in has_buttons.items()}
        self._reader = RecordReader(lists, records.CENTIMETRE_M)
        self._clock = DeviceClock()
        self._byte_ns = BITS_PER_BYTE * SECOND // baud
        self._line = serial.Serial(port, baud, timeout=0.1, write_timeout=0.5, exclusive=True)
        try:
            self._start(lists)
        except BaseException:
            self._line.close()
            raise

    @property
    def skipped_bytes(self) -> int:
        return self._reader.skipped_bytes

    def fileno(self) -> int:
        return self._line.fileno()

    def read(self, now_ns: int) -> list[tuple[int, Reading]]:
        """What has arrived by now, each with its stamp on the host's clock. Never blocks."""
        found = self._reader.feed(self._line.read(4096))
        stamped = []
        for reading, bytes_since in found:
            device_ns = round(reading.time_ms * MS)
            self._clock.observe(device_ns, now_ns - bytes_since * self._byte_ns)
            stamped.append((self._clock.to_host_ns(device_ns), reading))
        if found and found[-1][0].time_ms > _REZERO_AFTER_MS:
            self._line.write(b"MZ\r")
        return stamped

    def close(self) -> None:
        with self._line, suppress(OSError):  # unplugged, so there is nothing to stop
            self._line.write(b"c")

    def _start(self, lists: Mapping[int, tuple[int, ...]]) -> None:
        self._send(b"\r", b"c")
        give_up_s = time.monotonic() + 2.0
        while self._line.read(4096) and time.monotonic() < give_up_s:
            pass
        self._line.timeout = 1.0
        self._ask(b"S", b"21S")
        for station, is_on in enumerate(self._ask(b"l*\r", b"21l")[:9], 1):
            if (is_on == ord("1")) != (station in lists):
                self._send(b"l%d,%d\r" % (station, station in lists))
        for station, items in lists.items():
            self._send(b"O%d,%s\r" % (station, ",".join(map(str, items)).encode()))
        self._send(b"u", b"f")
        if self._ask(b"S", b"21S")[2:3].upper() not in _BINARY_AND_CENTIMETRES:
            raise CourtsideError("the IS-900 would not change to binary records in centimetres")
        self._send(b"MT\r", b"MZ\r")
        self._line.write(b"C")
        self._line.timeout = 0

    def _send(self, *commands: bytes) -> None:
        for command in commands:
            self._line.write(command)
            time.sleep(_COMMAND_GAP_S)

    def _ask(self, command: bytes, heading: bytes) -> bytes:
        self._line.reset_input_buffer()
        self._line.write(command)
        reply = self._line.read_until(b"\r\n", 256)
        if not reply.startswith(heading):
            heard = f"it said {reply[:24]!r}" if reply else "it was silent"
            raise CourtsideError(f"no IS-900 answered ({heard}); check the cable and the baud rate")
        return reply.removeprefix(heading)
