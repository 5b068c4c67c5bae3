"""Skeletons, avatars and fused meshes."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from bench.reference.people import (
    clouds_of,
    distances_to,
    frames_of,
    real_people,
    ring_of_cameras,
    simulated_body,
)
from bench.skeleton import measure
from courtside_core.body.fusion import fused
from courtside_core.body.held_out import held_out_psnr_db
from courtside_core.body.merging import Merger
from courtside_core.body.skeleton import (
    BONES,
    ELBOWS,
    FEET,
    HANDS,
    HEAD,
    HIPS,
    JOINTS,
    KNEES,
    SHOULDERS,
    SURE,
    Skeleton,
)
from courtside_core.clock import MS
from courtside_core.errors import CourtsideError
from courtside_core.pose import Pose
from courtside_devices.bvh import read_skeletons
from courtside_sports.avatar import LOOKS, avatar
from courtside_sports.figure import joints_of
from skeleton_node.crowd import assigned

DATA = Path(__file__).parents[2] / "shared/data"
needs_data = pytest.mark.skipif(not DATA.exists(), reason="needs the measured data")
STANDING = joints_of(Pose((0.0, 0.0, 1.65)), None)
T_POSE = STANDING.copy()
T_POSE[ELBOWS], T_POSE[HANDS] = (
    STANDING[SHOULDERS] + [[0, y, 0], [0, -y, 0]] for y in (0.25, 0.47)
)


def view(at_ms, joints, confidence=0.9):
    return Skeleton(1000 * MS + at_ms * MS, joints, np.full(15, confidence))


def test_views_merge_by_confidence_and_flips_and_spikes_pass():
    merger, mirrored = Merger(), STANDING[[0, 1, 2, *range(9, 15), *range(3, 9)]]
    for frame in range(30):
        spiked = STANDING + 1.5 * (frame == 29) * (np.arange(15) == HANDS[0])[:, None]
        merger.add(view(33 * frame, mirrored))
        merger.add(view(33 * frame + 5, STANDING + 0.2, confidence=0.1))
        merger.add(view(33 * frame + 9, spiked))
    assert np.abs(merger.skeleton.joints - STANDING).max() < 0.01
    assert merger.skeleton.confidences.min() > 0.9


def test_an_unseen_limb_loses_its_confidence_and_leaves_tf():
    merger, hidden = Merger(), STANDING.copy()
    hidden[FEET] = np.nan
    for frame in range(30):
        merger.add(Skeleton.checked(*view(33 * frame, hidden if frame else STANDING)))
    frames = {link.child.removeprefix("player2/body/") for link in merger.skeleton.transforms(2)}
    assert set(JOINTS) - frames == {"left_foot", "right_foot"}


def test_a_t_pose_fixes_the_limbs_lengths():
    def forearm_m(pose):
        merger, stretched = Merger(), pose.copy()
        stretched[HANDS[0]] = pose[ELBOWS[0]] + (0.9, 0, 0)
        for frame in range(80):
            merger.add(view(33 * frame, pose if frame < 40 else stretched))
        return np.linalg.norm(np.subtract(*merger.skeleton.joints[[HANDS[0], ELBOWS[0]]]))

    assert forearm_m(T_POSE) == pytest.approx(0.22, rel=0.05)
    assert 0.3 < forearm_m(STANDING) < 0.36, "without one, only what no adult has is refused"


def test_two_players_who_share_a_tracker_each_keep_their_own_body():
    mergers = {1: Merger(), 2: Merger()}
    for frame in range(60):  # player 1 walks over player 2's station, who steps aside
        bodies = [(0, 3.0, 0), (0.9 * min(1, frame / 30), 1.0, 0), (0, frame / 55, 0)]
        seen = {
            n: [view(33 * frame, STANDING + at - (0, n - 1, 0)) for at in bodies] for n in (1, 2)
        }
        chosen = assigned(seen, mergers)
        assert chosen[1] is seen[1][2]
        assert chosen[2] is seen[2][1]
        for player, body in chosen.items():
            mergers[player].add(body)


BVH = """HIERARCHY
ROOT Hips { OFFSET 0 0 0 CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Head { OFFSET 0 70 0 CHANNELS 0 End Site { OFFSET 0 20 0 } }
SIDES}
MOTION
Frames: 2
Frame Time: 0.04
0 90 0 0 0 0 0 0
10 90 0 0 0 90 90 0
"""
SIDE = """JOINT rig:LeftArm { OFFSET +20 50 0 CHANNELS 1 Zrotation
  JOINT rig:LeftForeArm { OFFSET +30 0 0 CHANNELS 0
    JOINT rig:LeftHand { OFFSET +25 0 0 CHANNELS 0 } } }
JOINT LeftUpLeg { OFFSET +10 0 0 CHANNELS 0
  JOINT LeftLeg { OFFSET 0 -42 0 CHANNELS 0 JOINT LeftFoot { OFFSET 0 -42 0 CHANNELS 0 } } }
