"""Draws fitted flights from the side, above what the fits leave unexplained."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from courtside_core.ball.fitting import Fit
from courtside_core.errors import CourtsideError
from courtside_core.pose import Floats


def draw_residuals(tracks: Sequence[tuple[Floats, Floats, Fit]], path: Path) -> None:
    """Each track is its times, its measured positions and its fit."""
    figure = Figure((8, 9), layout="constrained")
    side, *by_axis = figure.subplots(4, height_ratios=(3, 2, 2, 2))
    dots = {"marker": ".", "linestyle": "", "markersize": 5 if len(tracks) < 5 else 2}
    for index, (times, points, fit) in enumerate(tracks):
        seen = np.flatnonzero(np.isfinite(fit.residuals_m[:, 0]))
        seen = seen[times[seen].argsort()]
        colour, modelled = f"C{index % 10}", (points - fit.residuals_m)[seen]
        side.plot(points[seen, 0], points[seen, 2], color=colour, **dots)
        side.plot(modelled[:, 0], modelled[:, 2], color=colour, linewidth=0.6)
        for axes, residuals_m in zip(by_axis, fit.residuals_m[seen].T, strict=True):
            axes.plot(times[seen] - times[seen[0]], 1000 * residuals_m, color=colour, **dots)
    side.set(xlabel="x (m)", ylabel="z (m)", title="Measured (dots) and fitted (lines)")
    for axes, name in zip(by_axis, "xyz", strict=True):
        axes.axhline(0, color="black", linewidth=0.6)
        axes.set_ylabel(f"{name} (mm)")
    rms_mm = 1000 * np.median([fit.rms_m for _, _, fit in tracks])
    among = f", the median of {len(tracks)} flights" if len(tracks) > 1 else ""
    by_axis[0].set_title(f"Measured less fitted: {rms_mm:.1f} mm RMS{among}")
    by_axis[-1].set_xlabel("time since the first sample (s)")
    try:
        figure.savefig(path, dpi=120)
    except OSError as error:
        raise CourtsideError(f"cannot write {path}: {error.strerror}") from None
