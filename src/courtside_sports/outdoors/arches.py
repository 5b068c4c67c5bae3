"""The arches over a race's lines, and the board of results on the last."""

import math

import numpy as np

from courtside_core.pose import Pose
from courtside_core.scene import Item, Label, Paint
from courtside_core.state import MatchState
from courtside_sports.outdoors.builder import Builder
from courtside_sports.outdoors.course import Course, Mark

_LOW_M, _HIGH_M = 4.6, 5.9  # of the beam
_COLOURS = {"checkpoint": (0.1, 0.35, 0.75), "finish": (0.85, 0.12, 0.14)}
_BOARD_M, _ROW_M, _MOST_ROWS = 13.0, 0.9, 10
_SLATE = Paint((0.03, 0.06, 0.1), lit=False)


def arch(builder: Builder, mark: Mark) -> Label:
    """Builds it, and gives its lettering."""
    colour, half_m = _COLOURS[mark.kind], mark.width_m / 2 + 0.4
    builder.stand(mark.along_m)
    builder.box(colour, (-0.2, -half_m, _LOW_M), (0.2, half_m, _HIGH_M))
    for side in (-half_m, half_m):
        builder.box(colour, (-0.25, side - 0.25, -4.0), (0.25, side + 0.25, _HIGH_M))
    line_m = mark.along_m - 0.15, mark.along_m + 0.15
    for left_m in np.arange(-half_m, half_m - 1, 1.0).tolist():
        builder.strip(colour, line_m, (left_m, left_m + 1), 0.07)
    text = "FINISH" if mark.kind == "finish" else f"CHECKPOINT {mark.number}"
    middle = _over(builder.course, mark.along_m, (_LOW_M + _HIGH_M) / 2)
    facing_back = Pose.from_rpy_deg((-0.3, 0.0, 0.0), (0.0, 0.0, 180.0))
    return Label(text, text, 1.2, middle @ facing_back, widest_m=1.8 * half_m)


def results_board(course: Course, match: MatchState) -> list[Item | Label]:
    """It faces the spectators, who stand past the finish."""
    if match.phase != "over":
        return []
    lines = match.call.splitlines()[:_MOST_ROWS]
    height_m = _ROW_M * (len(lines) + 0.5)
    middle = _over(course, course.route.length_m, _HIGH_M + height_m / 2)
    things: list[Item | Label] = [Item("results", "panel", (0, _BOARD_M, height_m), middle, _SLATE)]
    for row, line in enumerate(lines):
        pose = middle @ Pose((0.1, 0.0, _ROW_M * ((len(lines) - 1) / 2 - row)))
        things.append(Label(f"result {row}", line, 0.85, pose, widest_m=0.96 * _BOARD_M))
    return things


def _over(course: Course, along_m: float, height_m: float) -> Pose:
    heading_deg = math.degrees(course.route.at(along_m)[2])
    return Pose.from_rpy_deg(course.above(along_m, 0.0, height_m), (0.0, 0.0, heading_deg))
