"""Scales, correlations and paired tests, by R's conventions.

NaN is a missing value going in. Coming out, it is a statistic that these data do not define.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from courtside_core.pose import Floats

_EXACT_BELOW = 50
DIGITS = 10  # means that differ only by rounding must tie


class Summary(NamedTuple):
    n: int
    mean: float = math.nan
    sd: float = math.nan
    margin: float = math.nan
    """Half the width of the mean's 95% confidence interval."""


class Reliability(NamedTuple):
    n: int
    alpha: float
    alpha_without: list[float]
    item_rest_r: list[float]


class Correlation(NamedTuple):
    n: int
    r: float = math.nan
    r_p: float = math.nan
    rho: float = math.nan
    rho_p: float = math.nan


class Paired(NamedTuple):
    n: int
    difference: float = math.nan
    t: float = math.nan
    t_p: float = math.nan
    d_z: float = math.nan
    v: float = math.nan
    v_p: float = math.nan
    rank_biserial: float = math.nan


def complete(*columns: Floats) -> Floats:
    """The rows that lack nothing."""
    table = np.column_stack(columns)
    return table[~np.isnan(table).any(axis=1)]


def row_means(columns: Sequence[Floats], least_share: float = 0.0) -> Floats:
    """Of what each row has, if that is at least this share of the columns."""
    table = np.column_stack(columns)
    present = (~np.isnan(table)).sum(axis=1)
    is_enough = present >= max(1.0, least_share * len(columns))
    return np.nansum(table, axis=1) / np.where(is_enough, present, np.nan)


def summary(values: Floats) -> Summary:
    values = values[~np.isnan(values)]
    if (n := len(values)) < 2:
        return Summary(n, *values.tolist())
    sd = float(values.std(ddof=1))
    return Summary(n, float(values.mean()), sd, float(stats.t.isf(0.025, n - 1)) * sd / n**0.5)


def reliability(items: Sequence[Floats]) -> Reliability:
    """Cronbach's alpha, over the people who answered every item."""
    table = complete(*items)
    rests = [np.delete(table, item, axis=1) for item in range(len(items))]
    with_rest = [correlation(table[:, i], rest.sum(axis=1)).r for i, rest in enumerate(rests)]
    return Reliability(len(table), _alpha(table), [_alpha(rest) for rest in rests], with_rest)


def correlation(first: Floats, second: Floats) -> Correlation:
    x, y = complete(first, second).round(DIGITS).T
    if len(x) < 3 or not (np.ptp(x) and np.ptp(y)):
        return Correlation(len(x))
    return Correlation(len(x), *map(float, (*stats.pearsonr(x, y), *stats.spearmanr(x, y))))


def paired(first: Floats, second: Floats) -> Paired:
    """Student's t and Wilcoxon's signed ranks for `first` less `second`, two-sided."""
    differences = complete(first - second).ravel().round(DIGITS)
    n, mean, sd, _ = summary(differences)
    result = Paired(n, mean)
    if n < 2:
        return result
    if np.ptp(differences):
        t, t_p = stats.ttest_1samp(differences, 0.0)
        result = result._replace(t=float(t), t_p=float(t_p), d_z=mean / sd)
    if len(moved := differences[differences != 0]):
        ranks = stats.rankdata(np.abs(moved))
        v = float(ranks[moved > 0].sum())
        is_exact = len(set(ranks)) == n < _EXACT_BELOW
        test = stats.wilcoxon(moved, correction=True, method="exact" if is_exact else "approx")
        result = result._replace(v=v, v_p=float(test.pvalue), rank_biserial=2 * v / ranks.sum() - 1)
    return result


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted for being one of these tests."""
    given = np.array(p_values, float)
    order = given.argsort()[: (~np.isnan(given)).sum()]
    given[order] = np.maximum.accumulate(given[order] * np.arange(len(order), 0, -1))
    return np.minimum(given, 1.0).tolist()


def _alpha(table: Floats) -> float:
    people, items = table.shape
    totals = table.sum(axis=1).round(DIGITS)
    if people < 3 or items < 2 or not np.ptp(totals):
        return math.nan
    return float(items / (items - 1) * (1 - table.var(axis=0).sum() / totals.var()))
