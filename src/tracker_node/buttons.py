"""Merges a player's wand, window and dwell into one Joy."""

import threading

from sensor_msgs.msg import Joy

from courtside_core.names import frame_of
from courtside_core.pose import Transform
from courtside_core.rig import Rig
from courtside_core.state import BUTTONS, DWELL
from courtside_devices.tracking import Buttons
from courtside_ros import messages, topics
from courtside_ros.node import Node
from tracker_node.dwell import Dwell


class PlayerButtons:
    def __init__(self, node: Node, rig: Rig, player: int) -> None:
        self._node, self._player = node, player
        self._publisher = node.publisher(topics.JOY.of(player))
        self._lock = threading.Lock()
        self._held: dict[str, int] = {}
        self._stick = 0.0, 0.0
        self._published = 0, self._stick
        racquet, dwells = rig.players[player].racquet, rig.players[player].dwell
        if dwells is None and racquet:
            dwells = not (racquet.buttons or rig.trackers[racquet.tracker].type.startswith("is900"))
        self._dwell = Dwell() if dwells else None

    def from_wand(self, wand: Buttons) -> None:
        self._stick = wand.stick
        self._hold("wand", wand.held & (1 << DWELL) - 1)

    def from_window(self, buttons: list[int]) -> None:
        self._hold("window", sum(bool(down) << bit for bit, down in enumerate(buttons[:BUTTONS])))

    def watch(self, transforms: list[Transform]) -> None:
        if self._dwell is None:
            return
        for stamp_ns, _, frame, (position, _) in transforms:
            if frame == frame_of(self._player, "head"):
                self._dwell.eyes_height_m = position[2]
            elif frame == frame_of(self._player, "racquet"):
                button = self._dwell.press(stamp_ns, position)
                self._hold("dwell", 0 if button is None else 1 << button)

    def _hold(self, source: str, held: int) -> None:
        with self._lock:
            self._held[source] = held
            for each in self._held.values():
                held |= each
            if (held, self._stick) != self._published:
                self._published = held, self._stick
                header = messages.to_header(self._node.now_ns(), frame_of(self._player, "racquet"))
                buttons = [held >> bit & 1 for bit in range(BUTTONS)]
                axes = -self._stick[0], self._stick[1]  # Joy counts left and forwards as positive
                self._publisher.publish(Joy(header=header, buttons=buttons, axes=axes))
