"""`courtside predict`: a file of shots in, their landings and positions out."""

import sys
from pathlib import Path

import numpy as np

from courtside_core.ball.batch import ShotError, predict
from courtside_core.ball.court import Court
from courtside_core.sheet_header import LENGTH, SPEED, SPIN, TIME
from courtside_core.sheets import Sheet

START_COLUMNS = {
    kind + axis: units
    for kind, units in (("", LENGTH), ("v", SPEED), ("w", SPIN))
    for axis in "xyz"
}
_ROWS_A_WRITE = 10_000


def print_predictions(court: Court, path: Path) -> None:
    columns = START_COLUMNS | {"t": TIME}
    sheet = Sheet(path, columns, optional=["t"])
    starts = np.column_stack([sheet.numbers(name) for name in START_COLUMNS])
    try:
        result = predict(court, starts, sheet.numbers("t", blanks=True) if "t" in sheet else np.nan)
    except ShotError as error:
        raise sheet.error_at(error.row, list(columns)[error.column], error.reason) from None
    titles = ["landing_t", "landing_x", "landing_y", *("xyz" if "t" in sheet else "")]
    table = np.column_stack(result)[:, : len(titles)]
    row_format = ",".join(["%.6f"] * len(titles)) + "\n"
    print(",".join(titles))
    for first in range(0, len(table), _ROWS_A_WRITE):
        block = table[first : first + _ROWS_A_WRITE]
        text = row_format * len(block) % tuple(block.ravel().tolist())
        sys.stdout.write(text.replace("nan", "").replace("-0.000000", "0.000000"))
