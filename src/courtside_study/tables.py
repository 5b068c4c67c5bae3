"""Writes CSV in which a number is a number and text stays text, in any spreadsheet."""

import csv
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO

from courtside_core.errors import CourtsideError

ENCODING = "utf-8-sig"  # without the mark, Excel reads a legacy code page
_FORMULA = re.compile(r"\s*[-=+@\uff1d\uff0b\uff0d\uff20]|[\t\r']")


def as_cell(value: object) -> object:
    """None and NaN are empty, truth is 1 or 0, and what could run as a formula is quoted."""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    if isinstance(value, bool):
        return int(value)
    return None if isinstance(value, float) and math.isnan(value) else value


def from_cell(cell: str) -> str:
    """The text that `as_cell` was given."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def write_rows(file: IO[str], rows: Iterable[Iterable[object]]) -> None:
    """`file` must be open with newline="". Rows are taken one at a time.

    All text is in quotation marks, or a spreadsheet that splits at semicolons would find a cell,
    and perhaps a formula, in the middle of a sentence.
    """
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(as_cell, row) for row in rows)


def write_csv(path: Path, titles: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Replaces any file at `path`, but only once the new one is whole."""
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("w", encoding=ENCODING, newline="") as file:
            write_rows(file, [titles])
            write_rows(file, rows)
        draft.replace(path)
    except OSError as error:
        raise CourtsideError(f"cannot write {path}: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)
