"""What skiing looks like."""

import math

from courtside_core.body.skeleton import FEET, HANDS, HEAD
from courtside_core.clock import SECOND
from courtside_core.pose import Pose
from courtside_core.scene import Item, Paint, Shape
from courtside_core.vectors import Vec3, add, from_rotation_vector
from courtside_sports.game import Game
from courtside_sports.outdoors.builder import Builder
from courtside_sports.outdoors.landscape import Landscape
from courtside_sports.outdoors.race import colour_of
from courtside_sports.outdoors.scene import RaceScene, person
from courtside_sports.skiing.figure import joints_skiing
from courtside_sports.skiing.forest import forest
from courtside_sports.skiing.piste import furnish, snow_cover
from courtside_sports.skiing.skier import Skier

_DARK, _HELMET = Paint((0.13, 0.14, 0.17)), Paint((0.95, 0.95, 0.97), gloss=0.2)
_FULL_LEAN_RAD = 0.7
_POLE_M = 1.2
_PLAIN_BEYOND_M = 70.0
_TIP = Pose((0.96, 0.0, 0.03), from_rotation_vector((0.0, -0.45, 0.0)))
_FALLEN = Pose((0.0, 0.0, 0.15), from_rotation_vector((1.4, 0.0, 0.0)))


class Scene(RaceScene[Skier]):
    racer = Skier
    help = (
        "Left, right: steer     Up: tuck     Down: brake     Space: push     P: pause     Q: quit"
    )

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.landscape = Landscape(self.course.terrain, snow_cover, forest(self.course).meshes)

    def _furnish(self, builder: Builder, from_m: float) -> None:
        furnish(builder, from_m)

    def _remark(self, racer: Skier) -> str:
        return f"Penalty {racer.penalty_s:g} s" if racer.penalty_s else ""

    def _warning(self, racer: Skier) -> str:
        return f"Up in {math.ceil(racer.fallen_s)}" if racer.fallen_s else "Tree!" * racer.in_danger

    def _dress(self, racer: Skier, pose: Pose, away_m: float | None, now_ns: int) -> list[Item]:
        stance, pose = racer.stance, pose @ _FALLEN if racer.fallen_s else pose
        lean_rad = _FULL_LEAN_RAD * stance.edge
        joints = joints_skiing(stance, lean_rad, now_ns % (1000 * SECOND) / SECOND + racer.number)
        items = [] if away_m is None else [person(racer, joints, pose, away_m, is_covered=True)]

        def wear(name: str, size: Vec3, at: Pose, paint: Paint, shape: Shape = "box") -> None:
            items.append(Item(f"{racer.name} {name}", shape, size, pose @ at, paint))

        if (away_m or 0.0) > _PLAIN_BEYOND_M:
            return items
        paint = Paint(colour_of(racer.number))
        for side, foot, hand in zip((1, -1), FEET, HANDS, strict=True):
            turn = from_rotation_vector((-lean_rad, 0.0, -0.22 * side * stance.plough))
            ski = Pose((0.0, float(joints[foot, 1]), 0.06), turn)
            wear(f"ski {side}", (1.6, 0.09, 0.02), ski @ Pose((0.1, 0.0, 0.0)), paint)
            wear(f"tip {side}", (0.14, 0.09, 0.015), ski @ _TIP, paint)
            if away_m is not None:
                wear(f"boot {side}", (0.3, 0.125, 0.24), ski @ Pose((0.05, 0.0, 0.12)), _DARK)
                back = from_rotation_vector((0.2 * side, 0.75 + 0.8 * stance.tuck, 0.0))
                pole = Pose(tuple(joints[hand].tolist()), back) @ Pose(
                    (0.0, 0.0, 0.08 - _POLE_M / 2)
                )
                wear(f"pole {side}", (0.022, 0.022, _POLE_M), pole, _DARK)
        if away_m is not None:
            crown = Pose(add(tuple(joints[HEAD].tolist()), (-0.015, 0.0, 0.04)))
            wear("helmet", (0.25, 0.215, 0.23), crown, _HELMET, "sphere")
        return items
