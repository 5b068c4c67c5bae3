"""Where the bench and its users are, and the furnished room in which bots are filmed."""

import itertools

from courtside_core.augmented import Augmented
from courtside_core.pinhole import Pinhole
from courtside_core.pose import Pose
from courtside_core.rig.camera import BODY_FROM_OPTICAL, Marker
from courtside_core.rig.values import Placement
from courtside_core.scene import Colour, Item, Paint, Pixels
from courtside_core.vectors import UP, ZERO, Vec3
from courtside_sports import pictures
from courtside_sports.hall import facing, hall

STATIONS = {1: Pose((-0.62, 0.42, 0.0)), 2: Pose((-0.62, -0.66, 0.0))}
LANDMARKS: dict[str, Pose] = {}
GRIP = ZERO  # a simulated user's "racquet" is their right hand, which has the button
BENCH_M = 0.8, 1.9, 0.75  # across, along and up

_STEEL, _BEECH = (0.2, 0.22, 0.25), (0.8, 0.68, 0.52)


def _furniture() -> list[Item]:
    across_m, along_m, top_m = BENCH_M

    def box(name: str, size: Vec3, foot: Vec3, colour: Colour, yaw_deg: float = 0.0) -> Item:
        x, y, z = foot
        pose = Pose.from_rpy_deg((x, y, z + size[2] / 2), (0.0, 0.0, yaw_deg))
        return Item(name, "box", size, pose, Paint(colour))

    def boards() -> Pixels:
        along, across = pictures.metres(along_m, across_m, 300)
        return pictures.to_pixels(pictures.planks(across, along, 0.16, 9.0, _BEECH))

    top = facing((0.0, 0.0, top_m), UP)
    corners = itertools.product((-0.34, 0.34), (-0.88, 0.88))
    return [
        *hall((across_m / 2, along_m / 2)),
        Item("boards", "panel", (0.0, along_m, across_m), top, Paint(_BEECH, boards, lit=False)),
        box("top", (across_m, along_m, 0.039), (0.0, 0.0, top_m - 0.04), _BEECH),
        *(box("leg", (0.05, 0.05, top_m - 0.04), (x, y, 0.0), _STEEL) for x, y in corners),
        box("carton", (0.13, 0.13, 0.36), (0.24, -0.02, top_m), (0.72, 0.55, 0.35), 25.0),
        box("tape", (0.132, 0.03, 0.361), (0.24, -0.02, top_m), (0.55, 0.38, 0.2), 25.0),
        box("toolbox", (0.14, 0.3, 0.1), (0.28, -0.62, top_m), (0.7, 0.12, 0.1), -8.0),
        box("lid", (0.15, 0.31, 0.025), (0.28, -0.62, top_m + 0.1), _STEEL, -8.0),
    ]


AUGMENTED = Augmented(
    Pose.from_rpy_deg((1.8, 0.0, 1.7), (0.0, 13.0, 180.0)) @ BODY_FROM_OPTICAL,
    Pinhole(640, 480, 580.0, 580.0, 319.5, 239.5),
    Marker(size_m=0.22, placement=Placement(xyz=(0.22, 0.6, BENCH_M[2]))),
    _furniture,
)
