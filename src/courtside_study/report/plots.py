"""The one kind of plot that the thesis uses: means as bars, here with confidence intervals."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from courtside_core.pose import Floats
from courtside_study.report.statistics import summary

_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")  # Okabe and Ito's

Series = Mapping[str, Mapping[str, Floats]]  # each colour's values, by the row that they go in


def bars(rows: Sequence[str], series: Series, limits: tuple[int, int], meaning: str) -> Figure:
    sharing = {row: [name for name in series if row in series[name]] for row in rows}
    most = max(map(len, sharing.values()))
    figure = Figure((8, 1.1 + len(rows) * (0.1 + 0.17 * most)), layout="constrained")
    axes = figure.subplots()
    for index, (name, by_row) in enumerate(series.items()):
        _, means, _, margins = np.array([summary(values) for values in by_row.values()]).T
        places = [
            rows.index(row) + 0.8 / most * (sharing[row].index(name) - (len(sharing[row]) - 1) / 2)
            for row in by_row
        ]
        colour = _COLOURS[index % len(_COLOURS)]
        axes.barh(places, means - limits[0], 0.75 / most, limits[0], color=colour, label=name)
        axes.errorbar(means, places, xerr=margins, fmt="none", ecolor="#1c2430", elinewidth=1)
    axes.set(xlim=limits, ylim=(len(rows) - 0.4, -0.6), xlabel=meaning, axisbelow=True)
    axes.set_yticks(range(len(rows)), rows)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color="#d5dae1")
    axes.spines[["top", "right"]].set_visible(False)
    if len(series) > 1:
        figure.legend(loc="outside upper right", ncols=min(len(series), 5), frameon=False)
    return figure
