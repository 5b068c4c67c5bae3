"""Real pixels, from a software rasteriser if there is no GPU."""

import numpy as np
import pytest

from courtside_core.clock import MS
from courtside_core.frames import unknown_track
from courtside_core.pose import Pose
from courtside_core.rig.display import Display, Screen
from courtside_core.scene import Item, Paint
from courtside_core.state import BallState, Snapshot
from courtside_sports.game import Game
from render_node.foresight import Foresight
from render_node.gl import Canvas
from render_node.offscreen import open_offscreen_context
from render_node.painter import Painter
from render_node.projection import eye_views

PX_PER_M = 400
SCREEN = Screen(
    lower_left=(1.5, 1.0, 0.5),
    lower_right=(1.5, -1.0, 0.5),
    upper_left=(1.5, 1.0, 2.0),
    pixels=(800, 600),
)
DISPLAY = Display(screens={"front": SCREEN})
STATION = Pose.from_rpy_deg((2.0, 1.0, 0.0), (0, 0, 140))


@pytest.fixture(scope="module")
def photograph():
    """The centre and diameter, in pixels, of a 40 mm ball as each eye sees it."""
    open_offscreen_context()
    painter, canvas = Painter(fine=True), Canvas(*SCREEN.pixels)
    ball = Item("ball", "sphere", (0.04,) * 3, Pose(), Paint((1.0, 1.0, 1.0), lit=False))

    def measure(head, position):
        for view in eye_views(STATION @ head, 0.06, DISPLAY, STATION):
            canvas.begin()
            painter.draw(view, [(ball, STATION @ Pose(position))], None)
            cover = canvas.read()[..., 0] / 255
            rows, columns = np.indices(cover.shape) + 0.5
            centre = np.average(columns, weights=cover), np.average(rows, weights=cover)
            yield np.array(centre), 2 * np.sqrt(cover.sum() / np.pi)

    return measure


@pytest.mark.parametrize("distance_m", [0.5, 1.5, 2.5])
def test_parallax_and_size(photograph, distance_m):
    (left, size_px), (right, _) = photograph(Pose((0.0, 0.0, 1.2)), (distance_m, 0.0, 1.2))
    assert right - left == pytest.approx((0.06 * (1 - 1.5 / distance_m) * PX_PER_M, 0), abs=0.3)
    assert size_px == pytest.approx(0.04 * 1.5 / distance_m * PX_PER_M, abs=0.6)


@pytest.mark.parametrize("rpy_deg", [(0, 0, 0), (40, 0, 0), (0, 20, -60)])
@pytest.mark.parametrize("head_at", [(0.4, 0.6, 1.7), (-0.8, -0.9, 0.9)])
def test_a_point_stays_on_the_line_from_each_eye_as_the_head_moves(photograph, head_at, rpy_deg):
    head, point = Pose.from_rpy_deg(head_at, rpy_deg), np.array([2.4, 0.2, 1.1])
    for side, (centre, _) in zip((1, -1), photograph(head, tuple(point)), strict=True):
        eye = np.array(head.apply((0.0, side * 0.03, 0.0)))
        _, y, z = eye + (point - eye) * (1.5 - eye[0]) / (point[0] - eye[0])
        assert centre == pytest.approx(((1.0 - y) * PX_PER_M, (2.0 - z) * PX_PER_M), abs=0.3)


def test_the_ball_is_drawn_ahead_and_a_correction_fades_in():
    foresight = Foresight(Game.load().world())

    def shown(at_ms, y):
        known = Snapshot((BallState(0, 0, (0.0, y, 2.0), (2.0, 0.0, 0.0)),))
        return (
            foresight.world_at(at_ms * MS, known, lambda _, at: unknown_track(at)).balls[0].position
        )

    assert shown(50, 0.0) == pytest.approx((0.1, 0.0, 2.0 - 9.81 * 0.05**2 / 2), abs=0.002)
    assert 0.0 < shown(60, 0.1)[1] < 0.04
    assert shown(300, 0.1)[1] == pytest.approx(0.1, abs=0.001)
    assert shown(310, 3.0)[1] == pytest.approx(3.0), "a new ball simply appears"
