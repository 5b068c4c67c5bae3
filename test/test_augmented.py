"""The camera's side of the workbench."""

from functools import cache

import cv2
import numpy as np
import pytest

from bench.__main__ import DATA
from bench.reference.workbench import MAGENTA, drawn_into, hiding
from bench.workbench import among_five_people
from courtside_core.augmented import CameraView
from courtside_core.errors import CourtsideError
from courtside_core.frames import FrameTree
from courtside_core.pinhole import Lens, Pinhole
from courtside_core.pose import Pose
from courtside_core.rig.display import Display
from courtside_core.scene import Item, Paint
from courtside_core.state import MatchState, Snapshot
from courtside_devices.depth.frame import from_coordinates, from_depth_image
from courtside_ros.images import from_camera_view, to_camera_view
from courtside_sports.figure import joints_of
from courtside_sports.game import Game
from courtside_sports.workbench.layout import AUGMENTED, STATIONS
from depth_node.locating import Locator
from depth_node.survey import Survey, differ
from depth_node.view import view_of, without_holes
from render_node.augmenting import AugmentedStaging
from render_node.staging import News
from sim_node.camera import SimulatedCamera
from sim_node.crowd import in_arena
from sim_node.furnishing import furnished_room

TRUE_POSE = AUGMENTED.arena_from_optical
LEANING = joints_of(Pose((0.25, 0.0, 1.55)), (0.6, -0.1, 0.9))


@cache
def camera():
    return SimulatedCamera(TRUE_POSE, AUGMENTED.lens, furnished_room(AUGMENTED))


def filmed(joints=None, pose=TRUE_POSE, seed=0):
    """With a Kinect's noise: 3 mm at 1.5 m."""
    people = np.empty((0, 10)) if joints is None else in_arena(joints, 1, STATIONS[1])
    depth_mm, colour = camera().capture(people)
    noise_mm = np.random.default_rng(seed).normal(0, 3 * (depth_mm / 1500) ** 2)
    return CameraView(pose, AUGMENTED.lens, colour, (depth_mm + noise_mm).astype(np.uint16))


def test_a_box_is_hidden_where_a_ray_tracer_says():
    view, pose = filmed(LEANING), Pose.from_rpy_deg((0.0, 0.0, 2.55), (0.0, 20.0, 0.0))
    should, are = hiding(view, view.depth_mm, pose, (1.5, 0.8, 0.1))
    assert 0.1 < should.mean() < 0.9
    assert np.mean(should == are) > 0.99


@pytest.mark.skipif(not (DATA / "depth").exists(), reason="needs the measured data")
def test_a_beam_among_five_real_people_is_hidden_rightly():
    assert among_five_people(DATA / "depth")["worst placing, %"] > 99


def test_edges_are_smooth_and_another_shape_of_picture_gets_black_bars():
    rows, columns = np.indices((30, 40))
    depth_mm = np.where(columns > rows, 1000, 0).astype(np.uint16)
    view = CameraView(
        Pose(), Pinhole(40, 30, 40, 40, 19.5, 14.5), np.zeros((30, 40, 3), "u1"), depth_mm
    )
    wall = Item("wall", "box", (9.0, 9.0, 0.1), Pose((0.0, 0.0, 2.0)), Paint(MAGENTA, lit=False))
    red = drawn_into(view, [wall], (400, 240))[..., 0] / 255
    assert not red[:, :40].any()
    assert red[200:, 40:200].min() == 1
    widths = red[40:200].sum(axis=1)
    assert np.ptp(widths - np.arange(160)) < 1, "the camera's steps are 8 pixels each"


@pytest.mark.parametrize(("has_depth", "within_m"), [(True, 0.015), (False, 0.04)])
def test_the_marker_places_the_camera_and_hiding_it_changes_nothing(has_depth, within_m):
    locator, view = Locator(AUGMENTED.marker), filmed(pose=Pose())
    view = view._replace(depth_mm=view.depth_mm * np.uint16(has_depth))
    hidden = view._replace(colour=0 * view.colour)
    with pytest.raises(CourtsideError, match="has not seen marker 0"):
        locator.arena_from_optical(hidden)
    found = locator.arena_from_optical(view)
    for spot in ((0.0, 0.0, 0.75), (-0.2, 0.4, 1.3)):
        assert (found @ TRUE_POSE.inverse()).apply(spot) == pytest.approx(spot, abs=within_m)
    assert locator.arena_from_optical(hidden) == found

    turned = view._replace(**{k: np.roll(getattr(view, k), -60, 1) for k in ("colour", "depth_mm")})
    assert locator.arena_from_optical(turned) == found, "one sighting is not believed"
    assert locator.arena_from_optical(turned) != found


