"""Off-axis projection: the screen is a window, fixed in the room, that each eye looks through."""

from functools import cache
from typing import NamedTuple

import numpy as np

from courtside_core.pinhole import Pinhole
from courtside_core.pose import Floats, Pose
from courtside_core.rig.display import Screen
from courtside_core.vectors import Vec3, cross, norm

NEAR_M, FAR_M = 0.08, 5000.0
_NEAREST_TO_SCREEN_M = 0.02


class View(NamedTuple):
    arena_from_optical: Pose
    """At the eye, with x right, y down and z square to the screen."""
    lens: Pinhole

    def clip_from_arena(self) -> Floats:
        width, height, fx, fy, cx, cy = self.lens
        depth = (FAR_M + NEAR_M) / (FAR_M - NEAR_M)
        clip_from_optical = np.array(
            [
                [2 * fx / width, 0, (2 * cx + 1) / width - 1, 0],
                [0, -2 * fy / height, 1 - (2 * cy + 1) / height, 0],
                [0, 0, depth, -(1 + depth) * NEAR_M],
                [0, 0, 1, 0],
            ]
        )
        return clip_from_optical @ self.arena_from_optical.inverse().matrix()


def view_from(eye: Vec3, screen: Screen, arena_from_station: Pose) -> View:
    corner, per_m = _layout(screen)
    arena_from_corner = arena_from_station @ corner
    right_m, down_m, behind_m = arena_from_corner.inverse().apply(eye)
    distance_m = max(-behind_m, _NEAREST_TO_SCREEN_M)
    fx, fy = distance_m * per_m[0], distance_m * per_m[1]
    lens = Pinhole(*screen.pixels, fx, fy, right_m * per_m[0] - 0.5, down_m * per_m[1] - 0.5)
    return View(Pose(eye, arena_from_corner.orientation), lens)


def eyes_of(head: Pose, eye_distance_m: float) -> list[Vec3]:
    """Left, right, and between them. The eyes turn with the head; the screens do not."""
    return [head.apply((0.0, side * eye_distance_m / 2, 0.0)) for side in (1, -1, 0)]


@cache
def _layout(screen: Screen) -> tuple[Pose, tuple[float, float]]:
    """Its upper left corner, with optical axes, and its pixels per metre."""
    away = cross(screen.upwards, screen.rightwards)
    per_m = screen.pixels[0] / norm(screen.rightwards), screen.pixels[1] / norm(screen.upwards)
    return Pose.from_axes(screen.upper_left, screen.rightwards, away), per_m
