"""Synthetic answers to any protocol: for trying the report, and as a template for a lab's sheet."""

import numpy as np

from courtside_study.protocol import Protocol, Question
from courtside_study.rows import Row

_MISSING_SHARE = 0.01


def synthetic_rows(protocol: Protocol, people: int, seed: int) -> list[Row]:
    """One hidden liking moves a person's answers, and each later condition is a little worse."""
    random, rows = np.random.default_rng(seed), []
    for number in range(1, people + 1):
        row: Row = {"participant": f"S{number:02}", "synthetic": True}
        liking, skill = random.normal(size=2)
        for step in protocol.steps:
            for question in protocol.questions(step):
                row[question.column] = _answer(protocol, question, liking, skill, random)
            for column, (measure, level) in protocol.totals(step).items():
                task = protocol.task(step.play)
                ease = 1.6 + 0.5 * skill - 1.2 * task.measures.index(measure)
                ease -= 0.55 * _place(protocol, step.under, level)
                row[column] = int(random.binomial(task.most, 1 / (1 + np.exp(-ease))))
        rows.append(row)
    return rows


def _place(protocol: Protocol, factor: str, level: str) -> int:
    return list(protocol.factors[factor]).index(level) if level else 0


def _answer(
    protocol: Protocol, question: Question, liking: float, skill: float, random: np.random.Generator
) -> int | str | None:
    column, step, _, item, scale, level = question
    if scale is None:
        return "A synthetic comment." if random.random() < 0.1 else None
    if item.must_be:
        return scale.value_of(item.must_be)
    if column in protocol.analysis.between:
        share = 0.5 + 0.15 * skill
    elif step.when:
        share = -0.02 - 0.08 * liking * (step.when == "after")
    else:
        share = 0.75 + 0.1 * liking - 0.12 * _place(protocol, item.per, level)
    share = float(np.clip(random.normal(share, 0.14), 0, 1))
    point = scale.first + round((1 - share if item.reverse else share) * (scale.last - scale.first))
    return None if random.random() < _MISSING_SHARE else point
