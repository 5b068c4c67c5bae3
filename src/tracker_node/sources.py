"""Where poses come from: a serial tracker that is kept connected, or a pointer."""

from concurrent.futures import Future
from threading import Thread
from typing import NamedTuple

from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_core.names import frame_of
from courtside_core.pose import Pose, Transform
from courtside_core.rig import Rig
from courtside_core.state import BUTTONS
from courtside_devices.is900.driver import Is900

_RETRY_NS = SECOND // 4
_SILENCE_NS = SECOND


class Buttons(NamedTuple):
    held: tuple[int, ...]
    axes: tuple[float, ...] = ()


class _Mount(NamedTuple):
    player: int
    part: str
    station_from_tracker: Pose
    sensor_from_part: Pose


def on_station(stamp_ns: int, player: int, part: str, pose: Pose) -> Transform:
    return Transform(stamp_ns, frame_of(player, "station"), frame_of(player, part), pose)


class SerialTracker:
    def __init__(self, rig: Rig, name: str) -> None:
        self.name = name
        self.problem = "connecting"
        self.device: Is900 | None = None
        self.buttons: dict[int, Buttons] = {}
        self._settings = rig.trackers[name]
        self._mounts = {
            sensor.sensor: _Mount(number, part, sensor.origin.pose, sensor.offset.pose)
            for number, player in rig.players.items()
            for part, sensor in player.sensors.items()
            if sensor.tracker == name
        }
        self.frames = {frame_of(mount.player, mount.part) for mount in self._mounts.values()}
        self._connecting: Future[Is900] | None = None
        self._heard_ns = 0

    def tend(self, now_ns: int) -> None:
        """Connect, or connect again, without ever holding up the other trackers."""
        if self.device:
            if now_ns - self._heard_ns > _SILENCE_NS:
                self._drop("it has gone silent", now_ns)
        elif self._connecting is None:
            if now_ns - self._heard_ns > _RETRY_NS:
                self._connecting = Future()
                Thread(target=self._connect, args=[self._connecting], daemon=True).start()
        elif self._connecting.done():
            attempt, self._connecting = self._connecting, None
            try:
                self.device, self.problem, self._heard_ns = attempt.result(), "", now_ns
            except (OSError, CourtsideError) as error:
                self._drop(getattr(error, "strerror", None) or str(error), now_ns)

    def fileno(self) -> int:
        return self.device.fileno() if self.device else -1

    def read(self, now_ns: int) -> list[Transform]:
        try:
            readings = self.device.read(now_ns) if self.device else []
        except OSError as error:
            self._drop(f"the line failed: {error}", now_ns)
            return []
        transforms = []
        for stamp_ns, reading in readings:
            self._heard_ns = now_ns
            player, part, station_from_tracker, sensor_from_part = self._mounts[reading.station]
            pose = station_from_tracker @ reading.pose @ sensor_from_part
            transforms.append(on_station(stamp_ns, player, part, pose))
            if part == "racquet":
                held = tuple(reading.buttons >> bit & 1 for bit in range(BUTTONS))
                # Joy counts left and forwards as positive.
                self.buttons[player] = Buttons(held, (-reading.stick[0], reading.stick[1]))
        return transforms

    def close(self) -> None:
        if self.device:
            self.device.close()
        self.device = None

    def _connect(self, result: "Future[Is900]") -> None:
        has_buttons = {station: mount.part == "racquet" for station, mount in self._mounts.items()}
        try:
            result.set_result(Is900(self._settings.port, self._settings.baud, has_buttons))
        except Exception as error:
            result.set_exception(error)

    def _drop(self, problem: str, now_ns: int) -> None:
        self.close()
        self.problem, self._heard_ns = f"{self._settings.port}: {problem}", now_ns
