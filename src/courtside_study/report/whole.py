"""Puts the report together: the data, the answers, the play, correlations and comments."""

from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import combinations, product
from typing import Any

import numpy as np

from courtside_core.pose import Floats
from courtside_study.page import Page
from courtside_study.report.answers import add_questionnaire
from courtside_study.report.cells import p_value, plain
from courtside_study.report.dataset import Dataset
from courtside_study.report.performance import add_performance
from courtside_study.report.scores import Scores, before_and_after
from courtside_study.report.statistics import correlation, holm
from courtside_study.schedule import title_of

_METHOD = (
    "Reversed items are turned round first, and an item that was rated for each condition counts "
    "once, as its mean. A score is the mean of a person's items, if they answered at least half. "
    "Nothing is imputed: each result gives its own n, and a dash means that these data do not "
    "define it. Tests are two-sided. 'Holm p' allows for the other tests in its table."
)
_Pairs = list[tuple[tuple[str, Floats], tuple[str, Floats]]]


def make_report(data: Dataset, dropped: Collection[str] = ()) -> Page:
    scores, protocol = Scores(data, dropped), data.protocol
    page = Page(protocol.title + " (synthetic data)" * data.is_synthetic)
    if data.is_synthetic:
        page.notice("These data are synthetic. They say nothing about people.")
    page.section("Data")
    page.text(f"Participants: {len(data.codes)}. {protocol.wording}")
    page.text(_METHOD)
    for note in data.notes:
        page.notice(note)
    _add_orders(page, data)
    _add_trials(page, data)
    for steps in scores.forms().values():
        add_questionnaire(page, scores, steps)
    for step in (step for step in protocol.steps if step.play):
        add_performance(page, scores, step)
    _add_correlations(page, scores)
    _add_comments(page, data)
    return page


def _add_orders(page: Page, data: Dataset) -> None:
    rows = [
        (" \u2192 ".join(data.protocol.label(factor, level) for level in order.split()), count)
        for factor in data.protocol.factors
        for order, count in sorted(Counter(data.texts.get(f"order_{factor}", [])).items())
    ]
    if rows:
        page.table(["Order", "Participants"], rows, "Counterbalancing.")


def _add_trials(page: Page, data: Dataset) -> None:
    steps = {step.name: step for step in data.protocol.steps}
    by_block: dict[str, list[dict[str, Any]]] = defaultdict(list)
    repeated = {}
    for trial in data.trials:
        title = title_of(data.protocol, steps[str(trial["step"])], str(trial["condition"]))
        if trial["counts"]:
            by_block[title].append(trial)
        elif trial["reason"]:
            repeated[trial["participant"], title, trial["attempt"]] = trial["reason"]

    def median(trials: list[dict[str, Any]], name: str) -> float | None:
        values = [trial[name] for trial in trials if trial.get(name) is not None]
        return float(np.median(values)) if values else None

    rows = [
        (
            *(title, len(trials)),
            sum(
                bool(trial.get("racquet_lost_ms") or trial.get("head_lost_ms")) for trial in trials
            ),
            *(median(trials, name) for name in ("tracker_latency_ms", "display_latency_ms")),
        )
        for title, trials in sorted(by_block.items())
    ]
    if rows:
        titles = ["Block", "Trials", "With tracking loss", "Tracker latency", "Display latency"]
        caption = f"Medians in ms, at the render quality '{data.protocol.quality}'."
        page.table(titles, rows, caption, decimals=1)
    if repeated:
        titles = ["Participant", "Block", "Attempt", "Reason"]
        page.table(titles, [(*k, v) for k, v in repeated.items()], "Attempts that do not count.")


def _add_correlations(page: Page, scores: Scores) -> None:
    protocol = scores.protocol
    scales: dict[str, Floats] = {}
    items: dict[str, Floats] = {}
    others: dict[str, Floats] = {}
    for name, steps in scores.forms().items():
        is_scored = protocol.questionnaires[name].scored
        if (times := before_and_after(steps)) and is_scored:
            scales[f"{plain(name)} change"] = scores.score(times[1]) - scores.score(times[0])
            continue
        for step in steps:
            scales |= {plain(step.name): scores.score(step)} if is_scored else {}
            named = {
                f"{plain(step.name)}: {plain(k).lower()}": v for k, v in scores.items(step).items()
            }
            (items if is_scored else others).update(named)
    play = {
        f"{plain(measure)}, {protocol.label(step.under, level) if level else step.name}": values
        for step in protocol.steps
        if step.play and not protocol.task(step.play).has_opponent
        for measure, by_level in scores.totals(step).items()
        for level, values in list(by_level.items())[:1]
    }
    tables: dict[str, _Pairs] = {
        "Among the scores and play.": list(combinations((scales | play).items(), 2)),
        "Scores with the other questions.": list(product(scales.items(), others.items())),
        "Play with each item.": list(product(play.items(), items.items())),
    }
    if any(tables.values()):
        page.section("Correlations")
    for caption, pairs in tables.items():
        if pairs:
            _add_correlation_table(page, pairs, caption)


def _add_correlation_table(page: Page, pairs: _Pairs, caption: str) -> None:
    found = [correlation(first, second) for (_, first), (_, second) in pairs]
    adjusted = holm([each.r_p for each in found]), holm([each.rho_p for each in found])
    rows = [
        (
            *(first, second, each.n, each.r, p_value(each.r_p), p_value(r_holm)),
            *(each.rho, p_value(each.rho_p), p_value(rho_holm)),
        )
        for ((first, _), (second, _)), each, r_holm, rho_holm in zip(
            pairs, found, *adjusted, strict=True
        )
    ]
    titles = ["", "", "n", "Pearson", "p", "Holm p", "Spearman", "p", "Holm p"]
    page.table(titles, rows, caption)


def _add_comments(page: Page, data: Dataset) -> None:
    said = {
        question: [row for row in zip(data.codes, typed, strict=True) if row[1].strip()]
        for question in (q for q in data.protocol.questions() if not q.scale)
        if (typed := data.texts.get(question.column))
    }
    if any(said.values()):
        page.section("Comments")
    for question, rows in said.items():
        if rows:
            page.table(["Participant", question.item.text], rows)
