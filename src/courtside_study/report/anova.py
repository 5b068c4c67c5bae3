"""Mixed ANOVA and its post-hoc tests, for groups of any size and designs with empty cells."""

import math
from collections.abc import Iterable, Mapping
from functools import reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import integrate, linalg, special, stats

from courtside_core.pose import Floats

_NOTHING = 1e-9  # a sum of squares that is only rounding

_Term = tuple[str, ...]


class Effect(NamedTuple):
    between: _Term
    is_within: bool
    df: int
    error_df: int
    f: float
    p: float
    corrected_p: float
    """By Greenhouse and Geisser; NaN between subjects."""
    partial_eta2: float
    generalised_eta2: float


class Anova(NamedTuple):
    n: int
    effects: list[Effect]
    empty_cells: int = 0
    """With none, sums of squares are of type III. With any, that is undefined and they are II."""
    epsilon: float = math.nan
    mauchly_w: float = math.nan
    mauchly_p: float = math.nan


class Contrast(NamedTuple):
    groups: tuple[float, float]
    sizes: tuple[int, int]
    difference: float
    hedges_g: float
    gabriel_p: float
    games_howell_p: float


class _Design:
    def __init__(self, factors: Mapping[str, Floats], people: int) -> None:
        coded = {name: _effect_coded(levels) for name, levels in factors.items()}
        self._columns = {
            term: reduce(_crossed, (coded[name] for name in term), np.ones((people, 1)))
            for size in range(len(coded) + 1)
            for term in combinations(coded, size)
        }
        self.terms = list(self._columns)
        cells = self.fit(self.terms, np.zeros(people))[1]
        self.error_df = people - cells
        self.empty_cells = sum(columns.shape[1] for columns in self._columns.values()) - cells

    def fit(self, terms: Iterable[_Term], scores: Floats) -> tuple[Floats, int]:
        """The residuals, and the number of parameters."""
        model = np.hstack([np.empty((len(scores), 0)), *(self._columns[term] for term in terms)])
        weights, _, rank, _ = np.linalg.lstsq(model, scores, rcond=1e-9)
        return scores - model @ weights, int(rank)

    def explained(self, term: _Term, scores: Floats) -> tuple[float, int]:
        """A term's sum of squares, and its degrees of freedom for one column of scores."""
        others = [other for other in self.terms if other != term]
        if self.empty_cells:
            others = [other for other in others if not set(term) <= set(other)]
        (before, fewer), (after, more) = self.fit(others, scores), self.fit([*others, term], scores)
        return float(((before - after) ** 2).sum()), more - fewer


def mixed_anova(scores: Floats, between: Mapping[str, Floats]) -> Anova:
    """`scores` has a row for each person and a column for each condition, with nothing missing."""
    people, conditions = scores.shape
    design = _Design(between, people) if people else None
    if design is None or design.error_df < 1:
        return Anova(people, [])
    strata = {
        False: scores.sum(axis=1, keepdims=True) / math.sqrt(conditions),
        True: scores @ linalg.helmert(conditions).T,
    }
    residuals = {is_within: design.fit(design.terms, y)[0] for is_within, y in strata.items()}
    errors = {is_within: float((left**2).sum()) for is_within, left in residuals.items()}
    sphericity = _sphericity(residuals[True], design.error_df) if errors[True] > _NOTHING else ()
    effects = []
    for is_within, y in strata.items():
        for term in design.terms[0 if is_within else 1 :]:
            squares, df = design.explained(term, y)
            if not df or errors[is_within] < _NOTHING:
                continue
            df, error_df = df * y.shape[1], design.error_df * y.shape[1]
            f = (squares / df) / (errors[is_within] / error_df)
            epsilon = sphericity[0] if is_within and sphericity else math.nan
            p, corrected_p = (float(stats.f.sf(f, df * e, error_df * e)) for e in (1.0, epsilon))
            sizes = (squares / (squares + e) for e in (errors[is_within], sum(errors.values())))
            effects.append(Effect(term, is_within, df, error_df, f, p, corrected_p, *sizes))
    return Anova(people, effects, design.empty_cells, *sphericity)


def post_hoc(scores: Floats, between: Mapping[str, Floats], factor: str) -> list[Contrast]:
    """Each pair of one factor's groups, on each person's mean over the conditions.

    Gabriel's test takes its error from the whole design. Games and Howell's pools nothing.
    """
    means, levels = scores.mean(axis=1), between[factor]
    design = _Design(between, len(means))
    error = float((design.fit(design.terms, means)[0] ** 2).sum())
    groups = {float(level): means[levels == level] for level in np.unique(levels)}
    pairs = list(combinations(groups, 2))
    contrasts = []
    for pair in pairs:
        first, second = groups[pair[0]], groups[pair[1]]
        difference, gabriel_p = float(first.mean() - second.mean()), math.nan
        if error > _NOTHING:
            reach = sum(math.sqrt(error / design.error_df / 2 / len(g)) for g in (first, second))
            gabriel_p = _largest_modulus_sf(abs(difference) / reach, len(pairs), design.error_df)
        tests = _hedges_g(first, second), gabriel_p, _games_howell(first, second, len(groups))
        contrasts.append(Contrast(pair, (len(first), len(second)), difference, *tests))
    return contrasts


def _effect_coded(levels: Floats) -> Floats:
    is_level = (levels[:, None] == np.unique(levels)).astype(float)
    return is_level[:, :-1] - is_level[:, -1:]


def _crossed(first: Floats, second: Floats) -> Floats:
    return (first[:, :, None] * second[:, None, :]).reshape(len(first), -1)


def _sphericity(residuals: Floats, df: int) -> tuple[float, ...]:
    """Greenhouse and Geisser's epsilon; then Mauchly's W and its p, where there is a test."""
    variances, size = np.linalg.eigvalsh(residuals.T @ residuals), residuals.shape[1]
    epsilon = float(variances.sum() ** 2 / (size * (variances**2).sum()))
    if size < 2 or variances.min() < _NOTHING:
        return (epsilon,)
    w = float(np.prod(variances / variances.mean()))
    chi2 = -(df - (2 * size**2 + size + 2) / (6 * size)) * math.log(w)
    return epsilon, w, float(stats.chi2.sf(chi2, size * (size + 1) // 2 - 1))


def _largest_modulus_sf(value: float, count: int, df: int) -> float:
    """The studentised maximum modulus: `count` normal deviates over one estimate of their scale."""

    def exceeds(quantile: float) -> float:
        scale = math.sqrt(special.chdtri(df, quantile) / df)
        return 1 - math.erf(value * scale / math.sqrt(2)) ** count

    return integrate.quad(exceeds, 0, 1, epsabs=1e-7, limit=200)[0]


def _hedges_g(first: Floats, second: Floats) -> float:
    df = len(first) + len(second) - 2
    squares = first.var() * len(first) + second.var() * len(second)
    if df < 2 or squares < _NOTHING:
        return math.nan
    return float((first.mean() - second.mean()) / math.sqrt(squares / df) * (1 - 3 / (4 * df - 1)))


def _games_howell(first: Floats, second: Floats, groups: int) -> float:
    if min(len(first), len(second)) < 2 or first.var() + second.var() < _NOTHING:
        return math.nan
    a, b = (group.var(ddof=1) / len(group) for group in (first, second))
    df = (a + b) ** 2 / (a**2 / (len(first) - 1) + b**2 / (len(second) - 1))
    q = abs(first.mean() - second.mean()) / math.sqrt((a + b) / 2)
    return float(stats.studentized_range.sf(q, groups, df))
