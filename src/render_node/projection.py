"""Off-axis projection: the screen is a window, fixed in the room, that each eye looks through."""

from typing import NamedTuple

import numpy as np

from courtside_core.pinhole import Pinhole
from courtside_core.pose import Floats, Pose
from courtside_core.rig.display import Display
from courtside_core.vectors import Vec3, cross, norm

NEAR_M, FAR_M = 0.05, 200.0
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


def view_from(eye: Vec3, display: Display, arena_from_station: Pose) -> View:
    screen = display.front
    corner = Pose.from_axes(
        screen.upper_left, screen.rightwards, cross(screen.upwards, screen.rightwards)
    )
    arena_from_corner = arena_from_station @ corner
    right_m, down_m, behind_m = arena_from_corner.inverse().apply(eye)
    distance_m = max(-behind_m, _NEAREST_TO_SCREEN_M)
    width, height = screen.pixels
    per_m = width / norm(screen.rightwards), height / norm(screen.upwards)
    fx, fy = distance_m * per_m[0], distance_m * per_m[1]
    lens = Pinhole(width, height, fx, fy, right_m * per_m[0] - 0.5, down_m * per_m[1] - 0.5)
    return View(Pose(eye, arena_from_corner.orientation), lens)


def eye_views(head: Pose, eye_distance_m: float, display: Display, station: Pose) -> list[View]:
    """Left, then right. The eyes turn with the head; the screen does not."""
    eyes = (head.apply((0.0, side * eye_distance_m / 2, 0.0)) for side in (1, -1))
    return [view_from(eye, display, station) for eye in eyes]
