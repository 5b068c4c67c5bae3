"""The statistics against R's numbers for the same data. from_r/expected.R made them."""

import json
import math
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from courtside_study.report import statistics
from courtside_study.report.anova import mixed_anova, post_hoc

FOLDER = Path(__file__).with_name("from_r")
DATA = np.genfromtxt(FOLDER / "synthetic.csv", delimiter=",", names=True)
R = json.loads((FOLDER / "expected.json").read_text())
SCORES = np.column_stack([DATA["y1"], DATA["y2"], DATA["y3"]])

pytestmark = pytest.mark.filterwarnings("error")


def as_in_r(expected, **tolerance):
    numbers = np.array(expected, float).tolist()
    return pytest.approx(numbers, nan_ok=True, **(tolerance or {"rel": 1e-7, "abs": 0}))


def effects(anova):
    return {":".join([*e.between, *"w" * e.is_within]): e[2:] for e in anova.effects}


def factors(*names):
    return {name: DATA[name] for name in names}


def test_alpha_with_each_item_deleted_and_answers_missing():
    found = statistics.reliability([DATA[f"q{n}"] for n in range(1, 7)])
    assert found.n < len(DATA)
    assert np.hstack(found).tolist() == as_in_r(np.hstack(R["reliability"]))


def test_a_mean_and_its_interval():
    assert statistics.summary(DATA["q1"]) == as_in_r(R["summary"])


def test_pearson_and_spearman():
    assert statistics.correlation(DATA["q1"], DATA["q2"]) == as_in_r(R["correlation"])


@pytest.mark.parametrize("pair", R["paired"])
def test_paired_t_and_wilcoxon_with_ties_and_without(pair):
    assert statistics.paired(*(DATA[name] for name in pair.split())) == as_in_r(R["paired"][pair])


def test_holms_adjustment_ignores_tests_that_could_not_be_made():
    p_values = [statistics.paired(*pair).t_p for pair in combinations(SCORES.T, 2)]
    assert statistics.holm([math.nan, *p_values]) == as_in_r([None, *R["holm"]])


def test_mixed_anova_with_unequal_groups():
    anova = mixed_anova(SCORES, factors("skill", "sex"))
    assert effects(anova) == {name: as_in_r(row) for name, row in R["full"].items()}
    assert anova[2:] == as_in_r([0, *R["sphericity"]])


def test_mixed_anova_with_empty_cells_as_the_thesis_had():
    anova = mixed_anova(SCORES, factors("skill", "gaming"))
    assert anova.empty_cells == 15 - len({*zip(DATA["skill"], DATA["gaming"], strict=True)}) > 0
    found = {name: row[:4] for name, row in effects(anova).items()}
    assert found == {name: as_in_r(row) for name, row in R["sparse"].items()}


def test_gabriel_and_games_howell():
    found = [contrast[2:] for contrast in post_hoc(SCORES, factors("skill", "gaming"), "skill")]
    assert found == [as_in_r(row, abs=2e-6) for row in R["post_hoc"]]


@pytest.mark.parametrize("people", [0, 1, 2, 5])
def test_too_few_or_identical_answers_give_no_statistic(people):
    same = np.full(people, 0.1)
    assert math.isnan(statistics.reliability([same, same]).alpha)
    assert math.isnan(statistics.correlation(same, np.arange(people)).r)
    assert np.isnan(statistics.paired(same * 3, same + 0.2)[2:]).all()
    assert not mixed_anova(np.full((people, 3), 15.0), {"group": np.arange(people) % 2}).effects
