"""A small VRPN server on loopback, to try a rig with no tracker at hand."""

import socket
import struct
from contextlib import suppress

from courtside_core.clock import SECOND
from courtside_core.pose import Pose
from courtside_devices.vrpn import protocol


class VrpnServer:
    def __init__(self, port: int = 0) -> None:
        self._listener = socket.create_server(("127.0.0.1", port))
        self._listener.setblocking(False)
        self.port: int = self._listener.getsockname()[1]
        self._clients: list[socket.socket] = []
        self._ids: dict[tuple[int, str], int] = {}
        self._greeting = protocol.COOKIE

    def locate(self, sender: str, time_ns: int, pose: Pose, sensor: int = 0) -> None:
        payload = protocol.POSE.pack(sensor, *pose.position, *pose.orientation)
        self._tell(sender, protocol.POSE_TYPE, time_ns, payload)

    def press(self, sender: str, button: int, is_down: bool) -> None:
        self._tell(sender, protocol.BUTTON_TYPE, 0, struct.pack(">ii", button, is_down))

    def close(self) -> None:
        for each in (self._listener, *self._clients):
            each.close()

    def _tell(self, sender: str, kind: str, time_ns: int, payload: bytes) -> None:
        with suppress(BlockingIOError):
            client, _ = self._listener.accept()
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client.settimeout(0.1)
            self._clients.append(client)
            self._send(self._greeting, [client])
        ids = self._id(protocol.NAMES_SENDER, sender), self._id(protocol.NAMES_TYPE, kind)
        self._send(_message(time_ns, *ids, payload), self._clients)

    def _id(self, naming: int, name: str) -> int:
        if (naming, name) not in self._ids:
            number = self._ids[naming, name] = len(self._ids)
            text = name.encode() + b"\0"
            description = _message(0, number, naming, struct.pack(">I", len(text)) + text)
            self._greeting += description
            self._send(description, self._clients)
        return self._ids[naming, name]

    def _send(self, data: bytes, clients: list[socket.socket]) -> None:
        for client in list(clients):
            try:
                client.sendall(data)
            except OSError:
                self._clients.remove(client)
                client.close()


def _message(time_ns: int, sender: int, kind: int, payload: bytes) -> bytes:
    seconds, nanoseconds = divmod(time_ns, SECOND)
    length = protocol.HEADER.size + len(payload)
    header = protocol.HEADER.pack(length, seconds, nanoseconds // 1000, sender, kind)
    return header + payload + bytes(-length % 8)
