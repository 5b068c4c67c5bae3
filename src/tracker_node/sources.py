"""One of the rig's trackers, giving trustworthy poses in its wearers' stations."""

from functools import partial

from courtside_core.clock import SECOND
from courtside_core.pose import Transform
from courtside_core.rig import Rig
from courtside_devices.is900.budget import lists_for
from courtside_devices.is900.driver import Is900
from courtside_devices.is900.udp import Is900Listener
from courtside_devices.tracking import Buttons, Driver
from courtside_devices.vrpn.client import VrpnClient
from courtside_ros.node import Node
from tracker_node.connection import Connection
from tracker_node.mount import Mount
from tracker_node.ros_drivers import HeadsetTopics, PoseTopics, TfFrames

_CHEST = 0.0, 0.0, 1.2
_LOST_NS = SECOND // 4
_REMEMBERED_NS = 2 * SECOND  # long enough for a glitch to be in a report


class Source:
    def __init__(self, node: Node, rig: Rig, name: str) -> None:
        self.name, self.settings = name, rig.trackers[name]
        self.mounts: dict[str, Mount] = {}
        self._players_by_buttons: dict[str, int] = {}
        for number, player in node.launch.players_here("tracker").items():
            for part, sensor in player.sensors.items():
                if sensor.tracker == name:
                    self.mounts[sensor.sensor] = Mount(number, player, part, self.settings)
                    if part == "racquet":
                        self._players_by_buttons[sensor.buttons or sensor.sensor] = number
        self.connection = self._connection(node, rig)

    def read(self, now_ns: int, poses: list[Transform], wands: list[tuple[int, Buttons]]) -> None:
        """Adds the new poses, and each state of a player's buttons."""
        for report in self.connection.read(now_ns):
            if isinstance(report, Buttons):
                if player := self._players_by_buttons.get(report.sensor):
                    wands.append((player, report))
            elif mount := self.mounts.get(report.sensor):
                placed = mount.place(report)
                if isinstance(placed, str):
                    mount.rejected[placed] += 1
                    mount.last_rejected = now_ns, placed
                else:
                    poses.append(placed)

    def live_frames(self, now_ns: int) -> set[str]:
        return {mount.frame for mount in self.mounts.values() if now_ns - mount.stamp_ns < _LOST_NS}

    def problems(self, now_ns: int) -> list[str]:
        if self.connection.problem:
            return [f"{self.name}: {self.place}: {self.connection.problem}"]
        problems, live = [], self.live_frames(now_ns)
        for sensor, mount in self.mounts.items():
            rejected_ns, reason = mount.last_rejected
            if now_ns - rejected_ns < _REMEMBERED_NS:
                state = "glitched" if mount.frame in live else "is lost"
                problems.append(f"{mount.frame} {state}: {reason}")
            elif mount.frame not in live:
                facts = self.connection.facts
                seen = "".join(f" ({k}: {facts[k]})" for k in ("senders", "frames") if k in facts)
                problems.append(f"{mount.frame} is lost: nothing from '{sensor}'{seen}")
        return problems

    def values(self) -> dict[str, object]:
        values = {f"{self.name} {key}": fact for key, fact in self.connection.facts.items()}
        for mount in self.mounts.values():
            values[f"{mount.frame} rejected"] = mount.rejected.total()
            if mount.quality is not None:
                values[f"{mount.frame} quality"] = round(mount.quality, 2)
        return values

    @property
    def place(self) -> str:
        """Where the device should be."""
        if self.settings.type in ("vrpn", "is900_udp"):
            return "{}:{}".format(*self.settings.address)
        return self.settings.port or "ROS"

    def _connection(self, node: Node, rig: Rig) -> Connection:
        settings = self.settings
        if settings.type == "is900":
            lists = lists_for(rig, self.name)
            near = {
                int(station): mount.station_from_tracker.inverse().apply(_CHEST)
                for station, mount in self.mounts.items()
            }
            connect = partial(Is900, settings.port, settings.baud, lists, near)
            return Connection(connect, redials=True)
        if settings.type == "vrpn":
            return Connection(partial(VrpnClient, *settings.address), redials=True)
        if settings.type == "is900_udp":
            return Connection(partial(Is900Listener, *settings.address), redials=False)
        driver: Driver
        if settings.type == "openxr":
            racquet = next(iter(self._players_by_buttons), "")
            driver = HeadsetTopics(node, self.mounts["head"].player, racquet)
        elif settings.type == "tf":
            driver = TfFrames(node, self.mounts, settings.frame)
        else:
            driver = PoseTopics(node, self.mounts)
        return Connection(lambda: driver, redials=False)
