"""A study's records as two tables: a row for each participant, and a row for each trial."""

from collections import Counter
from collections.abc import Iterator

from courtside_study.protocol import Protocol
from courtside_study.records import PARTICIPANTS_CSV, TRIALS_CSV, Participant, Records
from courtside_study.tables import write_csv

Row = dict[str, object]


def participant_row(protocol: Protocol, person: Participant) -> Row:
    """Answers are as given, not yet reversed. A total is of the one attempt that counts."""
    done = {(run.step, run.level): run for run in person.runs if run.status == "done"}
    opponents = {run.opponent for run in done.values()} - {"none"}
    row: Row = {
        "participant": person.code,
        "pilot": person.pilot,
        "synthetic": person.synthetic,
        "hand": person.hand,
        "eye_distance_mm": person.eye_distance_mm,
        "played_against": " ".join(sorted(opponents)),
        "stopped_by": person.stopped_by,
    }
    row |= {f"order_{factor}": " ".join(order) for factor, order in person.orders.items()}
    for step in protocol.steps:
        row |= {q.column: person.answers.get(q.column) for q in protocol.questions(step)}
        for column, (measure, level) in protocol.totals(step).items():
            run = done.get((step.name, level))
            row[column] = sum(trial[measure] for trial in run.trials) if run else None
    return row


def trial_rows(protocol: Protocol, person: Participant) -> Iterator[Row]:
    """Of every attempt. `counts` marks those that the analysis uses."""
    practice = {step.name for step in protocol.steps if step.practice}
    attempts: Counter[tuple[str, str]] = Counter()
    for run in person.runs:
        attempts[run.step, run.level] += 1
        for trial in run.trials:
            yield {
                "participant": person.code,
                "pilot": person.pilot,
                "synthetic": person.synthetic,
                "step": run.step,
                "condition": run.level,
                "attempt": attempts[run.step, run.level],
                "counts": run.status == "done" and run.step not in practice,
                "status": run.status,
                "reason": run.reason,
                "player": run.player,
                "opponent": run.opponent,
                "quality": protocol.quality,
                "bag": run.bag,
                **trial,
            }


def export(records: Records) -> None:
    protocol, people = records.protocol, records.people.values()
    tables = {
        PARTICIPANTS_CSV: [participant_row(protocol, person) for person in people],
        TRIALS_CSV: [row for person in people for row in trial_rows(protocol, person)],
    }
    for name, rows in tables.items():
        titles = list({title: None for row in rows for title in row}) or ["participant"]
        write_csv(records.folder / name, titles, (map(row.get, titles) for row in rows))
