"""Reads tables of numbers as spreadsheets save them and as people type them."""

import csv
import io
import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import chain, compress, islice
from operator import itemgetter
from pathlib import Path

import numpy as np

from courtside_core.errors import CourtsideError
from courtside_core.pose import Floats
from courtside_core.sheet_header import Header, Units, find_header, with_units_row
from courtside_core.workbooks import SIGNATURE, worksheets_as_csv

LARGEST_BYTES = 1_000_000_000
MOST_LINES = 5_000_000

_ROWS_A_BLOCK = 500
_JOINT = "\0"  # a column is kept as one string, at a seventh of the memory of its cells
_BLANKS = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "\u2013", ".", "#null!")
_THOUSANDS = r"[-+\u2212]?[1-9]\d{0,2}"
_GROUPED = re.compile(rf"{_THOUSANDS}([.,'\s])\d{{3}}(\1\d{{3}})*((?!\1)[.,]\d*)?")

Words = Callable[[str], float | None]  # the number that a cell's words stand for, if any


class Sheet:
    """The wanted columns of a CSV or xlsx file, each with the units that it may be given in."""

    def __init__(
        self, path: Path, wanted: Mapping[str, Units], optional: Collection[str] = ()
    ) -> None:
        self.path = path
        self._header, text = _open_at_header(path, wanted, optional)
        self._lines: list[int] = []
        blocks: dict[str, list[str]] = {name: [] for name in self._header.columns}
        rows = self._rows(text, self._header)
        first = list(islice(rows, 1))
        if first and (with_units := with_units_row(self._header, first[0], wanted)):
            self._header, self._lines, first = with_units, [], []
        rows = chain(first, rows)
        while block := list(islice(rows, _ROWS_A_BLOCK)):
            for name, column in self._header.columns.items():
                blocks[name].append(_JOINT.join(map(itemgetter(column.place), block)))
        self._text = {name: _JOINT.join(parts) for name, parts in blocks.items()}
        self._check_decimal_marks([name for name in self._text if wanted[name]])

    def __contains__(self, name: str) -> bool:
        return name in self._text

    @property
    def unread_titles(self) -> list[str]:
        read = {column.place for column in self._header.columns.values()}
        return [t for place, t in enumerate(self._header.titles) if t.strip() and place not in read]

    def texts(self, name: str) -> list[str]:
        return self._text[name].split(_JOINT) if self._lines else []

    def numbers(self, name: str, *, blanks: bool = False, words: Words = lambda _: None) -> Floats:
        """In SI units. A blank cell is NaN, where `blanks` allows it."""
        cells = self._text[name].replace(",", ".").replace("_", "?").split(_JOINT)
        try:
            values = np.fromiter(map(float, cells), float, len(self._lines))
        except ValueError:
            values = np.array([_typed_number(cell, words) for cell in self.texts(name)])
        wrong = np.isinf(values) if blanks else ~np.isfinite(values)
        if wrong.any():
            row = int(wrong.argmax())
            cell = self.texts(name)[row].strip()
            raise self.error_at(row, name, f"{cell!r:.60} is not a number" if cell else "is empty")
        return values * self._header.columns[name].to_si

    def drop_rows(self, rows: Collection[int]) -> None:
        kept = [row not in rows for row in range(len(self._lines))]
        self._text = {name: _JOINT.join(compress(self.texts(name), kept)) for name in self._text}
        self._lines = list(compress(self._lines, kept))

    def error_at(self, row: int, name: str, reason: str) -> CourtsideError:
        return self._error(self._lines[row], name, reason)

    def _error(self, line: int, name: str, reason: str) -> CourtsideError:
        return CourtsideError(f"{self.path}, line {line}, column {name}: {reason}")

    def _rows(self, text: io.TextIOWrapper, header: Header) -> Iterator[list[str]]:
        reader = csv.reader(text, delimiter=header.separator, skipinitialspace=True, strict=True)
        titles, width, line = header.titles, len(header.titles), header.line + 1
        first = min(column.place for column in header.columns.values())
        try:
            for row in reader:
                is_plain = len(row) == width and row[first].strip() and row != titles
                if is_plain or self._holds_values(row, line):
                    self._lines.append(line)
                    yield row
                line = header.line + reader.line_num + 1
        except csv.Error as error:
            reason = f"{error}; check its quotation marks"
            raise CourtsideError(f"{self.path}, line {line}: {reason}") from None

    def _holds_values(self, row: list[str], line: int) -> bool:
        """False for an empty row, a comment or the header again."""
        titles = self._header.titles
        missing = [name for name, at in self._header.columns.items() if at.place >= len(row)]
        if not "".join(row).strip() or row == titles:
            return False
        if row[0].startswith("#") and not "".join(row[1:]).strip():
            return False
        if missing:
            reason = f"is missing; the row has {len(row)} cells and the header {len(titles)}"
            raise self._error(line, missing[0], reason)
        if "".join(row[len(titles) :]).strip():
            reason = f"the row has {len(row)} cells and the header only {len(titles)}"
            hint = "; decimal commas need semicolons between cells"
            hint = hint if self._header.separator == "," else ""
            raise self._error(line, str(len(titles) + 1), reason + hint)
        return True

    def _check_decimal_marks(self, names: list[str]) -> None:
        """1,234 is a fraction only where other cells show that this file's decimals are commas."""
        if not any("," in self._text[name] for name in names):
            return
        shown = {mark for mark in ",." if any(self._shows_decimal(mark, name) for name in names)}
        for mark in (mark for mark in ",." if shown != {mark}):
            doubtful = re.compile(rf"\0\s*({_THOUSANDS}[{mark}]\d{{3}})\s*\0")
            for name in (name for name in names if mark in self._text[name]):
                text = _JOINT + self._text[name] + _JOINT
                if found := doubtful.search(text):
                    reason = (
                        f"in '{found[1]}', '{mark}' could mark decimals or thousands. "
                        "Use one decimal mark throughout, and no thousands separator"
                    )
                    raise self.error_at(text.count(_JOINT, 0, found.start()), name, reason)

    def _shows_decimal(self, mark: str, name: str) -> bool:
        decimal = rf"[{mark}](?:(?!\d{{3}}(?!\d))|(?<=(?<!\d)0.))"
        return bool(re.search(decimal, self._text[name]))


