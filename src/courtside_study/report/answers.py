"""The report's section on one questionnaire."""

from itertools import combinations

import numpy as np

from courtside_core.pose import Floats
from courtside_study.page import Page
from courtside_study.protocol import Step, joined
from courtside_study.questions import Questionnaire
from courtside_study.report.cells import BARS, paired_table, plain
from courtside_study.report.plots import bars
from courtside_study.report.scores import Scores, before_and_after
from courtside_study.report.statistics import reliability, summary

_WORTH_SAYING = 0.005


def add_questionnaire(page: Page, scores: Scores, steps: list[Step]) -> None:
    form = scores.protocol.questionnaires[steps[0].ask]
    page.section(plain(steps[0].ask))
    if form.scored:
        _add_scores(page, scores, form, steps)
    if times := before_and_after(steps):
        _add_change(page, scores, form, *times)
    for step in steps:
        if len(steps) > 1:
            page.heading(plain(step.name))
        elif form.scored:
            _add_item_plots(page, scores, form, step)
        _add_items(page, scores, form, step)
        for factor in scores.protocol.factors:
            _add_conditions(page, scores, form, step, factor)


def _label(form: Questionnaire, key: str) -> str:
    return plain(key) + " (reversed)" * form.items[key].reverse


def _limits(scores: Scores, step: Step) -> tuple[int, int]:
    scales = [question.scale for question in scores.protocol.questions(step) if question.scale]
    return min(scale.first for scale in scales), max(scale.last for scale in scales)


def _add_scores(page: Page, scores: Scores, form: Questionnaire, steps: list[Step]) -> None:
    rows = []
    for step in steps:
        kept = list(scores.kept(step).values())
        alpha = reliability(kept)[:2] if kept else (None, None)
        rows.append((plain(step.name), len(kept), *summary(scores.score(step))[:3], *alpha[::-1]))
    caption = "Scores from {} to {}.".format(*_limits(scores, steps[0]))
    if dropped := [key for key in form.items if joined(steps[0].ask, key) in scores.dropped]:
        caption += f" Dropped on request: {', '.join(map(plain, dropped)).lower()}."
    titles = ["", "Items", "n", "Mean", "SD", "Cronbach's alpha", "n with every item"]
    page.table(titles, rows, caption, decimals=3)


def _add_change(page: Page, scores: Scores, form: Questionnaire, before: Step, after: Step) -> None:
    earlier, later = scores.items(before), scores.items(after)
    if form.scored:
        pair = scores.score(after), scores.score(before)
        change = (pair[0] - pair[1]).round(10)
        page.text(f"The score rose for {(change > 0).sum()} and fell for {(change < 0).sum()}.")
        paired_table(page, {"Score": pair}, "After less before.")
    pairs = {plain(key): (later[key], earlier[key]) for key in earlier if key in later}
    paired_table(page, pairs, "Each item, after less before.")


def _add_item_plots(page: Page, scores: Scores, form: Questionnaire, step: Step) -> None:
    items, limits = scores.items(step), _limits(scores, step)
    groups: dict[str, dict[str, Floats]] = {}
    for key, values in items.items():
        groups.setdefault(form.items[key].group or "Other", {})[_label(form, key)] = values
    figure = bars([_label(form, key) for key in items], groups, limits, "Score")
    page.figure(figure, f"By item. {BARS}")
    names = dict.fromkeys(filter(None, (form.items[key].group for key in scores.kept(step))))
    if len(names) > 1:
        by_group = {name: scores.score(step, name) for name in names}
        page.figure(bars(list(names), {"": by_group}, limits, "Score"), f"By group. {BARS}")


def _add_items(page: Page, scores: Scores, form: Questionnaire, step: Step) -> None:
    items, kept = scores.items(step), scores.kept(step)
    titles = ["Item", "Wording", "n", "Mean", "SD"]
    rows = {
        key: [_label(form, key), form.items[key].text, *summary(values)[:3]]
        for key, values in items.items()
    }
    caption = ""
    if form.scored and kept:
        found = reliability(list(kept.values()))
        by_key = dict(zip(kept, zip(*found[2:], strict=True), strict=True))
        titles += ["Alpha without it", "r with the rest"]
        rows = {key: [*row, *by_key.get(key, (None, None))] for key, row in rows.items()}
        limit = found.alpha + _WORTH_SAYING
        if weak := [plain(key) for key, (without, _) in by_key.items() if without > limit]:
            caption = f"Alpha would rise without: {', '.join(weak).lower()}."
    page.table(titles, rows.values(), caption, decimals=3)


def _add_conditions(
    page: Page, scores: Scores, form: Questionnaire, step: Step, factor: str
) -> None:
    rated: dict[str, dict[str, Floats]] = {}
    for question in scores.protocol.questions(step):
        if question.scale and question.item.per == factor:
            label = scores.protocol.label(factor, question.level)
            rated.setdefault(label, {})[_label(form, question.key)] = scores.answers(question)
    if all(np.isnan(values).all() for items in rated.values() for values in items.values()):
        return
    page.heading(f"By {plain(factor).lower()}")
    rows = list(next(iter(rated.values())))
    page.figure(bars(rows, rated, _limits(scores, step), "Score"), BARS)
    for first, second in combinations(rated, 2):
        pairs = {row: (rated[first][row], rated[second][row]) for row in rows}
        paired_table(page, pairs, f"'{first}' less '{second}'.")
