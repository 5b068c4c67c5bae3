"""Scores a posture by fuzzy rules, and says what would improve it. An activity gives the rules."""

from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
import skfuzzy

from courtside_core.body.skeleton import ELBOWS, NECK, SHOULDERS, SURE, TORSO, Skeleton
from courtside_core.pose import Floats

Term = Callable[[Floats], Floats]
Metrics = Mapping[str, float]

WINDOW = 30  # skeletons, over which advice is judged
_OUTPUT = np.linspace(0.0, 1.0, 201)
_FAR = 1e9
_OFTEN = 0.25  # of the time: a fault that is worth a word afterwards


def gauss(mean: float, deviation: float) -> Term:
    return lambda values: skfuzzy.gaussmf(values, mean, deviation)


def trapezoid(*corners: float) -> Term:
    return lambda values: skfuzzy.trapmf(values, corners)


def triangle(*corners: float) -> Term:
    return lambda values: skfuzzy.trimf(values, corners)


def ramp(none: float, full: float) -> Term:
    if none < full:
        return trapezoid(none, full, _FAR, _FAR)
    return trapezoid(-_FAR, -_FAR, full, none)


class Rule(NamedTuple):
    """It holds as far as each of its metrics is one of the terms named for it."""

    conditions: Mapping[str, str]
    """Such as {"knee": "medium", "arms": "low or high"}."""
    outcome: str


class Tip(NamedTuple):
    """Given while the metric, summed up over the last WINDOW skeletons, is out of bounds."""

    text: str
    metric: str
    least: float = -np.inf
    most: float = np.inf
    summary: Callable[[Sequence[float]], float] = lambda values: sum(values) / len(values)
    when: str = ""
    """The only circumstance in which it applies, such as a gait."""


class Technique(NamedTuple):
    measure: Callable[[Floats], Metrics]
    """From a skeleton's joints, in the station."""
    terms: Mapping[str, Mapping[str, Term]]
    outcomes: Mapping[str, Term]
    """Over 0 to 1."""
    rules: Sequence[Rule]
    inference: Literal["mamdani", "sugeno"]
    tips: Sequence[Tip] = ()

    def score(self, *postures: Metrics) -> float:
        """Their mean, from 0 to 100. A term takes them all at once, for the cost of one."""
        metrics = {name: np.array([each[name] for each in postures]) for name in self.terms}
        strengths = np.array([self._strengths(rule, metrics) for rule in self.rules]).T
        shapes = np.array([self.outcomes[rule.outcome](_OUTPUT) for rule in self.rules])
        return 100 * sum(self._crisp(shapes, each) for each in strengths) / len(postures)

    def _strengths(self, rule: Rule, metrics: Mapping[str, Floats]) -> Floats:
        degrees = [
            np.max([self.terms[name][term](metrics[name]) for term in any_of.split(" or ")], axis=0)
            for name, any_of in rule.conditions.items()
        ]
        return np.min(degrees, axis=0)

    def _crisp(self, shapes: Floats, strengths: Floats) -> float:
        """Mamdani's is a centre of gravity, and Sugeno's a weighted average."""
        if not strengths.any():
            return 0.0
        if self.inference == "sugeno":
            return float(np.average(_OUTPUT[np.argmax(shapes, axis=1)], weights=strengths))
        whole = np.minimum(shapes, strengths[:, None]).max(axis=0)
        return float(skfuzzy.centroid(_OUTPUT, whole / whole.max()))


class Verdict(NamedTuple):
    score: float
    advice: str
    mean_score: float
    usual_advice: str
    """For afterwards: the two faults that were seen most."""


class Coach:
    """Follows one person through one run."""

    def __init__(self, technique: Technique) -> None:
        self._technique = technique
        self._recent: deque[Metrics] = deque(maxlen=WINDOW)
        self._faults: Counter[str] = Counter()
        self._scores: list[float] = []

    def watch(self, skeleton: Skeleton) -> None:
        """A body that is partly hidden is not judged."""
        if skeleton.confidences.min() >= SURE:
            self._recent.append(self._technique.measure(skeleton.joints))

    def verdict(self, circumstance: str = "") -> Verdict | None:
        """On the last WINDOW skeletons, once there are so many new ones."""
        if len(self._recent) < WINDOW:
            return None
        recent = list(self._recent)
        self._recent.clear()
        self._scores.append(self._technique.score(*recent[::3]))
        faults = [
            tip.text
            for tip in self._technique.tips
            if tip.when in ("", circumstance)
            and not tip.least <= tip.summary([each[tip.metric] for each in recent]) <= tip.most
        ]
        self._faults.update(faults)
        often = _OFTEN * len(self._scores)
        usual = ". ".join(text for text, count in self._faults.most_common(2) if count >= often)
        mean = sum(self._scores) / len(self._scores)
        return Verdict(self._scores[-1], next(iter(faults), ""), mean, usual)


def angle_deg(one: Floats, other: Floats) -> float:
    """Between two directions, or the mean over rows of them."""
    lengths = np.sqrt((one * one).sum(axis=-1) * (other * other).sum(axis=-1)) + 1e-15
    return float(np.degrees(np.arccos((one * other).sum(axis=-1) / lengths)).mean())


def arm_side_deg(joints: Floats) -> float:
    """Between the upper arms and the trunk."""
    return angle_deg(joints[ELBOWS] - joints[SHOULDERS], joints[TORSO] - joints[NECK])