def surveyed(joints, is_tracked=True, seed=0):
    survey = Survey()
    known = [np.add(joints, STATIONS[1].position)] if is_tracked and joints is not None else []
    return [survey.add(filmed(joints, seed=seed + n), known) for n in range(3)][-1]


def height_mm(room, x, y):
    under = (b for b in room if b.least_x <= x < b.most_x and b.least_y <= y < b.most_y)
    return max((block.top for block in under), default=0)


def test_the_survey_finds_the_furniture_and_leaves_out_a_tracked_person():
    room = surveyed(LEANING)
    tops_mm = [height_mm(room, *at) for at in ((-80, -700), (100, 400), (240, -20), (280, -620))]
    assert tops_mm == pytest.approx([750, 750, 1110, 875], abs=6)
    assert max(height_mm(room, x, 420) for x in range(-700, 0, 40)) < 760
    assert (
        min(height_mm(room, x, y) for x in range(-340, 380, 40) for y in range(-900, 900, 40)) > 730
    )
    empty = surveyed(None)
    assert not differ(empty, surveyed(None, seed=5))
    assert differ(empty, surveyed(LEANING, is_tracked=False))


def test_a_view_has_no_distortion_and_its_depth_lies_on_its_colour():
    lens = Lens(
        Pinhole(320, 240, 300.0, 300.0, 161.0, 118.0), (-0.3, 0.1, 0.002, 0.001, 0, 0, 0, 0)
    )
    spot, colour = np.array([0.7, -0.45, 2.0]), np.zeros((240, 320, 3), np.uint8)
    matrix = np.array([[300.0, 0, 161], [0, 300, 118], [0, 0, 1]])
    seen = cv2.projectPoints(spot[None], (0, 0, 0), (0, 0, 0), matrix, np.array(lens.distortion))[0]
    cv2.circle(colour, seen.ravel().round().astype(int).tolist(), 5, (255, 255, 255), -1)
    depth_lens = Lens(Pinhole(160, 120, 120.0, 120.0, 79.5, 59.5))
    depth_mm = np.full((120, 160), 4000, np.uint16)
    depth_mm[30:36, 113:119] = 2000  # the same spot, from 10 cm to the right
    frame = from_depth_image(depth_mm, depth_lens, colour)
    view = view_of(frame._replace(colour_camera=(lens, Pose((0.1, 0.0, 0.0)))))
    ideal = (matrix @ spot / spot[2])[1::-1]
    assert np.argwhere(view.colour[..., 0]).mean(axis=0) == pytest.approx(ideal, abs=1)
    assert np.argwhere(view.depth_mm == 2000).mean(axis=0) == pytest.approx(ideal, abs=2)
    assert view.arena_from_optical.position == pytest.approx((-0.1, 0, 0))

    cloud = from_coordinates(*(frame.rays * 2), np.full((120, 160), 2.0))
    assert view_of(cloud._replace(colour=colour[::2, ::2])).lens == depth_lens.pinhole


def test_things_are_drawn_as_they_were_when_the_picture_was_taken():
    game = Game.load("workbench")
    staging, view = AugmentedStaging(game, 1, AUGMENTED), filmed()._replace(stamp_ns=2 * 10**8)
    for tenth in range(1, 5):
        world = Snapshot(bodies={"world/cube": Pose((tenth, 0.0, 0.0))}, stamp_ns=tenth * 10**8)
        stage = staging.stage(0, News(0, FrameTree(), world, MatchState(), view=view), Display())
    knob = next(pose for item, pose in stage.items if item.name == "handle of the cube")
    assert knob.position[0] == 2


def test_a_small_hole_takes_its_further_side():
    row = np.array([[0, 9, 0, 0, 5, 5, 0, 5, *[0] * 6, *[7] * 85, 0]], np.uint16)
    assert without_holes(row)[0, :15].tolist() == [9, 9, 9, 9, 5, 5, 5, 5, *[0] * 6, 7]


def test_a_malformed_view_is_refused():
    view = filmed()
    assert np.array_equal(from_camera_view(to_camera_view(view)).depth_mm, view.depth_mm)
    for bad in (
        view._replace(arena_from_optical=Pose((np.nan, 0.0, 0.0))),
        view._replace(lens=view.lens._replace(fx=1e300)),
        view._replace(depth_mm=view.depth_mm[1:]),
    ):
        with pytest.raises(CourtsideError):
            from_camera_view(to_camera_view(bad))
