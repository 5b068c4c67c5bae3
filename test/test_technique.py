"""The fuzzy scores, against the appendix's rules worked out with no fuzzy library."""

import math
from itertools import pairwise

import numpy as np
import pytest

from courtside_core.body.skeleton import HEAD, NECK, Skeleton
from courtside_sports.jogging.gait import joints_moving
from courtside_sports.jogging.technique import TECHNIQUE as JOGGING
from courtside_sports.outdoors.technique import WINDOW, Coach
from courtside_sports.skiing.technique import TECHNIQUE as SKIING


@pytest.mark.parametrize(
    ("angles", "good", "bad"),
    [
        # hips, elbow, arm side, lean, knee; then the rules that say high, and those that say low
        ((0, 90, 10, 0, 80), 1 + 1 + 1 + 1 + 1, 0),
        (
            (5, 60, 50, 10, 15),
            3 / 4 + 2 / 3 + 2 / 3 + 3 / 5 + 3 / 5,
            1 / 4 + 1 / 3 + 1 / 3 + 2 / 5 + 4 / 5,
        ),
        ((30, 135, 90, 40, 50), 0 + 1 / 2 + 0 + 0 + 1, 1 + 1 / 2 + 1 + 1 + 1 / 3),
    ],
)
def test_a_jogging_score_is_the_share_of_the_rules_that_approve(angles, good, bad):
    metrics = dict(zip(("hips", "elbow", "arm side", "lean", "knee"), angles, strict=True))
    assert JOGGING.score(metrics) == pytest.approx(100 * good / (good + bad))


def ski_score(knee, bending, arms, torso, legs, apart):
    def bell(value, mean, deviation):
        return math.exp(-(((value - mean) / deviation) ** 2) / 2)

    good = min(
        *(bell(knee, 140, 10), bell(bending, 130, 15), bell(arms, 40, 10)),
        *(bell(torso, 2, 5), bell(legs, 6, 5), bell(apart, 0.5, 0.6)),
    )
    bad = min(
        *(bell(knee, 170, 10), bell(bending, 170, 15), max(bell(arms, 10, 10), bell(arms, 70, 10))),
        *(bell(torso, 15, 5), bell(legs, 2, 5), bell(apart, 0.2, 0.6)),
    )
    slices = [(a + b) / 2 for a, b in pairwise(np.linspace(0, 1, 2001).tolist())]
    heights = [max(min(good, bell(x, 0.9, 0.1)), min(bad, bell(x, 0.1, 0.1))) for x in slices]
    return 100 * np.average(slices, weights=heights)


def test_a_skiing_score_is_the_centre_of_gravity():
    names = "knee", "bending", "arm side", "torso", "legs lean", "knee distance"
    postures = np.random.default_rng(5).uniform(
        (110, 90, 0, 0, 0, 0), (180, 180, 80, 25, 15, 1), (40, 6)
    )
    scores = [SKIING.score(dict(zip(names, each, strict=True))) for each in postures]
    together = SKIING.score(*(dict(zip(names, each, strict=True)) for each in postures))
    assert together == pytest.approx(sum(scores) / len(scores))
    assert scores == pytest.approx([ski_score(*each) for each in postures], abs=0.05)
    assert min(scores) < 25 < 75 < max(scores)
    # The whole bell about 0.9, cut off at 1, has its mean at 0.9 - 0.1 pdf(1) / cdf(1).
    ideal = dict(zip(names, (140, 130, 40, 2, 6, 0.5), strict=True))
    first_rule = SKIING._replace(rules=SKIING.rules[:1])
    assert first_rule.score(ideal) == pytest.approx(90 - 10 * 0.24197 / 0.84134, abs=0.01)


def test_the_metrics_of_a_figure_made_of_right_angles_and_diagonals():
    sides = [
        [(0.3, y, 1.3), (0.3, y, 1.0), (0.6, y, 1.0), (0, y, 1.0), (0.4, y, 0.6), (0.4, y, 0.0)]
        for y in (0.2, -0.2)
    ]
    joints = np.array([(0.5, 0, 1.5), (0.4, 0, 1.4), (0.2, 0, 1.2), *sides[0], *sides[1]])
    jogging = {"hips": 0, "elbow": 90, "arm side": 45, "knee": 45, "lean": 45}
    assert JOGGING.measure(joints) == pytest.approx(jogging, abs=1e-4)
    skiing = {"knee": 135, "bending": 90, "arm side": 45, "torso": 0, "legs lean": 0}
    skiing["knee distance"] = 0.4 / (0.6 + 0.4 * math.sqrt(2))
    assert SKIING.measure(joints) == pytest.approx(skiing, abs=1e-4)


def test_advice_comes_during_a_fault_and_again_afterwards():
    coach, verdicts = Coach(JOGGING), []
    for stoop_m in (0.0, 0.2, 0.0):
        for frame in range(WINDOW):
            assert coach.verdict("running") is None
            joints = joints_moving(3.0, frame / 22)
            joints[[HEAD, NECK], 0] += stoop_m
            coach.watch(Skeleton.acted(frame, joints))
            coach.watch(Skeleton(frame, 0 * joints, np.zeros(15)))
        verdicts.append(coach.verdict("running"))
    assert [verdict.advice for verdict in verdicts] == ["", "Run upright", ""]
    assert verdicts[1].score < verdicts[2].mean_score < verdicts[0].score - 3
    assert verdicts[2].usual_advice == "Run upright"
