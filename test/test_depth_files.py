import os

import numpy as np
import pytest

from courtside_core.errors import CourtsideError
from courtside_core.pose import Pose
from courtside_core.rig.camera import Camera, Intrinsics
from courtside_devices.depth.files import files_matching, read_frame
from courtside_devices.depth.sr4000 import parse_dat
from depth_node.cloud import filtered, player_cloud, whole_cloud
from depth_samples import (
    REAL,
    coloured_wall,
    corruptions,
    dat,
    needs_real_frames,
    pcd,
    png,
    sr4000_blocks,
)

KINECT = Intrinsics(fx=525, fy=525, cx=319.5, cy=239.5)
RAMP_MM = np.arange(1000, 1048, dtype=np.uint16).reshape(6, 8)
PCD_ENCODINGS = "ascii", "binary", "binary_compressed"
SAMPLES = {
    "frame.dat": dat(sr4000_blocks()),
    "frame.png": png(RAMP_MM),
    **{f"{encoding}.pcd": pcd(coloured_wall(), encoding) for encoding in PCD_ENCODINGS},
}


@pytest.fixture
def read(tmp_path):
    def read_bytes(name, data):
        (tmp_path / name).write_bytes(data)
        return read_frame(tmp_path / name, lens=KINECT)

    return read_bytes


@needs_real_frames
def test_the_real_sr4000_frame():
    frame = parse_dat((REAL / "sr4000_frame.dat").read_bytes())
    assert [plane[0, 0] for plane in frame[:4]] == [0.8730, 0.7133, 1.9052, 828]
    cloud = whole_cloud(read_frame(REAL / "sr4000_frame.dat"))
    assert cloud.shape == (144, 176, 4)
    assert cloud[0, 0, :3] == pytest.approx((-0.8730, -0.7133, 1.9052), abs=0.001)


@needs_real_frames
def test_the_real_sr4000_frame_loses_its_wrapped_far_wall_and_keeps_its_floor():
    is_kept = filtered(read_frame(REAL / "sr4000_frame.dat").depth_mm) > 0
    assert not is_kept[1:55, 86:135].any()
    assert is_kept[100:-1, 1:-1].mean() > 0.99


@needs_real_frames
def test_the_real_five_people_are_the_same_from_pcd_and_from_png():
    from_pcd = whole_cloud(read_frame(REAL / "five_people.pcd"))
    pictures = REAL / "five_people_depth_mm.png", REAL / "five_people_color.png"
    from_png = whole_cloud(read_frame(*pictures, KINECT))
    assert from_pcd.shape == (480, 640, 4)
    assert np.isfinite(from_pcd[..., 2]).sum() > 200_000
    np.testing.assert_allclose(from_pcd[..., :3], from_png[..., :3], atol=0.001)
    assert (from_pcd[..., 3].view(np.uint32) == from_png[..., 3].view(np.uint32)).all()


def test_a_dat_file_is_turned_to_the_optical_frame_and_shaded_by_amplitude(read):
    z, x, y, *_ = sr4000_blocks()
    frame = read("frame.dat", SAMPLES["frame.dat"])
    np.testing.assert_allclose(whole_cloud(frame)[..., :3], np.dstack([-x, -y, z]), atol=0.001)
    assert frame.colour[0, 0, 0] < frame.colour[70, 0, 0] < frame.colour[143, 0, 0] == 255


def test_faint_saturated_doubtful_and_too_near_sr4000_pixels_are_dropped(read):
    z, _, _, amplitude, confidence = blocks = sr4000_blocks()
    amplitude[0, 0], amplitude[0, 1], confidence[0, 2], z[0, 3] = 40, 65535, 1, -0.01
    assert np.flatnonzero(read("a.dat", dat(blocks)).depth_mm == 0).tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("encoding", PCD_ENCODINGS)
def test_each_pcd_encoding(read, encoding):
    wall, frame = coloured_wall(), read("a.pcd", SAMPLES[f"{encoding}.pcd"])
    expected = np.dstack([wall["x"], wall["y"], wall["z"]])
    np.testing.assert_allclose(whole_cloud(frame)[..., :3], expected, atol=0.001)
    assert frame.colour[5, 7].tolist() == [200, 5, 7]


