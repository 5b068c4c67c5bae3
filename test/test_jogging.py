"""The treadmill, the gaits, and the check areas."""

from itertools import combinations

import numpy as np
import pytest

from bench.reference.outdoors import on_a_treadmill
from courtside_core.clock import SECOND
from courtside_sports.game import Game
from courtside_sports.jogging.gait import gait_at
from courtside_sports.jogging.treadmill import Treadmill
from outdoor_samples import Run


def readings_km_h(treadmill, skeletons):
    readings = []
    for skeleton in skeletons:
        treadmill.see(skeleton)
        speed_m_s = treadmill.speed_m_s(skeleton.stamp_ns)
        readings.append(np.nan if speed_m_s is None else 3.6 * speed_m_s)
    return np.array(readings)


@pytest.mark.parametrize("km_h", [0, 3, 6.5, 9, 12])
def test_the_belts_speed_comes_from_noisy_feet(km_h):
    seen = on_a_treadmill(km_h / 3.6, 6, np.random.default_rng(7))
    assert np.abs(readings_km_h(Treadmill(), seen)[120:] - km_h).max() < 0.5


def test_calibration_takes_out_a_cameras_wrong_scale():
    def stretched(km_h, seconds, after_s):
        for seen in on_a_treadmill(km_h / 3.6, seconds, np.random.default_rng(8), merged=False):
            yield seen._replace(
                stamp_ns=seen.stamp_ns + after_s * SECOND, joints=1.25 * seen.joints
            )

    treadmill = Treadmill(known_m_s=6 / 3.6)
    assert np.isnan(readings_km_h(treadmill, stretched(6, 12, 0))[:230]).all()
    assert readings_km_h(treadmill, stretched(10, 5, 12))[-1] == pytest.approx(10, abs=0.5)
    assert treadmill.speed_m_s(30 * SECOND) is None


def test_gaits_change_at_the_papers_speeds():
    speeds_km_h = 0, 1.49, 1.5, 5.49, 5.5, 7.49, 7.5, 20
    gaits = [gait for gait in ("standing", "walking", "jogging", "running") for _ in range(2)]
    assert [gait_at(km_h / 3.6) for km_h in speeds_km_h] == gaits


def test_check_areas_keep_eight_runners_apart_on_lines_of_their_own():
    run = Run(Game.load("jogging", rivals=6, pace_km_h=18), racers=(1, 3, 4, 5, 6, 7, 8))
    runners, sides_m = [r for r in run.world.race.racers if r.status == "racing"], []
    while run.racer.status == "racing":
        run.go(0.2, "speed_m_s=5")
        spots = np.array([runner.position for runner in runners])
        assert min(np.linalg.norm(a - b) for a, b in combinations(spots, 2)) > 0.7
        sides_m.append([runner.left_m for runner in runners])
    assert np.abs(sides_m).max() < run.world.course.width_m / 2
    assert np.ptp(sides_m, axis=0).min() > 0.1
    assert run.racer.time_s == pytest.approx(run.world.course.route.length_m / 5 + 5 / 4, abs=0.05)
