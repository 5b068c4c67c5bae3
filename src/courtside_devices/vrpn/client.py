"""Reads a VRPN server, and stamps its poses on the host's clock."""

import math
import socket
import time

from courtside_core.errors import CourtsideError
from courtside_core.vectors import clamp
from courtside_devices.device_clock import DeviceClock
from courtside_devices.tracking import Buttons, Clock, Report, Sample
from courtside_devices.vrpn.protocol import COOKIE, Located, Message, Pressed, StreamReader

_PATIENCE_S = 1.0
_MOST_BUTTONS = 32


class VrpnClient:
    def __init__(self, host: str, port: int) -> None:
        self._reader = StreamReader()
        self._clocks: dict[str, DeviceClock] = {}  # a server's devices need not share a clock
        self._buttons: dict[str, Buttons] = {}
        self._socket = socket.create_connection((host, port), _PATIENCE_S)
        try:
            self._socket.sendall(COOKIE)
            give_up_s = time.monotonic() + _PATIENCE_S
            while not self._reader.is_greeted:
                if time.monotonic() > give_up_s:
                    raise TimeoutError("timed out")
                self._receive(1)
        except BaseException:
            self._socket.close()
            raise
        self._socket.setblocking(False)

    def fileno(self) -> int:
        return self._socket.fileno()

    def read(self, now: Clock) -> list[Report]:
        messages, now_ns = self._receive(65536), now()
        return [self._report(message, now_ns) for message in messages]

    def facts(self) -> dict[str, object]:
        return {"senders": ", ".join(self._reader.senders) or "none"}

    def close(self) -> None:
        self._socket.close()

    def _receive(self, most_bytes: int) -> list[Message]:
        if not (data := self._socket.recv(most_bytes)):
            raise CourtsideError("the server closed the connection")
        # A server that uses Nagle's algorithm holds its next pose until this one is acknowledged.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        return self._reader.feed(data)

    def _report(self, message: Message, now_ns: int) -> Report:
        sender = message.sender
        if isinstance(message, Located):
            if sender not in self._clocks:
                self._clocks[sender] = DeviceClock()
            time_ns = message.time_ns
            stamp_ns = self._clocks[sender].to_host_ns(time_ns, now_ns) if time_ns else now_ns
            sensor = f"{sender}:{message.sensor}" if message.sensor else sender
            return Sample(sensor, stamp_ns, message.pose)
        _, held, stick = self._buttons.get(sender, Buttons(sender, 0))
        if isinstance(message, Pressed):
            for button, is_down in message.states.items():
                if 0 <= button < _MOST_BUTTONS:
                    held = held & ~(1 << button) | is_down << button
        else:
            right, forward, *_ = (
                clamp(value, -1.0, 1.0) if math.isfinite(value) else 0.0
                for value in (*message.channels, 0.0, 0.0)
            )
            stick = right, forward
        self._buttons[sender] = Buttons(sender, held, stick)
        return self._buttons[sender]
