"""What a report is made from: a study's folder, or a lab's own sheet, as columns."""

import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from courtside_core.errors import CourtsideError
from courtside_core.pose import Floats
from courtside_core.sheet_header import NUMBER, TEXT
from courtside_core.sheets import Sheet
from courtside_study.protocol import Protocol
from courtside_study.questions import Scale
from courtside_study.records import Records
from courtside_study.rows import Row, participant_row, trial_rows
from courtside_study.tables import from_cell

MOST_PARTICIPANTS = 100_000
_CODE, _FLAGS = "participant", ("pilot", "synthetic")
_TRUTH = {"yes": 1, "y": 1, "true": 1, "x": 1, "no": 0, "n": 0, "false": 0}
_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|mean|average|avg|median|sd|stdev|min|max|count)\W*", re.IGNORECASE
)
_UNANALYSED = re.compile(r"hand|eye_distance_mm|played_against|stopped_by|order_\w+")


@dataclass
class Dataset:
    protocol: Protocol
    codes: list[str]
    numbers: dict[str, Floats]
    """Every column of the protocol that takes numbers. NaN is missing."""
    texts: dict[str, list[str]]
    is_synthetic: bool
    notes: list[str]
    """What a reader should know about how the data were read."""
    trials: list[Row] = field(default_factory=list)


def from_folder(folder: Path, *, pilots: bool = False) -> Dataset:
    records = Records(folder)
    protocol, everyone = records.protocol, list(records.people.values())
    people = [person for person in everyone if pilots or not person.pilot]
    rows = [participant_row(protocol, person) for person in people]
    numbers = {name: np.array([row[name] for row in rows], float) for name in _ranges(protocol)}
    names = [*_typed(protocol), *(f"order_{factor}" for factor in protocol.factors)]
    texts = {name: [str(row[name] or "") for row in rows] for name in names}
    notes = _pilot_note(sum(person.pilot for person in everyone), pilots)
    notes += [f"{code} {why}, and has no data." for code, why in records.index.erased.items()]
    notes += [f"{p.code} was stopped by {p.stopped_by}." for p in people if p.stopped_by]
    is_synthetic = any(person.synthetic for person in people)
    trials = [row for person in people for row in trial_rows(protocol, person)]
    codes = [person.code for person in people]
    return _checked(folder, Dataset(protocol, codes, numbers, texts, is_synthetic, notes, trials))


def from_sheet(path: Path, protocol: Protocol, *, pilots: bool = False) -> Dataset:
    """A row for each participant, with any of the columns that a study's participants.csv has."""
    ranges, typed = _ranges(protocol), _typed(protocol)
    optional = dict.fromkeys(typed, TEXT) | dict.fromkeys((*_FLAGS, *ranges), NUMBER)
    sheet = Sheet(path, {_CODE: TEXT} | optional, optional)
    codes = [from_cell(cell).strip() for cell in sheet.texts(_CODE)]
    if len(codes) > MOST_PARTICIPANTS:
        raise CourtsideError(f"{path} has more than the limit of {MOST_PARTICIPANTS:,} rows")
    summaries = {row: code for row, code in enumerate(codes) if _SUMMARY.fullmatch(code)}
    notes = [f"The row '{code}' is a summary, and is left out." for code in summaries.values()]
    sheet.drop_rows(summaries)
    codes = [code for row, code in enumerate(codes) if row not in summaries]
    _check_codes(sheet, codes)

    is_pilot, is_synthetic = (_flags(sheet, name, len(codes)) for name in _FLAGS)
    kept = np.flatnonzero(pilots | ~is_pilot)
    scales = {question.column: question.scale for question in protocol.questions()}
    numbers = {name: np.full(len(kept), np.nan) for name in ranges}
    for name in (name for name in ranges if name in sheet):
        values = sheet.numbers(name, blanks=True, words=partial(_point_of, scales.get(name)))
        _check_range(sheet, name, values, *ranges[name], name in protocol.analysis.between)
        numbers[name] = values[kept]
    cells = {name: sheet.texts(name) for name in typed if name in sheet}
    texts = {name: [from_cell(cells[name][row]).strip() for row in kept] for name in cells}

    notes += _pilot_note(int(is_pilot.sum()), pilots)
    if unread := [title for title in sheet.unread_titles if not _UNANALYSED.fullmatch(title)]:
        notes.append(f"These columns are not the protocol's, and were not read: {_list(unread)}.")
    if any("\ufffd" in text for column in (codes, *texts.values()) for text in column):
        notes.append("Some letters could not be read. Save the file as CSV in UTF-8, or as xlsx.")
    codes = [codes[row] for row in kept]
    return _checked(
        path, Dataset(protocol, codes, numbers, texts, bool(is_synthetic[kept].any()), notes)
    )


def _ranges(protocol: Protocol) -> dict[str, tuple[int, int]]:
    ranges = {q.column: (q.scale.first, q.scale.last) for q in protocol.questions() if q.scale}
    for step in protocol.steps:
        ranges |= {name: (0, protocol.task(step.play).most) for name in protocol.totals(step)}
    return ranges


def _typed(protocol: Protocol) -> list[str]:
    return [question.column for question in protocol.questions() if not question.scale]


def _point_of(scale: Scale | None, cell: str) -> int | None:
    """`Agree` and `6 - Agree` are 6, as survey tools write them."""
    if scale is None:
        return None
    if numbered := re.fullmatch(r"(-?\d+)\W+(.*?)\)?", cell):
        return int(numbered[1]) if scale.value_of(numbered[2]) == int(numbered[1]) else None
    return scale.value_of(cell)


def _flags(sheet: Sheet, name: str, rows: int) -> np.ndarray:
    if name not in sheet:
        return np.zeros(rows, bool)
    return sheet.numbers(name, blanks=True, words=lambda cell: _TRUTH.get(cell.lower())) > 0


def _check_codes(sheet: Sheet, codes: list[str]) -> None:
    seen = set()
    for row, code in enumerate(codes):
        if not code:
            raise sheet.error_at(row, _CODE, "is empty")
        if code.casefold() in seen:
            raise sheet.error_at(row, _CODE, f"{code!r:.60} has a row already; give each just one")
        seen.add(code.casefold())


def _check_range(
    sheet: Sheet, name: str, values: Floats, least: int, most: int, is_group: bool
) -> None:
    wrong = (values < least) | (values > most) | (is_group & (values % 1 > 0))
    if wrong.any():
        row, kind = int(wrong.argmax()), "a whole number " * is_group
        reason = f"{values[row]:g} is not {kind}from {least} to {most}"
        raise sheet.error_at(row, name, f"{reason}; leave a missing answer empty")


def _pilot_note(count: int, included: bool) -> list[str]:
    fate = "included" if included else "left out"
    return [f"Pilot participants are {fate}: {count}."] if count else []


def _list(titles: list[str]) -> str:
    return ", ".join(titles[:20]) + f" and {len(titles) - 20} more" * (len(titles) > 20)


def _checked(source: Path, data: Dataset) -> Dataset:
    if not data.codes:
        hint = "; --pilots includes the pilot runs" * any("Pilot" in note for note in data.notes)
        raise CourtsideError(f"{source} has no participants{hint}")
    return data
