"""A simulated person follows the prompts, in a room whose true layout the rig does not know."""

import numpy as np
import pytest

from courtside_core.calibration import procedures
from courtside_core.documents import Document
from courtside_core.errors import CourtsideError
from courtside_core.pose import Pose
from courtside_core.rig import Rig
from courtside_core.rig.camera import BODY_FROM_OPTICAL
from courtside_core.rig.editing import update_rig

RIG = """\
# Our lab.
trackers:
  Motive: {type: vrpn}   # upstairs
Player1:
  seat: tracked
  racquet:
    tracker: motive
    sensor: Racquet
    offset: &guess
      xyz: [0, 0, 0.1]  # by eye
  head: {tracker: motive, sensor: "Glasses", offset: *guess}

  # The camera is on loan.
  camera: {depth_topic: /d, info_topic: /i, placement: {}}
player2:
  seat: external
  robot: {base_frame: base, tool_frame: tool}  # the UR5
"""
ORIGIN = Pose.from_rpy_deg((-1.0, 1.5, 2.7), (2, -3, 115))
BLADE = Pose.from_rpy_deg((0.02, -0.01, 0.11), (30, 70, -20))
EYES = Pose.from_rpy_deg((0.06, 0.01, -0.12), (5, 25, -100))
CAMERA = Pose.from_rpy_deg((2.0, 0.3, 2.1), (3, 20, 170))
BASE = Pose.from_rpy_deg((0.5, -0.4, 0.7), (0, 1, 60))
FLOOR = [(0, 0, 0), (1.1, 0, 0), (0, 0.9, 0), (0.1, -1, 0), (-0.5, 0, 0)]
CORNERS = [(2, 1.3, 0.2), (1.8, -1.3, 0.2), (2, 1.3, 2.1), (1.8, -1.3, 2.1)]


def at(position, *rpy_deg):
    return Pose.from_rpy_deg(position, rpy_deg)


def touching(points):
    return [at(p, 150 + 9 * n, 20, 50 * n) @ Pose((0, 0, -0.078)) for n, p in enumerate(points)]


MUG = [at((1, 0, 0.8), 0, -90, 0), *(at((1, 0, 0.8), 0, -90, yaw) for yaw in (110, 250))]
MUG += [at((1, 0, 0.8), 0, 90, yaw) for yaw in (30, 200)] + [at((1, 0, 1), 0, 0, 40)]


class Person(procedures.Session):
    def __init__(self, path, blades, heads=(), player=1):
        document = Document(path)
        super().__init__(document.validate(Rig, document.content), player)
        self._blades, self._heads, self._random = (
            iter(blades),
            iter(heads),
            np.random.default_rng(0),
        )

    def hold(self, prompt, *sensors):
        self._blade = next(self._blades)
        worn = [
            self._blade @ BLADE.inverse(),
            *(next(self._heads) @ EYES.inverse() for _ in sensors[1:]),
        ]
        return [ORIGIN.inverse() @ Pose(tuple(self._random.normal(0, 5e-4, 3))) @ p for p in worn]

    def frame_now(self, frame, base):
        return Pose(BASE.inverse().apply(self._blade.apply((0, 0, 0.078))))

    def cloud_now(self):
        """A ray-cast blade, with a body behind it and a wall behind that."""
        u, v = np.meshgrid(np.linspace(-0.6, 0.6, 320), np.linspace(-0.45, 0.45, 240))
        rays = np.dstack([u, v, 1 + 0 * u])
        blade = (CAMERA @ BODY_FROM_OPTICAL).inverse() @ self._blade @ Pose((0.005, 0, 0))
        centre, normal = np.array(blade.position), np.array(blade.turn((1, 0, 0)))
        depth, behind = (centre @ normal) / (rays @ normal), centre[2] + 0.4
        body = np.where(np.abs(u * behind - centre[0]) < 0.25, behind, 5.0)
        depth = np.where(
            np.linalg.norm(rays * depth[..., None] - centre, axis=2) < 0.078, depth, body
        )
        return (rays * (depth + self._random.normal(0, 0.003, u.shape))[..., None]).astype(
            np.float32
        )


def carry_out(path, procedure, *poses, **options):
    changes, residual_m = procedure(Person(path, *poses, **options))
    update_rig(path, changes)
    document = Document(path)
    return document.validate(Rig, document.content), residual_m


def assert_near(found, true, metres=0.003):
    assert found.position == pytest.approx(true.position, abs=metres)
    assert found.matrix()[:3, :3] == pytest.approx(true.matrix()[:3, :3], abs=0.01)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "rig.yaml").write_text(RIG)
    return tmp_path / "rig.yaml"


