"""Tells physics of the room's surfaces, whenever its journal shows others."""

from functools import partial
from typing import Any

import numpy as np

from courtside_core import room
from courtside_core.augmented import CameraView
from courtside_core.body.skeleton import SURE, Skeleton
from courtside_core.clock import SECOND
from courtside_core.names import PLAYERS
from courtside_core.state import Event
from courtside_ros import messages, topics
from courtside_ros.node import Node
from depth_node.survey import Survey, differ

_PERIOD_NS = SECOND


class Surveyor:
    def __init__(self, node: Node) -> None:
        self._node, self._survey = node, Survey()
        self._in_force: list[room.Block] | None = None
        self._skeletons: dict[int, Skeleton] = {}
        self._looked_ns = 0
        self._commands = node.publisher(topics.COMMANDS)
        node.subscribe(topics.JOURNAL, self._on_journal)
        for player in PLAYERS:
            node.subscribe(topics.SKELETON.of(player), partial(self._on_skeleton, player))

    @property
    def is_due(self) -> bool:
        return abs(self._node.now_ns() - self._looked_ns) >= _PERIOD_NS

    def look(self, view: CameraView) -> None:
        self._looked_ns = self._node.now_ns()
        people = [
            np.where(each.confidences[:, None] >= SURE, each.joints, np.nan)
            for each in self._skeletons.values()
            if abs(self._looked_ns - each.stamp_ns) < _PERIOD_NS
        ]
        seen, in_force = self._survey.add(view, people), self._in_force
        if seen is not None and (in_force is None or differ(seen, in_force)):
            self._commands.publish(messages.to_event(Event(0, "room", 0, room.to_words(seen))))

    def _on_journal(self, entry: Any) -> None:
        if entry.kind in ("began", "room"):
            self._in_force = room.from_words(entry.subject) if entry.kind == "room" else None

    def _on_skeleton(self, player: int, message: Any) -> None:
        """Replaced and never changed, because a source's own thread may be reading."""
        seen = messages.from_skeleton(message).moved(self._node.game.arena_from_station(player))
        self._skeletons = self._skeletons | {player: seen}
