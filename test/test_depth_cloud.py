import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from courtside_core.errors import CourtsideError
from courtside_core.pinhole import Lens, Pinhole, rays_of
from courtside_core.pose import Pose
from courtside_core.rig.camera import Camera
from courtside_devices.depth.frame import DepthFrame, from_depth_image
from depth_node.cloud import filtered, player_cloud, whole_cloud
from depth_node.empty_room import EmptyRoom
from depth_samples import corruptions
from render_node.surface import lit_surface

LENS = Lens(Pinhole(80, 60, 200.0, 200.0, 39.5, 29.5))
# Each lens, then from OpenCV 5.1: the ray of pixel (20, 30), and the pixel of (0.23, -0.16, 1).
BY_OPENCV = {
    "barrel": (
        Lens(Pinhole(176, 144, 249.7, 249.7, 90.9, 71.5), (-0.893, 0.68, *[0.0] * 6)),
        (-0.318730, -0.186563),
        (144.546, 34.181),
    ),
    "tangential": (
        Lens(
            Pinhole(640, 480, 600.0, 605.0, 322.0, 236.0),
            (0.15, -0.45, 0.002, -0.003, 0.4, 0.0, 0.0, 0.0),
        ),
        (-0.494344, -0.335831),
        (460.849, 138.600),
    ),
    "rational": (
        Lens(
            Pinhole(640, 576, 504.5, 504.6, 323.1, 335.4),
            (5.36, 3.53, 0.0004, -0.0003, 0.18, 5.69, 5.31, 0.96),
        ),
        (-0.828108, -0.835567),
        (436.171, 256.734),
    ),
    "fisheye": (
        Lens(
            Pinhole(848, 800, 420.0, 420.0, 424.0, 400.0),
            (-0.01, 0.04, 0.0, 0.0, -0.04, 0.007, 0.0, 0.0),
            is_fisheye=True,
        ),
        (-3.996518, -3.660177),
        (518.134, 334.515),
    ),
}


def cut(depth_mm, room_mm=None, **keys):
    """By a camera 1.2 m up that looks along x, in a volume that ends 2.5 m from it."""
    keys = {"placement": {"xyz": (0, 0, 1.2)}, "volume_max": (2.5, 2, 2), **keys}
    camera = Camera(depth_topic="/depth", info_topic="/info", **keys)
    frame = from_depth_image(depth_mm, LENS)
    return player_cloud(frame, camera, camera.station_from_optical, room_mm)


def box_before_a_wall(box_mm=2000, wall_mm=3000):
    depth_mm = np.full((60, 80), wall_mm, np.uint16)
    depth_mm[10:40, 20:40] = box_mm
    return depth_mm


@pytest.mark.parametrize("name", BY_OPENCV)
def test_rays_are_undistorted_as_opencv_does(name):
    lens, ray, _ = BY_OPENCV[name]
    assert rays_of(lens)[:, 30, 20] == pytest.approx(ray, abs=1e-5)


@pytest.mark.parametrize("name", BY_OPENCV)
def test_unaligned_colour_comes_from_the_pixel_that_opencv_projects_to(name):
    lens, _, (u, v) = BY_OPENCV[name]
    colour = np.zeros((lens.pinhole.height, lens.pinhole.width, 3), np.uint8)
    colour[round(v), round(u)] = 1, 2, 3
    rays = np.zeros((2, 3, 3), np.float32)
    rays[:, 0, 0], rays[:, 0, 1] = (0.2, -0.16), (50.0, 0.0)
    beside = lens, Pose((0.06, 0.0, 0.0))
    cloud = whole_cloud(DepthFrame(np.full((3, 3), 2000, np.uint16), rays, colour, beside))
    assert cloud[0, :, 3].view(np.uint32).tolist() == [0xFF010203, 0xFFB4B4B4, 0xFF000000]


def test_float_depth_is_metres_and_its_special_values_are_holes():
    depth_m = np.full((60, 80), 1.2344, np.float32)
    depth_m[0, :5] = np.nan, np.inf, -np.inf, -1.0, 70.0
    assert from_depth_image(depth_m, LENS).depth_mm[0, :6].tolist() == [0, 0, 0, 0, 0, 1234]


