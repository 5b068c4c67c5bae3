"""Real pixels, from a software rasteriser if there is no GPU."""

from functools import cache

import numpy as np
import pytest
from std_msgs.msg import Header

from courtside_core.frames import FrameTree
from courtside_core.pose import Pose
from courtside_core.rig.display import Display, Screen
from courtside_core.scene import Item, Label, Paint
from courtside_core.state import BallState, MatchState, Snapshot
from courtside_ros.images import to_camera_info
from courtside_sports.game import Game
from render_node.gl import Canvas
from render_node.lettering import as_panel
from render_node.offscreen import open_offscreen_context
from render_node.pango import set_line
from render_node.staging import News, Stage, Staging
from render_node.stereo import LEFT, RIGHT, Target
from render_node.studio import Studio, views_of
from render_node.surface import lit_surface

PX_PER_M = 400
FRONT = Screen(
    lower_left=(1.5, 1.0, 0.5),
    lower_right=(1.5, -1.0, 0.5),
    upper_left=(1.5, 1.0, 2.0),
    pixels=(800, 600),
)
SIDE = Screen(
    lower_left=(1.5, -1.0, 0.5),
    lower_right=(-0.5, -1.0, 0.5),
    upper_left=(1.5, -1.0, 2.0),
    pixels=(800, 600),
)
DISPLAY = Display(screens={"front": FRONT, "right": SIDE}, eye_distance_m=0.06)
STATION = Pose.from_rpy_deg((2.0, 1.0, 0.0), (0, 0, 140))
HEAD = Pose((0.0, 0.0, 1.2))
WHITE = Paint((1.0, 1.0, 1.0), lit=False)
LEVELS = pytest.mark.parametrize("level", ["medium", "high"])


@cache
def studio():
    open_offscreen_context()
    return Studio(staging())


@cache
def staging():
    return Staging(Game.load(), 1)


def stage_of(head, *items):
    return Stage(STATION, STATION @ head, [(item, STATION @ item.pose) for item in items], {})


def ball_at(*position):
    return Item("ball", "sphere", (0.04,) * 3, Pose(position), WHITE)


def spot(cover):
    """The centre and diameter, in pixels, of what covers each pixel by 0 to 255."""
    rows, columns = np.indices(cover.shape) + 0.5
    centre = np.average(columns, weights=cover), np.average(rows, weights=cover)
    return np.array(centre), 2 * np.sqrt(cover.sum() / 255 / np.pi)


def photograph(stage, level="medium", display=DISPLAY):
    return studio().photograph(stage, display, [LEFT, RIGHT], level)


def shown(stage, stereo, size, level="medium", display=DISPLAY, screen="front", **where):
    studio()
    pages = 2 if stereo == "quad_buffer" else 1
    canvas = Canvas(size, pages=pages)
    studio().draw(stage, display, screen, Target.of(canvas, pages)._replace(**where), stereo, level)
    return [canvas.read(page) for page in range(pages)]


@LEVELS
@pytest.mark.parametrize("distance_m", [0.5, 1.5, 2.5])
def test_parallax_and_size(distance_m, level):
    pictures = photograph(stage_of(HEAD, ball_at(distance_m, 0.0, 1.2)), level)
    (left, size_px), (right, _) = (spot(picture[..., 0]) for picture in pictures)
    assert right - left == pytest.approx((0.06 * (1 - 1.5 / distance_m) * PX_PER_M, 0), abs=0.3)
    assert size_px == pytest.approx(0.04 * 1.5 / distance_m * PX_PER_M, abs=0.6)


