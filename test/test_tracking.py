"""Between a driver and TF: clocks, axes, glitches, dwell and prediction."""

import itertools
import math
import random
from pathlib import Path

import numpy as np
import pytest

from bench import pose_prediction
from bench.reference.swings import joint_track
from courtside_core.batch import Batch
from courtside_core.clock import LONGEST_GAP_NS, MS, SECOND
from courtside_core.frames import FrameTree
from courtside_core.pose import Pose, Transform
from courtside_core.state import DWELL, PAUSE_BUTTON
from courtside_devices.device_clock import DeviceClock
from courtside_devices.tracking import Sample
from hardware import Guard, worn
from tracker_node.dwell import Dwell

DATA = Path(__file__).parents[2] / "shared/data"
needs_swings = pytest.mark.skipif(not DATA.exists(), reason="the real swings are not here")
PERIOD_NS = SECOND // 120
EPOCH_NS = 1_800_000_000 * SECOND


def clock_errors_ms(device_ns_at, seconds=20, **options):
    clock, rng, arrival_ns, errors = DeviceClock(**options), random.Random(0), 0, []
    for count in range(120 * seconds):
        true_ns = EPOCH_NS + count * PERIOD_NS
        stall_ns = 200 * MS * (count % 500 == 250)
        arrival_ns = max(arrival_ns, true_ns + MS + stall_ns + int(rng.expovariate(1 / (4 * MS))))
        errors.append((clock.to_host_ns(device_ns_at(count), arrival_ns) - true_ns) / MS)
    return np.array(errors)


def test_device_time_is_recovered_through_jitter_stalls_and_drift():
    errors = clock_errors_ms(lambda count: int(count * PERIOD_NS * (1 - 1e-4)))
    assert np.abs(errors[120:] - 1).max() < 0.5


@pytest.mark.parametrize("change_ns", [-3600 * SECOND, -300 * MS, 300 * MS, 3600 * SECOND])
def test_a_corrupt_stamp_spoils_nothing_after_it_and_a_set_clock_is_followed(change_ns):
    corrupt = clock_errors_ms(lambda count: count * PERIOD_NS + change_ns * (count == 400))
    assert np.abs(corrupt[401:]).max() < 20
    was_set = clock_errors_ms(lambda count: count * PERIOD_NS + change_ns * (count >= 400))
    assert np.abs(was_set[520:]).max() < 2


def test_stamps_from_this_hosts_clock_are_kept():
    assert not clock_errors_ms(lambda count: EPOCH_NS + count * PERIOD_NS, may_be_ours=True).any()


def test_y_up_millimetres_become_z_up_metres():
    yawed = Pose((1000.0, 2000.0, 3000.0), (0.0, math.sin(0.25), 0.0, math.cos(0.25)))
    mounts = worn(up="y", units="mm")
    (placed,) = Batch(*mounts.place(mounts.numbered([Sample("Racquet", 5, yawed)]), 5)).transforms()
    assert placed[:3] == (5, "player1/station", "player1/racquet")
    pose = placed.parent_from_child
    assert pose.position == pytest.approx((1, -3, 2))
    assert pose.orientation == pytest.approx((0, 0, math.sin(0.25), math.cos(0.25)))


def smash(stamp_ns):
    """Half a metre from the shoulder, at up to 20 m/s and 40 rad/s."""
    angle = 2.0 * math.sin(20 * stamp_ns / SECOND)
    return Pose.from_rpy_deg((0, 0, 1), (0, 0, math.degrees(angle))) @ Pose((0.5, 0.0, 0.0))