"""
BVH = BVH.replace("SIDES", SIDE + SIDE.replace("Left", "Right").replace("+", "-"))


def test_a_bvh_file_gives_the_joints_that_its_angles_mean(tmp_path):
    (tmp_path / "a.bvh").write_text(BVH.replace("\n", "\r\n"), "utf-8-sig")
    period_s, (first, second) = read_skeletons(tmp_path / "a.bvh")
    assert period_s == 0.04
    assert first.joints[HANDS] == pytest.approx(np.array([(0, 0.75, 1.4), (0, -0.75, 1.4)]))
    assert first.joints[HEAD] == pytest.approx((0, 0, 1.7))
    # Turned to the left, with the left arm raised.
    assert second.joints[HANDS] == pytest.approx(np.array([(-0.2, 0.1, 1.95), (0.75, 0.1, 1.4)]))


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("MOTION", "", "needs MOTION"),
        (" 90 90 0\n", "", "columns"),
        ("LeftLeg", "X", "left knee"),
        ("CHANNELS 1 Zrotation", "CHANNELS 0", "more values"),
        ("10 90", "nan 90", "finite"),
    ],
)
def test_a_bad_bvh_file_is_named_with_its_fault(tmp_path, old, new, fault):
    (tmp_path / "a.bvh").write_text(BVH.replace(old, new))
    with pytest.raises(CourtsideError, match=f"a.bvh.*{fault}"):
        read_skeletons(tmp_path / "a.bvh")


@needs_data
def test_three_blocked_cameras_halve_the_error_on_real_swings():
    assert measure(DATA / "swings/backhands.bvh")["ratio"] <= 0.5


@needs_data
def test_the_pose_model_finds_each_real_person():
    pose_model = pytest.importorskip(
        "courtside_devices.pose_model", reason="MediaPipe is the extra `pose`"
    )
    model = pose_model.PoseModel()
    for cloud, _ in real_people(DATA):
        joints, confidences = model.find(0, cloud)[1:]
        heights = [joints[each, 2].mean() for each in ([HEAD], SHOULDERS, HIPS, KNEES)]
        assert 1.4 < heights[0] < 1.9
        assert heights == sorted(heights, reverse=True)
        for bone, length_m in BONES.items():
            if confidences[list(bone)].min() > 2.5 * SURE:
                assert 0.5 < np.linalg.norm(np.subtract(*joints[list(bone)])) / length_m < 1.6


def test_the_avatars_skin_follows_a_bent_arm_without_tearing_at_any_detail():
    counts = []
    for distance_m in (1, 5, 20):
        bent = T_POSE.copy()
        bent[HANDS[0]] = bent[ELBOWS[0]] + (0.22, 0, 0)
        before, after = (avatar("a", pose, LOOKS[1], distance_m).shape for pose in (T_POSE, bent))
        moved = np.linalg.norm(after.vertices[:, :3] - before.vertices[:, :3], axis=1) > 1e-5
        assert before.vertices[moved, 1].min() > T_POSE[ELBOWS[0], 1] - 0.1, "only that forearm"
        assert np.linalg.norm(after.vertices[:, :3] - bent[HANDS[0]], axis=1).min() < 0.045
        was, now = (
            np.linalg.norm(np.diff(s.vertices[s.triangles, :3], axis=1), axis=2)
            for s in (before, after)
        )
        assert (now - was).max() < 0.06
        counts.append(len(after.triangles))
    assert counts[0] > 2 * counts[1] > 4 * counts[2]


@pytest.mark.parametrize("count", [2, 4])
def test_a_fused_mesh_is_closed_true_and_coloured(count):
    body, cameras = simulated_body(0), ring_of_cameras(count)
    points, triangles = fused(clouds_of(frames_of(body, cameras, 0.005), cameras))
    edges = Counter(zip(triangles.ravel(), np.roll(triangles, 1, axis=1).ravel(), strict=True))
    assert all(edges[b, a] == uses for (a, b), uses in edges.items())
    assert 0.05 < np.linalg.det(points[triangles, :3]).sum() / 6 < 0.12, "a person's volume"
    assert distances_to(body, points[:, :3]).mean() < 0.005
    blue, _, red = points.view(np.uint8)[np.abs(points[:, 2] - 0.7).argsort()[:50], 12:15].mean(
        axis=0
    )
    assert blue > 1.3 * red, "navy shorts"


def test_nothing_fuses_to_nothing():
    for cloud in (np.empty((0, 0, 4), np.float32), np.full((5, 5, 4), np.nan, np.float32)):
        assert not len(fused([cloud, cloud])[1])


def misplaced(cloud, error):
    matrix, moved = error.matrix(), cloud.copy()
    moved[..., :3] = cloud[..., :3] @ matrix[:3, :3].T + matrix[:3, 3]
    return moved


def test_a_misplaced_camera_fails_the_held_out_check():
    cameras, error = ring_of_cameras(4), Pose((0.0, 0.06, 0.06))
    clouds = clouds_of(frames_of(simulated_body(1), cameras, 0.005), cameras)
    pose = cameras[0].station_from_optical
    true_db = held_out_psnr_db(clouds, 0, pose)
    assert true_db > 14
    assert (
        held_out_psnr_db([misplaced(clouds[0], error), *clouds[1:]], 0, error @ pose) < true_db - 3
    )


@pytest.mark.parametrize("seed", range(2))
def test_roughly_placed_cameras_are_registered_to_the_first(seed):
    pairs = pytest.importorskip("courtside_core.calibration.camera_pairs", reason="needs Open3D")
    cameras, random = ring_of_cameras(4), np.random.default_rng(seed)
    clouds = dict(
        zip(
            "acbd", clouds_of(frames_of(simulated_body(seed), cameras, 0.003), cameras), strict=True
        )
    )
    errors = {
        n: Pose.from_rpy_deg(tuple(random.uniform(-0.05, 0.05, 3)), random.uniform(-2, 2, 3))
        for n in "bcd"
    }
    moves, residual_m = pairs.corrections(
        {n: misplaced(c, errors.get(n, Pose())) for n, c in clouds.items()}
    )
    assert residual_m < 0.005
    for name, error in errors.items():
        assert (moves[name] @ error).apply((0.0, 0.0, 1.2)) == pytest.approx((0, 0, 1.2), abs=0.008)