@pytest.mark.parametrize("rpy_deg", [(0, 0, 0), (40, 0, 0), (0, 20, -60)])
@pytest.mark.parametrize("head_at", [(0.4, 0.6, 1.7), (-0.8, -0.9, 0.9)])
def test_a_point_stays_on_the_line_from_each_eye_and_where_camera_info_says(head_at, rpy_deg):
    head, point = Pose.from_rpy_deg(head_at, rpy_deg), np.array([2.4, 0.2, 1.1])
    stage = stage_of(head, ball_at(*point))
    views = views_of(stage, DISPLAY, "front")
    left_from_arena = views[LEFT].arena_from_optical.inverse()
    for side, picture, view in zip((1, -1), photograph(stage), views, strict=False):
        centre, _ = spot(picture[..., 0])
        eye = np.array(head.apply((0.0, side * 0.03, 0.0)))
        _, y, z = eye + (point - eye) * (1.5 - eye[0]) / (point[0] - eye[0])
        assert centre == pytest.approx(((1.0 - y) * PX_PER_M, (2.0 - z) * PX_PER_M), abs=0.3)

        offset = left_from_arena.apply(view.arena_from_optical.position)
        projection = to_camera_info(Header(), view.lens, offset).p.reshape(3, 4)
        u, v, w = projection @ [*(left_from_arena @ STATION).apply(point), 1]
        assert centre == pytest.approx((u / w + 0.5, v / w + 0.5), abs=0.3)


@pytest.mark.parametrize("yaw_deg", [0, 180])
def test_nothing_vanishes_from_a_wall_that_is_seen_from_the_side(yaw_deg):
    head, point = Pose.from_rpy_deg((1.3, 0.95, 1.2), (0, 0, yaw_deg)), (1.55, -0.9, 1.2)
    for side, picture in zip((1, -1), photograph(stage_of(head, ball_at(*point))), strict=True):
        eye_y = head.apply((0.0, side * 0.03, 0.0))[1]
        y = eye_y + (point[1] - eye_y) * 0.2 / 0.25
        assert spot(picture[..., 0])[0] == pytest.approx(((1.0 - y) * PX_PER_M, 320), abs=4)


@pytest.mark.parametrize("head_at", [(0.0, 0.0, 1.2), (1.2, 0.7, 1.8), (0.3, -0.6, 0.8)])
def test_two_walls_agree_at_their_seam(head_at):
    """Slanted bars at several depths pass behind the corner."""
    head, corner = Pose.from_rpy_deg(head_at, (10, 0, -30)), np.array([1.5, -1.0, 0.0])
    bars = []
    for beyond, z in ((1.3, 0.9), (2.0, 1.3), (3.0, 1.7)):
        centre = head_at + beyond * (corner + (0, 0, z) - head_at)  # noqa: RUF005
        pose = Pose.from_rpy_deg(tuple(centre), (0, 15, 50))
        bars.append(Item(f"bar {z}", "box", (3.0, 0.05, 0.05), pose, WHITE))
    for eye in (LEFT, RIGHT):
        front, side = (
            shown(stage_of(head, *bars), "two_outputs", (800, 600), screen=name, eye=eye)[0]
            for name in DISPLAY.screens
        )
        edges = [np.flatnonzero(np.diff(seam > 127)) for seam in (front[:, -1, 0], side[:, 0, 0])]
        assert len(edges[0]) == 6
        assert edges[1] == pytest.approx(edges[0], abs=3)


def eyes_in(stereo, stage, level, display):
    """Each eye's picture, taken apart as that kind of display would."""

    def pages(size, **where):
        return shown(stage, stereo, size, level, display, **where)

    if stereo == "side_by_side":
        return np.hsplit(pages((1600, 600))[0][..., 0], 2)
    if stereo == "top_bottom":
        return np.vsplit(pages((800, 1200))[0][..., 0], 2)
    if stereo == "anaglyph":
        return np.moveaxis(pages((800, 600))[0][..., ::2], 2, 0)
    if stereo == "row_interleaved":  # in a window whose top is on an odd row of the monitor
        rows = pages((800, 600), top_row=7)[0][..., 0]
        return [rows * ((7 + np.arange(600)) % 2 == eye)[:, None] for eye in (LEFT, RIGHT)]
    if stereo == "two_outputs":
        return [pages((800, 600), eye=eye)[0][..., 0] for eye in (LEFT, RIGHT)]
    return [page[..., 0] for page in pages((800, 600))]


