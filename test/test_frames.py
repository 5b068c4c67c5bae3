import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from courtside_core.clock import MS
from courtside_core.errors import CourtsideError
from courtside_core.frames import FrameTree
from courtside_core.pose import Pose, Transform


def random_pose(rng):
    return Pose(tuple(rng.normal(size=3)), tuple(Rotation.random(random_state=rng).as_quat()))


def matrix(position, rotation):
    return np.block([[rotation.as_matrix(), np.reshape(position, (3, 1))], [np.zeros(3), 1]])


def test_poses_agree_with_scipy():
    rng = np.random.default_rng(0)
    a, b = random_pose(rng), random_pose(rng)
    expected = matrix(a.position, Rotation.from_quat(a.orientation))
    assert a.matrix() == pytest.approx(expected)
    assert (a @ b.inverse()).matrix() == pytest.approx(expected @ np.linalg.inv(b.matrix()))
    urdf = Rotation.from_euler("xyz", (10, 20, 30), degrees=True)
    assert Pose.from_rpy_deg((1, 2, 3), (10, 20, 30)).matrix() == pytest.approx(
        matrix((1, 2, 3), urdf)
    )


def test_a_chain_of_fixed_and_moving_links_that_meets_the_arena_sideways():
    rng = np.random.default_rng(1)
    frames, stamps_ns = FrameTree(), np.arange(100, 200, 7) * MS
    fixed = {link: random_pose(rng) for link in (("world", "arena"), ("upper", "elbow"))}
    for link, pose in fixed.items():
        frames.add(Transform(0, *link, pose), static=True)
    moving = {}
    for link, period_ms in ((("world", "upper"), 8), (("elbow", "racquet"), 50)):
        times = np.arange(50, 300, period_ms) * MS
        poses = [random_pose(rng) for _ in times]
        for stamp_ns, pose in zip(times.tolist(), poses, strict=True):
            frames.add(Transform(stamp_ns, *link, pose))
        turns = Slerp(times, Rotation.from_quat([pose.orientation for pose in poses]))(stamps_ns)
        places = np.column_stack(
            [
                np.interp(stamps_ns, times, axis)
                for axis in np.transpose([p.position for p in poses])
            ]
        )
        moving[link] = [matrix(places[i], turns[i]) for i in range(len(stamps_ns))]

    assert frames.known_until_ns("racquet") == 250 * MS
    arena_from_world = np.linalg.inv(fixed["world", "arena"].matrix())
    for row, upper, racquet in zip(
        frames.track("racquet", stamps_ns), *moving.values(), strict=True
    ):
        expected = arena_from_world @ upper @ fixed["upper", "elbow"].matrix() @ racquet
        assert Pose.from_row(row).matrix() == pytest.approx(expected, abs=1e-9)


def sliding(*stamps_ms):
    frames = FrameTree()
    for stamp_ms in stamps_ms:
        frames.add(Transform(stamp_ms * MS, "arena", "hand", Pose((stamp_ms / 1000, 0.0, 0.0))))
    return frames


def test_nothing_is_invented_before_after_or_across_a_long_gap():
    x = sliding(100, 110, 500, 510).track("hand", np.array([99, 105, 300, 505, 511]) * MS)[:, 0]
    assert x == pytest.approx([math.nan, 0.105, math.nan, 0.505, math.nan], nan_ok=True)


def test_a_sample_older_than_the_newest_is_dropped():
    frames = sliding(100, 120)
    frames.add(Transform(110 * MS, "arena", "hand", Pose((9.0, 0.0, 0.0))))
    assert frames.pose("hand", 110 * MS).position[0] == pytest.approx(0.11)


def test_history_is_bounded_and_keeps_the_recent_past():
    x = sliding(*range(20_000)).track("hand", np.array([100, 17_000]) * MS)[:, 0]
    assert x == pytest.approx([math.nan, 17.0], nan_ok=True)


@pytest.mark.parametrize(
    "pose", [Pose((math.nan, 0, 0)), Pose((1e30, 0, 0)), Pose((0, 0, 0), (0, 0, 0, 0))]
)
def test_an_impossible_pose_is_refused(pose):
    with pytest.raises(CourtsideError, match="'hand'"):
        FrameTree().add(Transform(1, "arena", "hand", pose))


def test_a_loop_or_a_missing_link_means_no_pose():
    frames = FrameTree()
    for link in (("a", "b"), ("b", "a")):
        frames.add(Transform(1, *link, Pose()))
    assert frames.pose("a", 1) is None
    assert frames.known_until_ns("nowhere") is None
