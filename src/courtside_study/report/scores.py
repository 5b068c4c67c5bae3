"""Scores questionnaires: reverses items, averages over conditions, and drops items on request."""

from collections.abc import Collection

import numpy as np

from courtside_core.errors import CourtsideError, not_one_of
from courtside_core.pose import Floats
from courtside_study.protocol import Question, Step, joined
from courtside_study.report.dataset import Dataset
from courtside_study.report.statistics import row_means

LEAST_SHARE = 0.5  # of its items that a person must answer to have a score


class Scores:
    def __init__(self, data: Dataset, dropped: Collection[str] = ()) -> None:
        """`dropped` names items as QUESTIONNAIRE_ITEM."""
        self.data, self.protocol, self.dropped = data, data.protocol, set(dropped)
        forms = self.protocol.questionnaires
        choices = [joined(name, key) for name, f in forms.items() if f.scored for key in f.items]
        for name in self.dropped.difference(choices):
            raise CourtsideError(f"--drop: '{name}' is no scored item. {not_one_of(name, choices)}")

    def forms(self) -> dict[str, list[Step]]:
        """The steps in which each questionnaire was answered with numbers, screening apart."""
        forms: dict[str, list[Step]] = {}
        for step in self.protocol.steps:
            if self.items(step) and not self.protocol.questionnaires[step.ask].screening:
                forms.setdefault(step.ask, []).append(step)
        return forms

    def answers(self, question: Question) -> Floats:
        values, scale = self.data.numbers[question.column], question.scale
        return scale.first + scale.last - values if scale and question.item.reverse else values

    def items(self, step: Step) -> dict[str, Floats]:
        """Those that anyone answered. One asked for each condition counts once, as its mean."""
        columns: dict[str, list[Floats]] = {}
        for question in self.protocol.questions(step):
            if question.scale and not np.isnan(self.data.numbers[question.column]).all():
                columns.setdefault(question.key, []).append(self.answers(question))
        return {key: row_means(each) for key, each in columns.items()}

    def kept(self, step: Step) -> dict[str, Floats]:
        items = self.items(step).items()
        return {key: values for key, values in items if joined(step.ask, key) not in self.dropped}

    def score(self, step: Step, group: str | None = None) -> Floats:
        items = self.protocol.questionnaires[step.ask].items
        columns = [v for key, v in self.kept(step).items() if group in (None, items[key].group)]
        return row_means(columns or [np.full(len(self.data.codes), np.nan)], LEAST_SHARE)

    def totals(self, step: Step) -> dict[str, dict[str, Floats]]:
        """By measure and condition, for the measures that anyone has."""
        totals: dict[str, dict[str, Floats]] = {}
        for column, (measure, level) in self.protocol.totals(step).items():
            if not np.isnan(self.data.numbers[column]).all():
                totals.setdefault(measure, {})[level] = self.data.numbers[column]
        return totals


def before_and_after(steps: list[Step]) -> tuple[Step, Step] | None:
    when = {step.when: step for step in steps}
    return (when["before"], when["after"]) if {"before", "after"} <= when.keys() else None
