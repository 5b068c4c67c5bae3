"""What each participant does, in which order, and how far they have come."""

import random
from collections.abc import Iterable
from typing import NamedTuple

from courtside_study.protocol import Protocol, Question, Step
from courtside_study.records import Participant, Run


class Stage(NamedTuple):
    """A form, or one block of play."""

    step: Step
    level: str = ""
    run: Run | None = None
    """The attempt that settled it."""
    is_done: bool = False


def balanced_orders(levels: list[str]) -> list[list[str]]:
    """A Williams design: each level comes in each place, and after each other, equally often."""
    count = len(levels)
    first = [(n + 1) // 2 if n % 2 else -n // 2 for n in range(count)]
    orders = [[levels[(n + shift) % count] for n in first] for shift in range(count)]
    return orders + [order[::-1] for order in orders if count % 2]


def next_orders(protocol: Protocol, others: Iterable[Participant]) -> dict[str, list[str]]:
    """One of the least used for each factor. Chance chooses, or an order would go with a seat."""
    given = [person.orders for person in others if not person.stopped_by]
    orders = {}
    for factor, levels in protocol.factors.items():
        choices = balanced_orders(list(levels))
        random.shuffle(choices)
        orders[factor] = min(choices, key=[each[factor] for each in given].count)
    return orders


def stages(protocol: Protocol, person: Participant, *, has_opponent: bool) -> list[Stage]:
    settled = {(r.step, r.level): r for r in person.runs if r.status in ("done", "skipped")}
    found: list[Stage] = []
    for step in protocol.steps:
        if step.ask:
            pending = {stage.step.under for stage in found if not stage.is_done}
            form = protocol.questionnaires[step.ask]
            may_apply = any((item.per or item.needs) in pending for item in form.items.values())
            if may_apply or questions_for(protocol, person, step):
                found.append(Stage(step, is_done=step.name in person.answered))
            continue
        can_play = has_opponent or not protocol.task(step.play).has_opponent
        for level in person.orders.get(step.under, [""]):
            if (run := settled.get((step.name, level))) or can_play:
                found.append(Stage(step, level, run, is_done=run is not None))
    return found


def questions_for(protocol: Protocol, person: Participant, step: Step) -> list[Question]:
    """Nobody is asked about a condition that they did not play."""
    factors = {each.name: each.under for each in protocol.steps}
    played = {(factors[run.step], run.level) for run in person.runs if run.status == "done"}
    met = {"", *(factor for factor, _ in played)}
    return [
        question
        for question in protocol.questions(step)
        if question.item.needs in met
        and (not question.level or (question.item.per, question.level) in played)
    ]


def title_of(protocol: Protocol, step: Step, level: str = "") -> str:
    if step.ask:
        return protocol.questionnaires[step.ask].title + f" ({step.when})" * bool(step.when)
    name = step.play.replace("_", " ").capitalize() + " (practice)" * step.practice
    return f"{name}: {protocol.label(step.under, level)}" if level else name
