"""`courtside fit`: a file of measured flights in, their start states out."""

import csv
import sys
from pathlib import Path

import numpy as np

from courtside_cli.predict import START_COLUMNS
from courtside_core.ball.court import Court
from courtside_core.ball.fitting import fit_track
from courtside_core.errors import CourtsideError
from courtside_core.sheet_header import LENGTH, TEXT, TIME
from courtside_core.sheets import Sheet

MOST_FLIGHTS = 10_000
FAILED_FIT_M = 0.1  # the median miss
_COLUMNS = {"flight": TEXT, "t": TIME, "x": LENGTH, "y": LENGTH, "z": LENGTH}
_PICTURES = (".png", ".svg", ".pdf")
_FORMULA_STARTS = ("=", "+", "-", "@")


def print_fits(court: Court, path: Path, plot: Path | None) -> None:
    if plot:
        _check_picture(plot)
    sheet = Sheet(path, _COLUMNS, optional=["flight"])
    times = sheet.numbers("t")
    points = np.column_stack([sheet.numbers(axis, blanks=True) for axis in "xyz"])
    fits = {}
    flights = _rows_by_flight(sheet, len(times))
    for name, rows in flights.items():
        try:
            fits[name] = fit_track(court, times[rows], points[rows])
        except CourtsideError as error:
            raise sheet.error_at(rows[0], "t", f"in flight {name!r:.60}, {error}") from None

    writer = csv.writer(sys.stdout, lineterminator="\n")
    sigmas = [f"sigma_{name}" for name in START_COLUMNS]
    writer.writerow(["flight", "start_t", *START_COLUMNS, *sigmas, "rms_m", "samples"])
    for name, fit in fits.items():
        seen_s = times[flights[name]][np.isfinite(fit.residuals_m[:, 0])]
        cells = [f"{value:.6f}" for value in (seen_s.min(), *fit.start, *fit.sigma, fit.rms_m)]
        if (miss_m := np.nanmedian(np.linalg.norm(fit.residuals_m, axis=1))) > FAILED_FIT_M:
            cells[1:-1] = [""] * (len(cells) - 2)
            print(
                f"courtside: no start explains flight {name!r:.60}: the best is {miss_m:.3g} m "
                "off. Check its units and frame, and that no racquet touches the ball on the way.",
                file=sys.stderr,
            )
        writer.writerow(["'" * name.startswith(_FORMULA_STARTS) + name, *cells, len(seen_s)])
    if plot:
        from courtside_cli.residual_plot import draw_residuals

        tracks = [(times[rows], points[rows], fits[name]) for name, rows in flights.items()]
        draw_residuals(tracks, plot)


def _check_picture(plot: Path) -> None:
    if plot.suffix.lower() not in _PICTURES:
        raise CourtsideError(f"--plot: {plot} should end in one of {', '.join(_PICTURES)}")
    if plot.exists():
        raise CourtsideError(f"--plot: {plot} exists already; name a new file")
    if not plot.parent.is_dir():
        raise CourtsideError(f"--plot: there is no folder {plot.parent}")


def _rows_by_flight(sheet: Sheet, count: int) -> dict[str, list[int]]:
    """A blank name continues the flight above, as merged cells are saved."""
    flights: dict[str, list[int]] = {}
    name = "1"
    for row, cell in enumerate(sheet.texts("flight") if "flight" in sheet else [""] * count):
        name = cell.strip() or name
        flights.setdefault(name, []).append(row)
    if not 0 < len(flights) <= MOST_FLIGHTS:
        limits = f"it should have from 1 to {MOST_FLIGHTS:,}"
        raise CourtsideError(f"{sheet.path} has {len(flights):,} flights; {limits}")
    return flights