def test_a_cloud_with_a_bodys_axes_is_turned_to_the_optical_frame(read):
    wall, body = coloured_wall(), coloured_wall()
    body["x"], body["y"], body["z"] = wall["z"], -wall["x"], -wall["y"]
    frame = read("a.pcd", pcd(body, "binary"))
    point = whole_cloud(frame)[5, 7, :3].tolist()
    assert point == pytest.approx(wall[5, 7].tolist()[:3], abs=0.001)
    assert frame.source_from_optical.apply(point) == pytest.approx(body[5, 7].tolist()[:3], 0.01)


@pytest.mark.parametrize("name", ["frame.dat", "ascii.pcd"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b" \n\n").replace(b"\t", b"  "),
        lambda text: text.upper().rstrip(),
    ],
    ids=["windows", "spaced", "capitals"],
)
def test_text_as_other_programs_save_it_reads_the_same(read, name, saved):
    clean, other = read(name, SAMPLES[name]), read(name.upper(), saved(SAMPLES[name]))
    assert whole_cloud(other).tobytes() == whole_cloud(clean).tobytes()


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_written_in_any_chunks_is_refused_until_its_points_are_all_there(read, name):
    data = SAMPLES[name]
    whole = whole_cloud(read(name, data))[..., :3]
    cuts = np.random.default_rng(1).integers(len(data), size=12 if len(data) > 9999 else 200)
    refused = 0
    for end in cuts:
        try:
            np.testing.assert_array_equal(whole_cloud(read(name, data[:end]))[..., :3], whole)
        except CourtsideError:
            refused += 1
    assert refused > len(cuts) / 2


@pytest.mark.parametrize("name", SAMPLES)
def test_corrupt_bytes_give_a_cloud_or_an_error_that_names_the_file(read, name):
    camera, refused = Camera(type="file", file=name, frame="optical"), 0
    for data in corruptions(SAMPLES[name], 40 if name.endswith("dat") else 500):
        try:
            cloud = player_cloud(read(name, data), camera, Pose(), None)
            assert not np.isinf(cloud[..., :3]).any()
        except CourtsideError as error:
            assert name in str(error)
            refused += 1
    assert refused > 10


@pytest.mark.parametrize(("name", "megabytes"), [("a.dat", 8), ("a.png", 64), ("a.pcd", 256)])
def test_a_file_past_its_limit_is_refused(tmp_path, name, megabytes):
    (tmp_path / name).touch()
    os.truncate(tmp_path / name, megabytes * 10**6 + 1)
    with pytest.raises(CourtsideError, match=f"limit of {megabytes}000000 bytes"):
        read_frame(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.ply", b"ply", "should end in .dat, .pcd or .png"),
        ("a.png", png(RAMP_MM.astype(np.uint8)), "16-bit grey"),
        ("a.png", png(np.zeros((3, 4_200_000), bool)), "more than the limit"),
        ("a.pcd", pcd(coloured_wall().reshape(1, -1), "binary"), "must be organised"),
        ("a.pcd", SAMPLES["binary.pcd"].replace(b"WIDTH 8", b"WIDTH 9999999"), "limit"),
        ("a.pcd", SAMPLES["binary.pcd"].replace(b"x y z", b"a b c"), "x, y and z"),
        ("a.dat", dat(sr4000_blocks()[:3]), "amplitude block has 1 rows"),
        ("a.dat", SAMPLES["frame.dat"].replace(b"2.002", b"two"), "line 2: .*two"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_file_is_told_why(read, name, data, message):
    with pytest.raises(CourtsideError, match=message):
        read(name, data)


def test_a_sequence_plays_in_the_order_of_its_numbers(tmp_path):
    for number in (10, 2, 1):
        (tmp_path / f"d{number}.dat").touch()
    assert [path.stem for path in files_matching(tmp_path / "d*.dat")] == ["d1", "d2", "d10"]
    with pytest.raises(CourtsideError, match="no file matches"):
        files_matching(tmp_path / "*.pcd")
