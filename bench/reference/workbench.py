"""Independent answers for the workbench: a linkage's closed form, and a ray tracer."""

import math
from functools import cache

import numpy as np

from courtside_core.pose import Pose
from courtside_core.rig.display import Display, Screen
from courtside_core.scene import Item, Paint
from courtside_sports.game import Game
from render_node.offscreen import open_offscreen_context
from render_node.staging import Stage, Staging
from render_node.stereo import LEFT
from render_node.studio import Studio

CRANK_M, COUPLER_M, ROCKER_M = 0.12, 0.5, math.hypot(0.1, 0.3)
GROUND_M = complex(-0.4, -0.18)  # from the crank's pivot to the rocker's, as y + iz
MAGENTA = (1.0, 0.0, 1.0)


def linkage_errors(bodies):
    """From published poses: the gap at the closing joint in metres; the crank's angle; and the
    rocker's angle less the one that the law of cosines gives for it."""
    crank, coupler, rocker = (bodies[f"world/{name}"] for name in ("crank", "coupler", "rocker"))
    gap_m = math.dist(coupler.apply((0.0, -COUPLER_M, 0.0)), rocker.apply((0.0, -0.1, 0.3)))
    pin, arm = (
        complex(*way[1:]) for way in (crank.turn((0, 0, CRANK_M)), rocker.turn((0, -0.1, 0.3)))
    )
    diagonal = pin - GROUND_M
    cosine = (ROCKER_M**2 + abs(diagonal) ** 2 - COUPLER_M**2) / (2 * ROCKER_M * abs(diagonal))
    return gap_m, np.angle(pin), np.angle(arm / diagonal) - math.acos(cosine)


def drive_the_linkage(play, seconds):
    """Rows of `linkage_errors`, at each of the world's strides."""
    rows = []
    play.play(seconds, until=lambda: rows.append(linkage_errors(play.world.snapshot().bodies)))
    return np.array(rows)


@cache
def _studio(_pixels):
    open_offscreen_context()
    return Studio(Staging(Game.load(), 1))


def drawn_into(view, items, pixels=None):
    pixels = pixels or view.lens[:2]
    screen = Screen(
        lower_left=(1, 1, 0), lower_right=(1, 0, 0), upper_left=(1, 1, 1), pixels=pixels
    )
    stage = Stage(Pose(), Pose(), [(item, item.pose) for item in items], {}, view)
    return _studio(pixels).photograph(stage, Display(screens={"a": screen}), [LEFT], "medium")[0]


def hiding(view, measured_mm, pose, size):
    """For a box in the optical frame, over its pixels that have a depth: which should be hidden,
    and which are."""
    _, _, fx, fy, cx, cy = view.lens
    rows, columns = np.indices(measured_mm.shape)
    rays = np.dstack([(columns - cx) / fx, (rows - cy) / fy, np.ones(rows.shape)])
    into_box = pose.inverse().matrix()
    faces = (np.outer((-0.5, 0.5), size) - into_box[:3, 3]) / (rays @ into_box[:3, :3].T)[
        :, :, None
    ]
    enters_m, leaves_m = faces.min(axis=2).max(axis=2), faces.max(axis=2).min(axis=2)
    judged = (enters_m < leaves_m) & (measured_mm > 0)

    box = Item("box", "box", size, view.arena_from_optical @ pose, Paint(MAGENTA, lit=False))
    picture = drawn_into(view, [box]).astype(float)
    to_real, to_box = (
        np.linalg.norm(picture - each, axis=2) for each in (view.colour, np.multiply(255, MAGENTA))
    )
    return (measured_mm / 1000 < enters_m)[judged], (to_real < to_box)[judged]
