"""OpenXR's poses and fields of view, in Courtside's terms."""

import math
from collections.abc import Sequence

from courtside_core.pinhole import Pinhole
from courtside_core.pose import Pose
from courtside_core.vectors import ZERO, lerp
from render_node.gl import Size
from render_node.projection import View

Angles = tuple[float, float, float, float]
"""From an eye's axis to its left, right, upper and lower edge, in radians; left is negative."""

_EYE_FROM_OPTICAL = Pose(ZERO, (-0.5, 0.5, -0.5, 0.5))
_FADING_SINE = 0.35  # within 20 degrees of the vertical


def from_openxr(position: Sequence[float], orientation: Sequence[float]) -> Pose:
    """OpenXR has x right, y up and z backwards, for the room and for whatever is in it."""
    (x, y, z), (i, j, k, w) = position, orientation
    return Pose((-z, -x, y), (-k, -i, j, w))


def view_of(arena_from_eye: Pose, angles: Angles, size: Size) -> View:
    left, right, up, down = map(math.tan, angles)
    fx, fy = size[0] / (right - left), size[1] / (up - down)
    lens = Pinhole(*size, fx, fy, -left * fx - 0.5, up * fy - 0.5)
    return View(arena_from_eye @ _EYE_FROM_OPTICAL, lens)


def without_roll(head: Pose, eyes: Sequence[Pose]) -> list[Pose]:
    """The eyes of that head, turned about its line of sight until it is level."""
    side_z, top_z = head.turn((0.0, 1.0, 0.0))[2], head.turn((0.0, 0.0, 1.0))[2]
    # Looking straight down has no roll to speak of, and undoing it would spin the picture.
    share = min(1.0, max(0.0, top_z) / _FADING_SINE) ** 2
    roll_deg = share * math.degrees(math.atan2(side_z, top_z))
    pivot = Pose(lerp(eyes[0].position, eyes[1].position, 0.5), head.orientation)
    levelling = pivot @ Pose.from_rpy_deg(ZERO, (-roll_deg, 0.0, 0.0)) @ pivot.inverse()
    return [levelling @ eye for eye in eyes]
