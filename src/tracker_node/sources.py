"""One of the rig's trackers, giving trustworthy poses in its wearers' stations."""

from functools import partial

import numpy as np

from courtside_core.batch import Links
from courtside_core.clock import SECOND
from courtside_core.rig import Rig
from courtside_devices.device_clock import DeviceClock
from courtside_devices.is900.budget import lists_for
from courtside_devices.is900.driver import Is900
from courtside_devices.is900.udp import Is900Listener
from courtside_devices.tracking import Buttons, Driver, Sample
from courtside_devices.vrpn.client import VrpnClient
from courtside_ros.node import Node
from tracker_node.connection import Connection
from tracker_node.mounts import Mounts
from tracker_node.ros_drivers import HeadsetTopics, PoseTopics, TfFrames

_CHEST = 0.0, 0.0, 1.2
_LOST_NS = SECOND // 4
_REMEMBERED_NS = 2 * SECOND  # long enough for a glitch to be in a report


class Source:
    def __init__(self, node: Node, rig: Rig, name: str) -> None:
        self.name, self.settings = name, rig.trackers[name]
        self._now = node.now_ns
        players = node.launch.players_here("tracker")
        self._mounts = Mounts(name, self.settings, players)
        self._players_by_buttons = {
            racquet.buttons or racquet.sensor: number
            for number, player in players.items()
            if (racquet := player.racquet) and racquet.tracker == name
        }
        DeviceClock().to_host_ns(0, 0)  # loads the kernel
        self.connection = self._connection(node, rig)

    def read(self, now_ns: int, wands: list[tuple[int, Buttons]]) -> tuple[Links, bytes]:
        """The two parts of a batch of new poses. Each state of a player's buttons joins `wands`."""
        samples, named = None, []
        for report in self.connection.read(self._now):
            if isinstance(report, np.ndarray):
                samples = report
            elif isinstance(report, Sample):
                named.append(report)
            elif player := self._players_by_buttons.get(report.sensor):
                wands.append((player, report))
        if samples is None:
            samples = self._mounts.numbered(named)
        return self._mounts.place(samples, now_ns)

    def live_links(self, now_ns: int) -> Links:
        return self._mounts.links_seen_since(now_ns - _LOST_NS)

    def problems(self, now_ns: int) -> list[str]:
        if self.connection.problem:
            return [f"{self.name}: {self.place}: {self.connection.problem}"]
        problems = []
        for mount in self._mounts.conditions():
            is_live = now_ns - mount.stamp_ns < _LOST_NS
            if now_ns - mount.rejected_ns < _REMEMBERED_NS:
                problems.append(
                    f"{mount.frame} {'glitched' if is_live else 'is lost'}: {mount.reason}"
                )
            elif not is_live:
                facts = self.connection.facts
                seen = "".join(f" ({k}: {facts[k]})" for k in ("senders", "frames") if k in facts)
                problems.append(f"{mount.frame} is lost: nothing from '{mount.sensor}'{seen}")
        return problems

    def values(self) -> dict[str, object]:
        values = {f"{self.name} {key}": fact for key, fact in self.connection.facts.items()}
        for mount in self._mounts.conditions():
            values[f"{mount.frame} rejected"] = mount.rejected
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
        settings, wearers = self.settings, self._mounts.wearers
        if settings.type == "is900":
            lists = lists_for(rig, self.name)
            near = {
                int(station): rig.players[n].station_from_tracker(self.name).inverse().apply(_CHEST)
                for station, n in wearers.items()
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
            driver = HeadsetTopics(node, wearers["head"], racquet)
        elif settings.type == "tf":
            driver = TfFrames(node, wearers, settings.frame)
        else:
            driver = PoseTopics(node, wearers)
        return Connection(lambda: driver, redials=False)
