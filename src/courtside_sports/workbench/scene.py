"""What the workbench adds to the picture: the mechanism, its handles, and a line of advice."""

from dataclasses import replace
from functools import lru_cache

from courtside_core import room
from courtside_core.names import PLAYERS, frame_of
from courtside_core.pose import Pose
from courtside_core.scene import Item, Label, Paint
from courtside_core.state import MatchState, Snapshot
from courtside_core.vectors import UP, ZERO, Vec3, add
from courtside_sports.game import Game
from courtside_sports.hall import contact_shadow, facing
from courtside_sports.workbench.layout import AUGMENTED
from courtside_sports.workbench.looks import items_of
from courtside_sports.workbench.mechanism import Mechanism
from courtside_sports.workbench.user import SIDES

_HALOS = {
    "grip": Paint((0.3, 1.0, 0.4), lit=False, opacity=0.45),
    "nears": Paint((1.0, 0.8, 0.2), lit=False, opacity=0.45),
}
_HANDLE, _HANDLE_M = Paint((1.0, 0.85, 0.2), gloss=0.4), 0.035
_FLOOR, _BLOCK = Paint((0.3, 0.32, 0.35), lit=False), Paint((0.62, 0.64, 0.66))
_SMOKE = Paint((0.0, 0.0, 0.0), lit=False, opacity=0.6)
_LINE = facing((1.45, 0.0, 2.075), (-1.0, 0.0, 0.0))  # at the top of the picture
_HELP = "Point to move your hand     Click or Space: grab and release     P: pause     Q: quit"


class Scene:
    def __init__(self, game: Game) -> None:
        self._mechanism = mechanism = Mechanism(game.settings)
        self._parts = {body: items_of(mechanism.model, body) for body in (0, *mechanism.names)}
        for site, body, pose in mechanism.handles:
            self._parts[body].append(Item(site, "sphere", (_HANDLE_M,) * 3, pose, _HANDLE))
        self._pointers = [n for n, player in game.rig.players.items() if player.seat == "mouse"]

    def scenery(self, viewer: int) -> list[Item]:
        """Only a spectator needs a floor."""
        floor = Item("floor", "panel", (0.0, 8.0, 8.0), facing(ZERO, UP), _FLOOR)
        origin = Pose((0.0, 0.0, self._mechanism.lift_m))
        return _placed(self._parts[0], origin) + [floor] * (not viewer)

    def action(self, world: Snapshot, match: MatchState, viewer: int) -> list[Item | Label]:
        mechanism, blocks = self._mechanism, _room(world.condition)
        things: list[Item | Label] = []
        for body in mechanism.names:
            if pose := world.bodies.get(mechanism.frame(body)):
                things += _placed(self._parts[body], pose)
                if mechanism.model.body_dofnum[body] == 6:
                    things.append(_shadow(f"shadow {body}", pose.position, blocks))
        for player in PLAYERS:
            for state, paint in _HALOS.items():
                for name in (frame_of(player, f"{side} {state}") for side in SIDES):
                    if pose := world.bodies.get(name):
                        things.append(Item(name, "sphere", (0.13,) * 3, pose, paint))
        if not viewer:
            return things + [
                Item(f"room {n}", "box", block.size_m, Pose(block.centre_m), _BLOCK)
                for n, block in enumerate(blocks)
            ]
        is_idle = (
            viewer in self._pointers and match.phase == "working" and not match.score[viewer - 1]
        )
        return things + _caption(_HELP if is_idle else match.call, viewer)

    def camera(self, world: Snapshot, match: MatchState) -> tuple[Vec3, Vec3]:
        eye = AUGMENTED.arena_from_optical
        return eye.position, eye.apply((0.0, 0.0, 2.0))


@lru_cache(maxsize=2)
def _room(words: str) -> list[room.Block]:
    return room.from_words(words) or []


def _placed(items: list[Item], pose: Pose) -> list[Item]:
    return [replace(item, pose=pose @ item.pose) for item in items]


def _shadow(name: str, position: Vec3, blocks: list[room.Block]) -> Item:
    x, y, z = (1000 * metres for metres in position)
    under = (b.top for b in blocks if b.least_x <= x <= b.most_x and b.least_y <= y <= b.most_y)
    ground_m = max((top for top in under if top < z), default=0) / 1000
    return contact_shadow(name, position, ground_m + 0.012, 0.2)  # above depth's noise


def _caption(text: str, viewer: int) -> list[Item | Label]:
    station, nearer = frame_of(viewer, "station"), add(_LINE.position, (-0.01, 0.0, 0.0))
    strip = Item("caption strip", "panel", (0.0, 4.0, 0.13), _LINE, _SMOKE, station)
    words = Label(
        "caption", text, 0.085, _LINE._replace(position=nearer), frame=station, widest_m=2.0
    )
    return [strip, words] if text else []
