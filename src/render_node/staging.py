"""Works out what one frame shows: the head, and everything placed in the arena."""

from functools import partial
from typing import NamedTuple

from courtside_core.frames import FrameTree
from courtside_core.names import ARENA, frame_of
from courtside_core.pose import Pose
from courtside_core.scene import Item, Label
from courtside_core.state import MatchState, Snapshot
from courtside_sports.game import Game
from render_node.foresight import Foresight
from render_node.lettering import as_panel

_STANDING = Pose((0.0, 0.0, 1.6))  # the head of a player whose own is not tracked
_GONE_NS = 1_000_000_000


class Stage(NamedTuple):
    station: Pose
    head: Pose
    items: list[tuple[Item, Pose]]


class Staging:
    def __init__(self, game: Game, player: int) -> None:
        self._player = player
        self._station = game.arena_from_station(player)
        self._scene = game.scene()
        self.scenery = self._scene.scenery(player)
        self._foresight = Foresight(game.world())

    def stage(self, seen_ns: int, frames: FrameTree, known: Snapshot, match: MatchState) -> Stage:
        world = self._foresight.world_at(seen_ns, known, partial(frames.track, predict=True))
        action = self._scene.action(world, match, self._player)
        items = self.scenery + [as_panel(x) if isinstance(x, Label) else x for x in action]
        placed = [(item, item.pose) for item in items if item.frame == ARENA]
        for frame in {item.frame for item in items} - {ARENA}:
            is_tracked = (frames.known_until_ns(frame) or 0) > seen_ns - _GONE_NS
            if is_tracked and (pose := frames.pose(frame, seen_ns)):
                placed += [(item, pose @ item.pose) for item in items if item.frame == frame]
        station = frames.pose(frame_of(self._player, "station"), seen_ns) or self._station
        head = frames.pose(frame_of(self._player, "head"), seen_ns) or station @ _STANDING
        return Stage(station, head, placed)
