"""The station packets that an IS-900 sends over Ethernet."""

import ipaddress
import socket
import struct
from contextlib import suppress

from courtside_core.clock import MS
from courtside_core.pose import Pose
from courtside_core.vectors import norm
from courtside_devices.device_clock import DeviceClock
from courtside_devices.is900.records import FARTHEST_M, Reading, from_angles, stick_axes, upturned
from courtside_devices.tracking import Buttons, Clock, Report, Sample

_HEAD = struct.Struct("<4B")  # 0xFF, type, sequence number, checksum
_BODY = struct.Struct("<6B6x7f")  # model, station, status, buttons, stick; angles, position, time
_STATION_PACKET = (0xFF, 1)
_MOST_AT_ONCE = 256


def pack(reading: Reading, sequence: int = 0) -> bytes:
    pose = Pose(*upturned(*reading.pose))
    status = 255 if reading.quality is None else round(255 * reading.quality)
    stick = (max(0, round(127 + 128 * axis)) for axis in reading.stick)
    numbers = *pose.rpy_deg()[::-1], *pose.position, (reading.time_ms or 0.0) / 1000
    body = _BODY.pack(0, reading.station, status, reading.buttons, *stick, *numbers)
    return _HEAD.pack(*_STATION_PACKET, sequence % 256, sum(body) % 256) + body


def unpack(packet: bytes) -> Reading | None:
    body = packet[_HEAD.size :]
    if len(body) != _BODY.size or (*packet[:2], packet[3]) != (*_STATION_PACKET, sum(body) % 256):
        return None
    _, station, status, buttons, right, forward, yaw, pitch, roll, x, y, z, time_s = _BODY.unpack(
        body
    )
    pose = Pose(*from_angles((x, y, z), (yaw, pitch, roll)))
    if not (pose.is_sound() and norm(pose.position) < FARTHEST_M):
        return None
    time_ms = 1000 * time_s if 0 < time_s < 1e7 else None
    stick = stick_axes(right, forward)
    return Reading(station, pose, time_ms, buttons, stick, status / 255)


class Is900Listener:
    def __init__(self, host: str, port: int) -> None:
        """Takes packets from that host alone. They may be broadcast, so it binds every address."""
        self._host = socket.gethostbyname(host)
        self._clock = DeviceClock()
        self._senders: set[str] = set()
        self._refused = 0
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            is_local = ipaddress.ip_address(self._host).is_loopback
            self._socket.bind(("127.0.0.1" if is_local else "", port))
        except OSError:
            self._socket.close()
            raise
        self._socket.setblocking(False)

    def fileno(self) -> int:
        return self._socket.fileno()

    def read(self, now: Clock) -> list[Report]:
        reports: list[Report] = []
        with suppress(BlockingIOError):
            for _ in range(_MOST_AT_ONCE):
                packet, (sender, _) = self._socket.recvfrom(2048)
                if len(self._senders) < _MOST_AT_ONCE:
                    self._senders.add(sender)
                if sender != self._host or (reading := unpack(packet)) is None:
                    self._refused += 1
                    continue
                sensor, stamp_ns = str(reading.station), now()
                # Its float32 clock cannot be zeroed from here, and is too coarse after 4.5 hours.
                if reading.time_ms and reading.time_ms < 2**14 * 1000:
                    stamp_ns = self._clock.to_host_ns(round(reading.time_ms * MS), stamp_ns)
                reports.append(Sample(sensor, stamp_ns, reading.pose, reading.quality))
                reports.append(Buttons(sensor, reading.buttons, reading.stick))
        return reports

    def facts(self) -> dict[str, object]:
        senders = ", ".join(sorted(self._senders)) or "none"
        return {"senders": senders, "packets refused": self._refused}

    def close(self) -> None:
        self._socket.close()