def _open_at_header(
    path: Path, wanted: Mapping[str, Units], optional: Collection[str]
) -> tuple[Header, io.TextIOWrapper]:
    """Of a workbook, the one worksheet that has the header."""
    found, errors = {}, []
    for name, source in _read(path).items():
        text = io.TextIOWrapper(io.BytesIO(source), "utf-8-sig", "replace", newline="")
        try:
            found[name] = find_header(path, text, wanted, optional), text
        except CourtsideError as error:
            errors.append(error)
    if len(found) > 1:
        names = " and ".join(f"'{name}'" for name in found)
        raise CourtsideError(f"{path}: the worksheets {names} each hold the table; keep one")
    if not found:
        raise errors[0]
    return found.popitem()[1]


def _read(path: Path) -> dict[str, bytes]:
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > LARGEST_BYTES
            start = file.peek()
            is_binary = b"\0" in start and not start.startswith(SIGNATURE)
            source = start if too_large or is_binary else file.read(LARGEST_BYTES + 1)
    except OSError as error:
        raise CourtsideError(f"cannot read {path}: {error.strerror}") from None
    if too_large or len(source) > LARGEST_BYTES:
        raise CourtsideError(f"{path} is larger than the limit of {LARGEST_BYTES:,} bytes")
    if source.startswith(SIGNATURE):
        return worksheets_as_csv(path, source)
    if b"\0" in source:
        raise CourtsideError(f"{path} is not UTF-8 text; save it as CSV in UTF-8, or as xlsx")
    if max(source.count(b"\n"), source.count(b"\r")) > MOST_LINES:
        raise CourtsideError(f"{path} has more than the limit of {MOST_LINES:,} lines")
    return {"": source}


def _typed_number(cell: str, words: Words) -> float:
    """NaN for a blank, and infinity for what is no number."""
    cell = cell.strip().removeprefix("'")
    if not cell.isdecimal() and (meant := words(cell)) is not None:
        return meant
    if cell.lower() in _BLANKS:
        return math.nan
    grouped = _GROUPED.fullmatch(cell)
    if grouped and (grouped[2] or grouped[3] or grouped[1] not in ".,"):
        cell = cell.replace(grouped[1], "")
    try:
        return float(cell.replace(",", ".").replace("\u2212", "-").replace("_", "?"))
    except ValueError:
        return math.inf