def test_the_fastest_strokes_pass_with_samples_missing_or_stamped_in_bursts():
    stamps, gappy, bursty = range(1, 3 * SECOND, PERIOD_NS), Guard(), Guard()
    assert all(gappy.passes(t, smash(t)) for t in stamps if t // PERIOD_NS % 23 != 9)
    burst_ns = 50 * MS
    assert all(bursty.passes(t - t % -burst_ns + t % burst_ns // 100, smash(t)) for t in stamps)


@needs_swings
@pytest.mark.parametrize("name", ["forehands", "backhands"])
def test_real_swings_pass_at_the_end_of_a_racquet(name):
    _, positions, rotations = joint_track(DATA / f"swings/{name}.bvh", "RightWrist")
    guard, blades = Guard(), positions + rotations.apply((0, -0.2, 0))
    poses = map(Pose, map(tuple, blades), map(tuple, rotations.as_quat()))
    assert all(guard.passes(count * 10 * MS, pose) for count, pose in enumerate(poses))


@pytest.mark.parametrize("samples", [1, 5, 13, 60])
@pytest.mark.parametrize(
    "glitch", [Pose((2.0, 0, 0)), Pose((0, 0.3, 0)), Pose(orientation=(0.0, 0.0, 1.0, 0.0))]
)
def test_a_jump_never_lands_within_a_bridgeable_gap_of_a_true_pose(glitch, samples):
    guard, passed = Guard(), []
    for count in range(200):
        is_glitch = 50 <= count < 50 + samples
        pose = Pose((0.002 * count, 0.0, 1.0)) @ (glitch if is_glitch else Pose())
        if guard.passes(count * PERIOD_NS, pose):
            passed.append((count * PERIOD_NS, is_glitch))
    for (before_ns, was), (stamp_ns, now) in itertools.pairwise(passed):
        assert was == now or stamp_ns - before_ns > LONGEST_GAP_NS
    assert len(passed) >= 200 - min(samples, 15) - 15 * (samples > 14)


def test_dwell_presses_while_held_still_and_not_once_put_down():
    def presses(position_at):
        dwell = Dwell()
        pressed = (
            dwell.press(t, position_at(t / SECOND)) for t in range(0, 20 * SECOND, PERIOD_NS)
        )
        return [button for button in pressed if button is not None]

    assert presses(lambda s: (0.1 * s, 0.0, 1.0)) == []
    assert presses(lambda s: (0.005 * math.sin(9 * s), 0.0, 1.0)) == [DWELL] * 5
    assert presses(lambda s: (0.0, 0.0, 2.0)) == [PAUSE_BUTTON]


def predicted(pose_at, ahead_ms, rate_hz=120):
    frames, stamps = FrameTree(), range(SECOND, 0, -SECOND // rate_hz)
    for stamp_ns in reversed(stamps):
        frames.add(Transform(stamp_ns, "arena", "hand", pose_at(stamp_ns / SECOND)))
    return frames.pose("hand", SECOND + ahead_ms * MS)


@pytest.mark.parametrize("rate_hz", [20, 120, 1000])
@pytest.mark.parametrize("ahead_ms", [0, 3, 25, 60])
def test_steady_motion_and_turning_are_continued_exactly(ahead_ms, rate_hz):
    def steady(s):
        return Pose.from_rpy_deg((3 * s, -s, 1.0), (0, 0, 500 * s)) @ Pose.from_rpy_deg(
            (0, 0, 0), (40, 0, 0)
        )

    expected = steady(1 + ahead_ms / 1000)
    assert predicted(steady, ahead_ms, rate_hz).matrix() == pytest.approx(expected.matrix())


def test_far_ahead_the_racquet_coasts_to_rest_and_does_not_fly_away():
    x = [
        predicted(lambda s: Pose((5 * s - 5, 0, 0)), ms).position[0]
        for ms in (60, 100, 10**4, 10**7)
    ]
    assert x[0] < x[1] < x[2] == x[3] < 0.45


@needs_swings
def test_prediction_beats_the_thesis_on_swings_that_it_was_not_fitted_to():
    result = pose_prediction.summary(pose_prediction.measure(DATA / "swings/backhands.bvh"))
    assert result["ratio"] <= 0.75
