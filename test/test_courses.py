"""Terrain, and the files that courses are made from."""

import laspy
import numpy as np
import pytest
import trimesh
from PIL import Image

from courtside_core.errors import CourtsideError
from courtside_ros.session import from_session, to_session
from courtside_sports.game import Game
from courtside_sports.outdoors.globe import Place
from courtside_sports.outdoors.landscape import Block, Landscape
from courtside_sports.outdoors.terrain import Terrain
from courtside_sports.outdoors.trees import Woods
from courtside_sports.outdoors.weather import Weather
from outdoor_samples import ON_EARTH, course_file, gpx, own_cache  # noqa: F401

ROUTE = "route: [[20, 30], [120, 30]]\n"


def hill(x, y):
    return 900 - 0.2 * x + 0.05 * y


def loaded(folder, text):
    return Game.load("skiing", course=course_file(folder, text)).settings.laid_out


def test_the_ground_is_exact_for_a_bilinear_surface_across_blocks():
    terrain = Terrain(lambda x, y: 3 + 0.2 * x - 0.1 * y + 0.01 * x * y)
    for x, y in np.random.default_rng(0).uniform(-100, 100, (200, 2)).tolist():
        expected = 3 + 0.2 * x - 0.1 * y + 0.01 * x * y, 0.2 + 0.01 * y, -0.1 + 0.01 * x
        assert terrain.ground(x, y) == pytest.approx(expected)


def test_blocks_tile_the_view_once_and_cost_the_same_anywhere():
    asked = []

    def elevation(x, y):
        asked.append(x.size)
        return hill(x, y)

    landscape, costs = Landscape(Terrain(elevation), lambda points, *_: np.ones(points.shape)), []
    for eye in ((5.0, 7.0, 0.0), (8197.0, -4089.0, 0.0)):
        blocks = list(landscape.blocks(*eye[:2]))
        for x, y in np.random.default_rng(1).uniform(-1400, 1400, (60, 2)) + eye[:2]:
            assert sum(block.distance_m(x, y) == 0 for block in blocks) == 1
        asked.clear()
        landscape.items(eye, Weather())
        costs.append(sum(asked))
    assert costs[0] == costs[1]
    asked.clear()
    landscape.items(eye, Weather(), heading=0.0)
    assert not asked


def test_the_trees_that_are_drawn_are_those_that_are_met():
    woods = Woods(Terrain(hill), lambda x, y: np.full(x.shape, 0.5), "fir")
    whole = woods.trees(Block(0.0, -64.0, 64.0))
    parts = [woods.trees(Block(x, y, 16.0)) for x in range(0, 64, 16) for y in range(-64, 0, 16)]
    assert sorted(whole.tolist()) == sorted(np.vstack(parts).tolist())
    assert 20 < len(whole) < 44
    for x, y, _ in whole.tolist():
        assert woods.first_met((x - 0.9, y + 0.2), (x + 0.1, y + 0.2), 0.3) == (x, y)
        assert woods.first_met((x + 0.1, y), (x + 0.5, y), 0.3) is None


@pytest.mark.parametrize("kind", ["float.tif", "16.png", "8.png", "grey_rgb.png"])
def test_a_height_map_has_north_at_the_top(tmp_path, kind):
    heights, scale = hill(*np.meshgrid(2.0 * np.arange(80), 2.0 * np.arange(40)[::-1])), ""
    values = heights.astype(np.float32)
    values[3:6, 20:24] = -9999
    if kind != "float.tif":
        unit, scale = np.uint16 if kind == "16.png" else np.uint8, ", black_m: 860, white_m: 910"
        values = np.round((heights - 860) / 50 * np.iinfo(unit).max).astype(unit)
    picture = Image.fromarray(values)
    (picture.convert("RGB") if "rgb" in kind else picture).save(tmp_path / kind)
    terrain = loaded(tmp_path, f"{ROUTE}height_map: {{file: {kind}, cell_m: 2{scale}}}").terrain
    assert terrain.height(0, 0) == 0
    assert terrain.height(50, 21) == pytest.approx(-10 + 1.05, abs=0.2)
    assert terrain.height(23, 40) == pytest.approx(-4.6 + 2, abs=0.5)  # in the hole


@pytest.mark.parametrize("kind", ["csv", "xyz", "ply", "las"])
def test_a_survey_in_map_coordinates_gives_its_ground(tmp_path, kind):
    x, y = np.random.default_rng(2).uniform((0, 0), (160, 60), (9000, 2)).T
    corner = (0, 0) if kind == "ply" else (403_000, 5_247_000)  # trimesh writes 32 bits
    points, path = (
        np.column_stack([x + corner[0], y + corner[1], hill(x, y)]),
        tmp_path / f"s.{kind}",
    )
    if kind == "ply":
        trimesh.PointCloud(points).export(path)
    elif kind == "las":
        cloud = laspy.create()
        cloud.header.offsets = [*corner, 0]
        is_tree = np.arange(len(points)) % 5 == 0
        cloud.xyz = points + np.outer(is_tree, (0, 0, 15))
        cloud.classification = np.where(is_tree, 5, 2)
        cloud.write(path)
    else:
        np.savetxt(path, points, "%.2f", *([";", "\n", "X;Y;Z"] if kind == "csv" else []))
    route = (np.array([[20, 30], [120, 30]]) + corner).tolist()
    terrain = loaded(tmp_path, f"route: {route}\nsurvey: {{file: {path.name}}}").terrain
    assert terrain.height(50, 21) == pytest.approx(-10 + 1.05, abs=0.3)


