"""Merges a player's wand, window and dwell into one Joy."""

import threading
from typing import Any

from sensor_msgs.msg import Joy

from courtside_core import menu
from courtside_core.names import frame_of
from courtside_core.pose import Transform
from courtside_core.rig import Rig
from courtside_core.state import ACT_BUTTON, BUTTONS, CHOICE_BUTTONS, DWELL, TRIGGER
from courtside_core.vectors import ZERO
from courtside_devices.tracking import Buttons
from courtside_ros import messages, topics
from courtside_ros.node import Node
from tracker_node.dwell import Dwell

_ACTING = 1 << ACT_BUTTON | 1 << TRIGGER | 1 << DWELL


class PlayerButtons:
    def __init__(self, node: Node, rig: Rig, player: int) -> None:
        self._node, self._player = node, player
        self._publisher = node.publisher(topics.JOY.of(player))
        self._lock = threading.Lock()
        self._held: dict[str, int] = {}
        self._wand: Buttons | None = None
        self._stick = 0.0, 0.0
        self._published = 0, self._stick
        racquet, dwells = rig.players[player].racquet, rig.players[player].dwell
        if dwells is None and racquet:
            kind = rig.trackers[racquet.tracker].type
            dwells = not (racquet.buttons or kind in ("is900", "is900_udp", "openxr"))
        self._dwell = Dwell() if dwells else None
        self._places = {"head": menu.STANDING_EYES, "racquet": ZERO}
        self._parts = {frame_of(player, part): part for part in self._places}
        self._choices = 0
        self._chosen: int | None = None  # the menu's row, while the press that took it is held
        if rig.players[player].display:
            node.subscribe(topics.EVERY_MATCH_STATE, self._on_match)

    @property
    def follows_poses(self) -> bool:
        return bool(self._dwell or self._choices)

    def from_wand(self, wand: Buttons) -> None:
        if wand != self._wand:
            self._wand, self._stick = wand, wand.stick
            self._hold("wand", wand.held & (1 << DWELL) - 1)

    def from_window(self, buttons: list[int]) -> None:
        self._hold("window", sum(bool(down) << bit for bit, down in enumerate(buttons[:BUTTONS])))

    def watch(self, transforms: list[Transform]) -> None:
        for stamp_ns, _, frame, (position, _) in transforms:
            if part := self._parts.get(frame):
                self._places[part] = position
                if self._dwell and part == "racquet":
                    self._dwell.eyes_height_m = self._places["head"][2]
                    button = self._dwell.press(stamp_ns, position)
                    self._hold("dwell", 0 if button is None else 1 << button)

    def _on_match(self, match: Any) -> None:
        self._choices = min(len(match.choices), menu.MOST_CHOICES)

    def _with_choice(self, held: int) -> int:
        """A press that points at a menu's row is that row's button."""
        if not held & _ACTING:
            self._chosen = None
        elif self._chosen is None and not self._published[0] & _ACTING:
            self._chosen = menu.pointed_choice(
                self._places["head"], self._places["racquet"], self._choices
            )
        return held if self._chosen is None else held & ~_ACTING | 1 << CHOICE_BUTTONS[self._chosen]

    def _hold(self, source: str, held: int) -> None:
        with self._lock:
            self._held[source] = held
            for each in self._held.values():
                held |= each
            held = self._with_choice(held)
            if (held, self._stick) != self._published:
                self._published = held, self._stick
                header = messages.to_header(self._node.now_ns(), frame_of(self._player, "racquet"))
                buttons = [held >> bit & 1 for bit in range(BUTTONS)]
                axes = -self._stick[0], self._stick[1]  # Joy counts left and forwards as positive
                self._publisher.publish(Joy(header=header, buttons=buttons, axes=axes))
