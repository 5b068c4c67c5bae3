"""The report's section on one step of play."""

import math
from itertools import combinations

import numpy as np

from courtside_core.pose import Floats
from courtside_study.page import Number, Page
from courtside_study.protocol import Step
from courtside_study.report.anova import Anova, mixed_anova, post_hoc
from courtside_study.report.cells import BARS, p_value, paired_table, plain
from courtside_study.report.plots import bars
from courtside_study.report.scores import Scores
from courtside_study.report.statistics import summary


def add_performance(page: Page, scores: Scores, step: Step) -> None:
    protocol, task = scores.protocol, scores.protocol.task(step.play)
    for measure, by_level in scores.totals(step).items():
        page.section(f"{plain(step.name)}: {plain(measure).lower()}")
        totals = {
            protocol.label(step.under, level) if level else "All": values
            for level, values in by_level.items()
        }
        rows = [(label, *summary(values)[:3]) for label, values in totals.items()]
        page.table(["", "n", "Mean", "SD"], rows, f"Of at most {task.most}.")
        if task.has_opponent:
            page.text("Opponents' scores depend on each other, so they are not tested.")
            continue
        page.figure(bars(list(totals), {"": totals}, (0, task.most), plain(measure)), BARS)
        for column in protocol.analysis.between:
            _add_group_plot(page, scores, totals, column, plain(measure), task.most)
        if len(totals) > 1:
            _add_anova(page, scores, totals, plain(step.under))
            pairs = {f"{a} \u2212 {b}": (totals[a], totals[b]) for a, b in combinations(totals, 2)}
            paired_table(page, pairs, "Pairs of conditions.")


def _factor(scores: Scores, column: str) -> tuple[str, dict[float, str]]:
    """Its name, and its groups' names."""
    question = next(each for each in scores.protocol.questions() if each.column == column)
    assert question.scale
    return plain(question.key), dict(enumerate(question.scale.labels, question.scale.first))


def _add_group_plot(
    page: Page, scores: Scores, totals: dict[str, Floats], column: str, meaning: str, most: int
) -> None:
    (name, labels), levels = _factor(scores, column), scores.data.numbers[column]
    played = ~np.isnan(np.column_stack(list(totals.values()))).all(axis=1)
    members = {labels[level]: played & (levels == level) for level in labels}
    groups = {f"{label} ({who.sum()})": who for label, who in members.items() if who.any()}
    if groups:
        series = {
            label: {group: values[who] for group, who in groups.items()}
            for label, values in totals.items()
        }
        caption = f"By {name.lower()}, with each group's size. {BARS}"
        page.figure(bars(list(groups), series, (0, most), meaning), caption)


def _add_anova(page: Page, scores: Scores, totals: dict[str, Floats], within: str) -> None:
    """With as many of the between-subject factors as these data can bear."""
    numbers, wanted = scores.data.numbers, scores.protocol.analysis.between
    for columns in (each for n in (2, 1, 0) for each in combinations(wanted, n)):
        table = np.column_stack([*totals.values(), *(numbers[column] for column in columns)])
        table = table[~np.isnan(table).any(axis=1)]
        measured = table[:, : len(totals)]
        between = dict(zip(columns, table[:, len(totals) :].T, strict=True))
        if all(len(set(levels)) > 1 for levels in between.values()):
            anova = mixed_anova(measured, between)
            if anova.effects:
                break
    else:
        page.notice("There is no ANOVA: too few people have every condition, or nothing varies.")
        return
    if left_out := [
        _factor(scores, column)[0].lower() for column in wanted if column not in between
    ]:
        page.notice(f"There are too few people or groups to test {' or '.join(left_out)}.")
    _add_effects(page, scores, anova, within)
    for column in between:
        name, labels = _factor(scores, column)
        rows = [
            (
                " \u2212 ".join(labels[level] for level in contrast.groups),
                Number("{}, {}".format(*contrast.sizes)),
                *(contrast.difference, contrast.hedges_g),
                *map(p_value, (contrast.gabriel_p, contrast.games_howell_p)),
            )
            for contrast in post_hoc(measured, between, column)
        ]
        titles = [name, "n", "Difference", "Hedges' g", "Gabriel p", "Games\u2013Howell p"]
        page.table(titles, rows, "Pairs of groups, on each person's mean over the conditions.")


def _add_effects(page: Page, scores: Scores, anova: Anova, within: str) -> None:
    rows = []
    for effect in anova.effects:
        names = [within] * effect.is_within + [_factor(scores, c)[0] for c in effect.between]
        tests = effect.f, p_value(effect.p), p_value(effect.corrected_p)
        df = Number(f"{effect.df}, {effect.error_df}")
        rows.append((" \u00d7 ".join(names), df, *tests, *effect[-2:]))
    caption = f"Mixed ANOVA of the {anova.n} people who lack nothing that it needs. "
    if anova.empty_cells:
        caption += f"Sums of squares are of type II, as {anova.empty_cells} cells are empty."
    else:
        caption += "Sums of squares are of type III."
    if not math.isnan(anova.mauchly_w):
        caption += (
            f" Mauchly's W is {anova.mauchly_w:.3f} (p {p_value(anova.mauchly_p)}), and "
            f"Greenhouse and Geisser's epsilon {anova.epsilon:.3f}."
        )
    titles = ["Effect", "df", "F", "p", "Corrected p", "Partial η²", "Generalised η²"]
    page.table(titles, rows, caption, decimals=3)
