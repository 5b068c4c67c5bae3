"""Finds a CSV file's header below any title, and its separator, columns and units."""

import csv
import math
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from courtside_core.errors import CourtsideError, not_one_of

MOST_TITLE_LINES = 1000
_LONGEST_HEADER = 100_000

Units = Mapping[str, float]  # what each is in SI units; a column of text has none
TEXT: Units = {}
NUMBER: Units = {"": 1.0}
LENGTH: Units = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
TIME: Units = {"s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
SPEED: Units = {f"{name}/s": size for name, size in LENGTH.items()}
SPEED = {**SPEED, "m s-1": 1.0, "mps": 1.0, "km/h": 1 / 3.6, "kph": 1 / 3.6, "mph": 0.44704}
SPIN: Units = {"rad/s": 1.0, "rad s-1": 1.0, "deg/s": math.pi / 180, "°/s": math.pi / 180}
SPIN = {**SPIN, "rev/s": math.tau, "rps": math.tau, "hz": math.tau, "rpm": math.tau / 60}


class Column(NamedTuple):
    place: int
    to_si: float


class Header(NamedTuple):
    line: int
    separator: str
    titles: list[str]
    columns: dict[str, Column]


def find_header(
    path: Path, lines: Iterator[str], wanted: Mapping[str, Units], optional: Collection[str]
) -> Header:
    """Takes `lines` up to and including the first that names every required column."""
    required = [name for name in wanted if name not in optional]
    nearest_line, fewest_missing = 0, required
    for number, line in enumerate(islice(lines, MOST_TITLE_LINES), 1):
        if len(line) > _LONGEST_HEADER or not re.search("[a-df-z]", line, re.IGNORECASE):
            continue
        # Spaces separate cells only on a line with no punctuation, such as a title would have.
        for separator in [mark for mark in ",;\t|" if mark in line] or " " * (":" not in line):
            titles = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            missing = [name for name in required if not _candidates(titles, name, wanted[name])]
            if not missing:
                where = f"{path}, line {number}"
                columns = {
                    name: _column(f"{where}, column {name}", places, units)
                    for name, units in wanted.items()
                    if (places := _candidates(titles, name, units))
                }
                if len(columns) >= min(2, len(wanted)):  # one word is as likely to be a title
                    return Header(number, separator, titles, columns)
            if 0 < len(missing) < len(fewest_missing):
                nearest_line, fewest_missing = number, missing
    needs = f"It needs the columns {' '.join(required)}"
    if len(required) < 2 and optional:
        needs = f"It needs the column {required[0]}, and others such as {list(optional)[-1]}"
    if not nearest_line:
        raise CourtsideError(f"{path} has no header. {needs}")
    lacks = f"the header has no column {', '.join(fewest_missing)}"
    raise CourtsideError(f"{path}, line {nearest_line}: {lacks}. {needs}")


def with_units_row(header: Header, row: list[str], wanted: Mapping[str, Units]) -> Header | None:
    """The header with the units that this row gives it, or None if it is no row of units."""
    if len(row) != len(header.titles) or any(re.match(r"\W*\d", cell) for cell in row):
        return None
    columns = dict(header.columns)
    for name, (place, to_si) in header.columns.items():
        if wanted[name] and (unit := _letters(row[place].lower())):
            size = _sizes(wanted[name]).get(unit)
            if size is None or to_si not in (1.0, size):
                return None
            columns[name] = Column(place, size)
    is_dashes = all(re.fullmatch(r"[-\s]*", cell) for cell in row)
    names_a_unit = any(
        _letters(row[columns[name].place].lower()) for name in columns if wanted[name]
    )
    return header._replace(columns=columns) if is_dashes or names_a_unit else None


def _candidates(titles: list[str], name: str, units: Units) -> dict[int, str]:
    """The place of each title that is this name, with its unit: `V_x (km/h)` is vx."""
    letters = "[ ._-]?".join(name.replace("_", ""))
    pattern = rf"[#\s]*{letters}(?:\s*[(\[](.*)[)\]]|[\s_/,]+(?:in )?(.+))?"
    known = {_letters(unit) for unit in units if unit}
    found = {}
    for place, title in enumerate(titles):
        plain = unicodedata.normalize("NFKC", title).strip().lower().replace("ω", "w")
        if (match := re.fullmatch(pattern, plain)) and (
            match[2] is None or _letters(match[2]) in known
        ):
            found[place] = (match[1] or match[2] or "") if known else ""
    return found


def _column(where: str, candidates: dict[int, str], units: Units) -> Column:
    sizes = _sizes(units)
    usable = [place for place, unit in candidates.items() if _letters(unit) in sizes]
    if len(usable) > 1:
        places = " and ".join(str(place + 1) for place in usable)
        raise CourtsideError(f"{where}: columns {places} have this name; rename all but one")
    if not usable:
        unit = next(iter(candidates.values()))
        raise CourtsideError(f"{where}: unknown unit {unit!r:.60}. {not_one_of(unit, units)}")
    return Column(usable[0], sizes[_letters(candidates[usable[0]])])


def _sizes(units: Units) -> dict[str, float]:
    return {"": 1.0} | {_letters(unit): size for unit, size in units.items()}


def _letters(unit: str) -> str:
    return re.sub(r"[^a-z0-9°]", "", re.sub("[μµ]", "u", unit).replace("per", ""))
