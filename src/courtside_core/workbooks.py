"""Turns an xlsx workbook into CSV, so that one reader serves both."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable
from pathlib import Path

from courtside_core.errors import CourtsideError

SIGNATURE = b"PK\x03\x04"
LARGEST_UNPACKED_BYTES = 200_000_000
MOST_ROWS, MOST_CELLS = 1_048_576, 50_000_000  # the first is Excel's own

_Row = tuple[object, ...]


def worksheets_as_csv(path: Path, source: bytes) -> dict[str, bytes]:
    """By name, with a line for each row. A formula gives the value that was saved with it."""
    import openpyxl
    from openpyxl.utils.exceptions import InvalidFileException

    sheets = {}
    try:
        parts = zipfile.ZipFile(io.BytesIO(source)).infolist()
        if sum(part.file_size for part in parts) > LARGEST_UNPACKED_BYTES:
            limit = f"the limit of {LARGEST_UNPACKED_BYTES:,} bytes"
            raise CourtsideError(f"{path} unpacks to more than {limit}; save it as CSV")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles, which are not read
            book = openpyxl.load_workbook(io.BytesIO(source), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs state them wrongly
                cells = _within_limits(path, sheet.iter_rows(values_only=True))
                rows = [list(map(_as_text, row)) for row in cells]
                width, text = max(map(len, rows), default=0), io.StringIO()
                csv.writer(text).writerows(row + [""] * (width + 1 - len(row)) for row in rows)
                sheets[sheet.title] = text.getvalue().encode()
    except (zipfile.BadZipFile, InvalidFileException, KeyError, OSError, SyntaxError, ValueError):
        raise CourtsideError(f"{path} is damaged, or is not xlsx; save it as xlsx or CSV") from None
    return sheets or {"": b""}


def _within_limits(path: Path, rows: Iterable[_Row]) -> list[_Row]:
    """A far cell, or a long text that many cells share, takes no room in the file."""
    kept, width, letters = [], 0, 0
    for row in rows:
        kept.append(row)
        width = max(width, len(row))
        letters += sum(len(cell) for cell in filter(None, row) if isinstance(cell, str))
        if (
            len(kept) > MOST_ROWS
            or width * len(kept) > MOST_CELLS
            or letters > LARGEST_UNPACKED_BYTES
        ):
            raise CourtsideError(
                f"{path} has a worksheet past the limit of {MOST_ROWS:,} rows, {MOST_CELLS:,} "
                f"cells or {LARGEST_UNPACKED_BYTES:,} letters; delete any stray, far cell"
            )
    return kept


def _as_text(value: object) -> str:
    return "" if value is None else " ".join(str(value).splitlines())
