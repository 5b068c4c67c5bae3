"""The device's end of a serial cable, on a pseudo-terminal that is as slow as the real line."""

import os
import tty
from collections import deque
from contextlib import suppress
from pathlib import Path

from courtside_core.clock import NEVER_NS, SECOND

BITS_PER_BYTE = 10  # 8N1


class VirtualLine:
    def __init__(self, port: Path, baud: int) -> None:
        """`port` becomes a link that a driver opens like any serial device."""
        self._port = port
        self._baud = baud
        self._device_end, self._host_end = os.openpty()
        tty.setraw(self._host_end)
        os.set_blocking(self._device_end, False)
        port.unlink(missing_ok=True)
        # A link to /dev/pts would outlive a crash, and then lead to somebody else's terminal.
        port.symlink_to(f"/proc/{os.getpid()}/fd/{self._host_end}")
        self._on_the_wire: deque[tuple[int, bytes]] = deque()
        self.busy_until_ns = 0

    @property
    def next_arrival_ns(self) -> int:
        return self._on_the_wire[0][0] if self._on_the_wire else NEVER_NS

    def fileno(self) -> int:
        return self._device_end

    def read(self) -> bytes:
        return os.read(self._device_end, 4096)

    def send(self, data: bytes, from_ns: int) -> None:
        """The bytes reach the host together, when the last of them would have."""
        if data:
            crossing_ns = len(data) * BITS_PER_BYTE * SECOND // self._baud
            self.busy_until_ns = max(self.busy_until_ns, from_ns) + crossing_ns
            self._on_the_wire.append((self.busy_until_ns, data))

    def deliver(self, now_ns: int) -> None:
        while self.next_arrival_ns <= now_ns:
            with suppress(BlockingIOError):  # a real line also loses what nobody reads
                os.write(self._device_end, self._on_the_wire.popleft()[1])

    def close(self) -> None:
        self._port.unlink(missing_ok=True)
        os.close(self._device_end)
        os.close(self._host_end)
