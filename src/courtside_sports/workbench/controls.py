"""Work with a pointer. The right hand goes under it, at the depth of the nearest handle."""

from courtside_core.names import frame_of
from courtside_core.state import Pointer, Posture
from courtside_core.vectors import Vec3, across, add, add_scaled, limited, norm, scale, sub, unit
from courtside_sports.game import Game
from courtside_sports.seats import DESKTOP
from courtside_sports.workbench.layout import AUGMENTED
from courtside_sports.workbench.worker import Worker

_FOLLOWING, _LONGEST_STEP_M = 0.2, 0.02  # in one sample
_LIGHT_UP_M = 0.1  # further than this from any handle, the hand keeps back from the mechanism
_BACK_M = 0.2


class Controls(Worker):
    def __init__(self, game: Game, player: int) -> None:
        super().__init__(game, player)
        screen = (game.rig.players[player].display or DESKTOP).front
        self._lens = AUGMENTED.lens.framed(*screen.pixels)
        self._camera = self._station_from_arena @ AUGMENTED.arena_from_optical
        self._sight: Vec3 | None = None

    def point(self, pointer: Pointer) -> None:
        width, height, fx, fy, cx, cy = self._lens
        column, row = (1 + pointer.x) * width / 2 - 0.5, (1 - pointer.y) * height / 2 - 0.5
        self._sight = self._camera.turn(unit(((column - cx) / fx, (row - cy) / fy, 1.0)))

    def posture(self, stamp_ns: int) -> Posture:
        if not (self._sight and self._has("right hand")):
            return self._posture([])
        step = scale(sub(self._under(self._sight), self._hands[1]), _FOLLOWING)
        self._hands[1] = add(self._hands[1], limited(step, _LONGEST_STEP_M))
        return self._posture([1])

    def _under(self, sight: Vec3) -> Vec3:
        eye = self._camera.position
        if grip := self._world.bodies.get(frame_of(self._player, "right grip")):
            depth_m = self._station_from_arena.apply(grip.position)[0]
        else:
            misses = [(norm(across(sub(at, eye), sight)), at[0]) for at in self._handles().values()]
            miss_m, x = min(misses, default=(0.0, _BACK_M))
            depth_m = x - _BACK_M * (miss_m > _LIGHT_UP_M)
        return add_scaled(eye, sight, (depth_m - eye[0]) / min(sight[0], -0.2))