def test_the_filter_is_numpys_median():
    noisy_mm = np.random.default_rng(0).integers(2000, 2040, (60, 80), np.uint16)
    noisy_mm[5::7, 5::7], noisy_mm[8::7, 8::7] = 0, 9000
    median_mm = np.median(sliding_window_view(noisy_mm, (3, 3)), axis=(2, 3))
    np.testing.assert_array_equal(filtered(noisy_mm)[2:-2, 2:-2], median_mm[1:-1, 1:-1])


def test_flying_pixels_go_and_both_sides_of_their_edge_stay():
    depth_mm = np.tile(np.array([2000] * 4 + [2300, 2700] + [3000] * 4, np.uint16), (9, 1))
    assert filtered(depth_mm)[4, 2:8].tolist() == [2000, 2000, 0, 0, 3000, 3000]


def test_the_cloud_is_cropped_to_what_is_in_the_volume_and_thinned_only_to_its_cap():
    cloud = cut(box_before_a_wall())
    assert cloud.shape == (30, 20, 4)
    assert cloud[1, 1, :3] == pytest.approx((2.0, 0.185, 1.385), abs=0.0005)
    wall_mm = box_before_a_wall(2000, 2100)
    np.testing.assert_array_equal(cut(wall_mm, most_points=1200), cut(wall_mm)[::2, ::2])
    assert cut(box_before_a_wall(3000, 3000)).size == 0


def test_a_tilted_camera_sees_a_level_floor():
    tilt, slope = np.radians(20), (np.indices((60, 80))[0] - 29.5) / 200
    depth_m = 2.0 / (np.sin(tilt) + slope * np.cos(tilt))
    placement = {"xyz": (0, 0, 2.0), "rpy_deg": (0, 20, 0)}
    everywhere = {"volume_min": (-20, -20, -20), "volume_max": (20, 20, 20)}
    cloud = cut(depth_m, placement=placement, filtered=False, **everywhere)
    assert cloud.shape == (60, 80, 4)
    assert np.abs(cloud[..., 2]).max() < 0.001


def empty_rooms():
    noise_mm = np.random.default_rng(0).normal(0, 10, (20, 60, 80))
    return list((box_before_a_wall(2200, 2400) + noise_mm).astype(np.uint16))


def test_a_learned_room_hides_furniture_inside_the_volume_but_not_the_player(tmp_path):
    *learned, depth_mm = empty_rooms()
    EmptyRoom.learn([filtered(each) for each in learned]).save(tmp_path / "room.json")
    room_mm = EmptyRoom.load(tmp_path / "room.json").background_mm
    assert cut(depth_mm).shape == (58, 78, 4)
    assert cut(depth_mm, room_mm).size == 0
    depth_mm[20:50, 30:60] = 2050
    assert cut(depth_mm, room_mm).shape == (30, 30, 4)


def test_a_room_is_not_learned_with_someone_moving_in_it_or_from_a_covered_camera():
    depths_mm = empty_rooms()
    for index, depth_mm in enumerate(depths_mm):
        depth_mm[:, 3 * index : 3 * index + 20] = 1200
    with pytest.raises(CourtsideError, match="something moved"):
        EmptyRoom.learn(depths_mm)
    with pytest.raises(CourtsideError, match="covered"):
        EmptyRoom.learn([np.zeros((60, 80), np.uint16)] * 20)


def test_a_corrupt_room_file_is_refused_or_fits_its_own_size(tmp_path):
    path, refused = tmp_path / "room.json", 0
    for data in corruptions(EmptyRoom.learn(empty_rooms()).model_dump_json().encode(), 300):
        path.write_bytes(data)
        try:
            room = EmptyRoom.load(path)
            assert room.background_mm.shape == (room.height, room.width)
        except CourtsideError as error:
            assert "room.json" in str(error)
            refused += 1
    assert refused > 100


@pytest.mark.parametrize("step_mm", [90, 400])
def test_the_surface_covers_both_sides_of_a_step_and_never_bridges_it(step_mm):
    cloud = cut(box_before_a_wall(2000, 2000 + step_mm), filtered=False)
    corners_x = cloud.reshape(-1, 4)[lit_surface(cloud)[1], 0].reshape(-1, 3)
    assert np.ptp(corners_x, axis=1).max() == 0
    assert (corners_x[:, 0] == 2.0).sum() == 2 * 29 * 19
    assert (corners_x[:, 0] > 2.0).sum() >= 2 * (59 * 79 - 31 * 21)