@LEVELS
@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize(
    "stereo",
    [
        "quad_buffer",
        "two_outputs",
        "side_by_side",
        "top_bottom",
        "row_interleaved",
        "anaglyph",
        "mono",
    ],
)
def test_each_stereo_mode_puts_each_eye_in_its_place(stereo, swapped, level):
    display = DISPLAY.model_copy(update={"swap_eyes": swapped})
    pictures = eyes_in(stereo, stage_of(HEAD, ball_at(0.5, 0.0, 1.2)), level, display)
    columns = [400] if stereo == "mono" else [376, 424] if swapped else [424, 376]
    for picture, column in zip(pictures, columns, strict=True):
        assert spot(picture)[0] == pytest.approx((column, 320), abs=0.4)


@LEVELS
def test_a_slanted_edge_is_smooth(level):
    """The ink in each column says where the edge is. Without antialiasing it is a staircase."""
    slab = Item("slab", "box", (0.1, 4.0, 2.0), Pose.from_rpy_deg((2, 0, 0.2), (3, 0, 0)), WHITE)

    def roughness_px(level):
        heights = photograph(stage_of(HEAD, slab), level)[0][..., 0].sum(axis=0) / 255
        return np.std(heights - np.polyval(np.polyfit(range(800), heights, 1), range(800)))

    assert roughness_px(level) < 0.1 < 0.25 < roughness_px("low")


def test_the_test_picture_tells_the_eyes_apart_and_its_bar_is_a_metre():
    display = DISPLAY.model_copy(update={"test_picture": True})
    left, right = photograph(stage_of(Pose((0.3, 0.5, 1.7))), display=display)
    for picture, is_left in ((left, True), (right, False)):
        is_white = picture[100:400, 20:-20].min(axis=2) > 250
        assert (np.nonzero(is_white)[1].mean() < 380) == is_left
        bar = picture[470].astype(int)
        assert np.sum(bar[:, 0] - bar[:, 2] > 130) == pytest.approx(PX_PER_M, abs=2)


def test_a_surface_is_lit_by_its_slope():
    up, across = np.meshgrid(np.linspace(0.2, -0.2, 41), np.linspace(-0.2, 0.2, 41), indexing="ij")
    grey = np.full((41, 41, 4), 200, np.uint8).view(np.float32)[..., 0]
    dome = np.dstack([np.sqrt(0.09 - up**2 - across**2), across, up, grey]).astype(np.float32)
    points, indices = lit_surface(dome)
    brightness = points.view(np.uint8).reshape(41, 41, 16)[..., 12]
    assert len(indices) == 6 * 40 * 40
    assert brightness[10, 20] > brightness[20, 20] > brightness[20, 3] > brightness[37, 20]


@pytest.mark.parametrize("pair", ["王李", "한글", "שב", "عم", "कम", "กม", "ЖЩ"])
def test_any_script_has_real_glyphs(pair):
    """A missing glyph is a box with digits in it, which has an unbroken frame."""
    framed = []
    for ink in (set_line(letter, 64) for letter in (*pair, "\U0010fff0")):
        rows, columns = (np.flatnonzero(ink.max(axis=axis) > 64) for axis in (1, 0))
        box = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] > 64
        framed.append(box[[0, -1]].all() and box[:, [0, -1]].all())
    assert framed == [False, False, True]


def test_arabic_is_joined_and_long_names_shrink():
    assert set_line("سلام", 64).shape[1] < 0.85 * set_line("\u200c".join("سلام"), 64).shape[1]
    panel = as_panel(Label("name", "<b>Wolfeschlegelsteinhausen\0", 0.2, Pose(), widest_m=0.5))
    assert panel.size[1] == pytest.approx(0.5)


def test_a_spinning_ball_turns():
    frames = FrameTree()
    for link in Game.load().static_transforms():
        frames.add(link, static=True)

    def after_20_ms(number, spin):
        world = Snapshot((BallState(10**9, number, (-1.9, 0.0, 1.5), spin=spin),))
        for at_ns in (10**9, 10**9 + 20_000_000):
            stage = staging().stage(at_ns, News(at_ns, frames, world, MatchState()), DISPLAY)
        return photograph(stage)[0].astype(int)

    still, again, spun = map(after_20_ms, range(3), [(0.0, w, 0.0) for w in (0.0, 0.0, 300.0)])
    assert (again == still).all()
    assert np.sum(np.abs(spun - still).max(axis=2) > 30) > 200