def test_a_changed_height_map_is_read_again(tmp_path):
    for fall, columns in ((0.1, 80), (0.3, 81)):
        heights = np.tile(-fall * 2 * np.arange(columns, dtype=np.float32), (40, 1))
        Image.fromarray(heights).save(tmp_path / "map.tif")
        text = f"{ROUTE}height_map: {{file: map.tif, cell_m: 2}}"
        assert loaded(tmp_path, text).terrain.height(10, 0) == pytest.approx(-10 * fall)


def test_metres_on_earth_match_the_ellipsoids_arcs():
    """At 45 degrees a minute of latitude is 1852.2 m, and one of longitude 1314.1 m."""
    place = Place(latitude=45, longitude=179.99)
    assert place.metres_to(45 + 1 / 60, 179.99) == pytest.approx((0, 1852.2), abs=0.1)
    assert place.metres_to(45, 179.99 + 1 / 60 - 360)[0] == pytest.approx(1314.1, abs=0.1)
    assert np.linalg.norm(place.metres_to(-45, -0.01)) > 1e7


def test_a_noisy_gpx_track_is_a_course_without_knots_that_a_bag_keeps(tmp_path):
    east_m = np.append(np.zeros(60), np.arange(0, 600, 3.0))
    noise = np.random.default_rng(3).normal(0, 2.0, (2, len(east_m)))
    rows = np.column_stack([range(len(east_m)), east_m + noise[0], noise[1], 800 - 0.1 * east_m])
    (path := tmp_path / "Run.GPX").write_text("\ufeff\n" + gpx(rows))
    session = to_session(Game.load("jogging", course=str(path), outdoor2=str(path)), {})
    path.unlink()
    course = from_session(session).settings.laid_out
    assert course.route.length_m == pytest.approx(597, rel=0.03)
    assert course.terrain.height(300, 0) == pytest.approx(-30, abs=3)


TRACK = gpx([(n, 5 * n, 0, 800) for n in range(30)])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "not GPX"),
        (TRACK[:400], "not GPX"),
        ("<kml></kml>", "no track or route"),
        (TRACK.replace('lat="47.37000000"', 'lat="north"', 1), "not GPX"),
        (TRACK.replace('lat="47.37000000"', 'lat="nan"', 1), "point 1 is not on Earth"),
        (TRACK.replace("<time>2024-02-03T10:00:03Z</time>", ""), "point 4 has no time"),
        (TRACK.replace("10:00:05", "09:00:05"), "time goes back at point 6"),
        (TRACK.replace('lat="47.3', 'lat="47.4'), "no nearer than 11,1"),
        (" " * 20_000_001, "larger than the limit"),
    ],
    ids=range(9),
)
def test_a_broken_gpx_file_is_refused_with_its_cause(tmp_path, text, reason):
    (path := tmp_path / "run.gpx").write_text(text)
    game = Game.load("jogging", course=course_file(tmp_path, ROUTE + ON_EARTH), outdoor2=str(path))
    with pytest.raises(CourtsideError, match=f"run.gpx.*{reason}"):
        game.senses()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("height_map: {file: none.png, cell_m: 2}", "cannot read .*none.png"),
        ("height_map: {file: course.yaml, cell_m: 2}", "not a PNG, TIFF or PGM"),
        ("height_map: {file: cut.png, cell_m: 2, white_m: 9}", "cut.png: the picture is damaged"),
        ("height_map: {file: grey.png, cell_m: 2}", "give the course black_m and white_m"),
        ("height_map: {file: colour.png, cell_m: 2, white_m: 9}", "in colour"),
        ("height_map: {file: holes.tif, cell_m: 2}", "holds no height"),
        ("height_map: {file: grey.png, cell_m: 1, white_m: 9}", r"leaves .* at \(100, 30\)"),
        ("survey: {file: cut.png}", "unknown kind of survey"),
        ("survey: {file: bad.las}", "not a whole LAS file"),
        ("survey: {file: degrees.xyz}", "Are x and y in metres"),
        ("slope: {length_m: 100, steepness_deg: 9}", "line 1: route: give one of"),
        ("version: 2", "reads course version 1"),
        ("gates: {spacing: 9}", "line 2: gates.spacing: unknown key. Did you mean 'spacing_m'"),
    ],
)
def test_a_broken_course_is_refused_with_its_cause(tmp_path, text, reason):
    noise = np.random.default_rng(4).integers(0, 255, (100, 100, 3), np.uint8)
    Image.fromarray(noise).save(tmp_path / "colour.png")
    Image.fromarray(noise[..., 0]).save(tmp_path / "grey.png")
    Image.fromarray(np.full((99, 99), np.nan, np.float32)).save(tmp_path / "holes.tif")
    (tmp_path / "cut.png").write_bytes((tmp_path / "grey.png").read_bytes()[:3000])
    (tmp_path / "bad.las").write_bytes(b"LASF" + bytes(40))
    (tmp_path / "degrees.xyz").write_text("13.7 47.3 9\n13.8 47.3 9\n13.7 47.4 9\n13.8 47.4 9")
    with pytest.raises(CourtsideError, match=reason):
        loaded(tmp_path, ROUTE + text)


def test_a_rigs_course_is_beside_the_rig_and_an_arguments_in_the_working_folder(
    tmp_path, monkeypatch
):
    (lab := tmp_path / "lab").mkdir()
    course_file(lab, ROUTE)
    course_file(tmp_path, "route: [[0, 0], [0, 70]]")
    (lab / "rig.yaml").write_text("activities: {jogging: {course: course.yaml}}")
    monkeypatch.chdir(tmp_path)
    games = (
        Game.load("jogging", lab / "rig.yaml", **given) for given in ({}, {"course": "course.yaml"})
    )
    assert [game.settings.laid_out.route.length_m for game in games] == [100, 70]