@pytest.fixture
def calibrated(path):
    carry_out(path, procedures.blade, MUG)
    carry_out(path, procedures.station, touching(FLOOR))
    return path


def test_blade_then_station_recover_the_truth_and_keep_the_files_comments(path):
    rig, residual_m = carry_out(path, procedures.blade, MUG)
    assert_near(rig.player1.racquet.offset.pose, BLADE)
    assert 0 < residual_m < 0.002
    assert rig.player1.head.offset.xyz == (0, 0, 0.1), "it only shared an anchor"
    rig, _ = carry_out(path, procedures.station, touching(FLOOR))
    assert_near(rig.player1.station_from_tracker("motive"), ORIGIN, 0.005)
    for kept in (
        "# Our lab.",
        "# upstairs",
        "# by eye",
        "on loan",
        "# the UR5",
        '"Glasses"',
        "Player1",
    ):
        assert kept in path.read_text()


def test_a_screen_is_the_best_rectangle_and_a_slip_shows_in_the_residual(calibrated):
    def front(session):
        return procedures.screen(session, "front")

    rig, residual_m = carry_out(calibrated, front, touching(CORNERS))
    screen = rig.player1.display.front
    found = screen.lower_left, screen.lower_right, screen.upper_left
    assert np.array(found) == pytest.approx(np.array(CORNERS[:3]), abs=0.005)
    assert residual_m < 0.002
    assert front(Person(calibrated, touching([*CORNERS[:3], (1.8, -1.2, 2.1)])))[1] > 0.02


def test_head_marker_to_eyes(calibrated):
    heads = [at((0, 0, 1.6), 0, *look) for look in ((0, 0), (0, 50), (0, -50), (30, 0))]
    noses = touching([head.apply((0.015, 0, 0)) for head in heads])
    rig, _ = carry_out(calibrated, procedures.head, noses, heads)
    assert_near(rig.player1.head.offset.pose, EYES)


def test_a_robots_base_with_the_other_players_racquet(calibrated):
    update_rig(calibrated, procedures.placed(ORIGIN, "player2", "origins", "motive"))
    points = [(1, 0, 1), (1, 0.5, 1), (0.6, 0, 1.4), (1.2, -0.4, 0.9), (0.8, 0.2, 1.1)]
    rig, _ = carry_out(calibrated, procedures.robot, touching(points), player=2)
    assert_near(rig.player2.robot.base.pose, BASE)


def test_a_camera_from_no_first_guess(calibrated):
    pytest.importorskip("open3d", reason="Open3D is the large extra `calibrate`")
    from courtside_core.calibration.camera import camera

    places = [
        (0.3, 1, 1.9),
        (0.3, -0.2, 1.9),
        (0.4, -0.2, 1),
        (0.4, 1, 1),
        (1.1, 0.4, 1.7),
        (-0.3, 0.6, 1.3),
    ]
    blades = [at(place, 0, -25 + 4 * n, 20 - 9 * n) for n, place in enumerate(places)]
    rig, residual_m = carry_out(calibrated, camera, blades)
    assert_near(rig.player1.camera.placement.pose, CAMERA, 0.01)
    assert residual_m < 0.005


@pytest.mark.parametrize(
    ("procedure", "blades", "reason"),
    [
        (procedures.blade, [MUG[0]] * 6, "differ too little"),
        (procedures.blade, [*MUG[:2], MUG[3], MUG[2], *MUG[4:]], "red face up three times"),
        (procedures.blade, [*MUG[:5], MUG[0]], "not upright"),
        (procedures.station, touching([(x, 0, 0) for x in range(5)]), "in a line"),
        (procedures.station, touching([(x, -y, 0) for x, y, _ in FLOOR]), "swapped"),
        (procedures.station, touching([(x, 0, y) for x, y, _ in FLOOR]), "`up`"),
        (procedures.station, touching(100 * np.array(FLOOR)), "`units`"),
        (lambda s: procedures.screen(s, "x"), touching([CORNERS[n] for n in (1, 0, 3, 2)]), "away"),
        (lambda s: procedures.screen(s, "x"), touching([CORNERS[0]] * 4), "too close"),
    ],
)
def test_degenerate_input_is_refused(calibrated, procedure, blades, reason):
    with pytest.raises(CourtsideError, match=reason):
        procedure(Person(calibrated, blades))


def test_a_change_that_would_spoil_the_rig_leaves_it_untouched(path):
    with pytest.raises(CourtsideError, match="required"):
        update_rig(path, {("player1", "display", "screens", "x", "lower_left"): (0, 0, 0)})
    assert path.read_text() == RIG
    assert list(path.parent.iterdir()) == [path]
