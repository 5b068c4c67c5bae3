"""One page on a recorded game: where each player put the ball, how fast, and how soon."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from courtside_core.activity import CourtLines
from courtside_core.clock import SECOND
from courtside_core.names import PLAYERS
from courtside_core.passage import Passage
from courtside_core.pose import Floats
from courtside_core.state import MatchState
from courtside_core.vectors import norm
from courtside_study.page import Page
from courtside_study.play.strokes import BEFORE, STILL_M_S, Stroke, StrokeFinder

_COLOURS = {1: "#1b5fa8", 2: "#c8571b"}
_MOST_PATHS = 120
_PATH_ROWS = slice(BEFORE - 30, BEFORE + 16)
_WIDTH_IN = 9.6
_MEASURES = ("number", "time", "serve", "x", "y", "speed", "top", "side", "racquet", "reaction")


@dataclass
class _Tally:
    """A few numbers a stroke, and an even sample of the swings."""

    rows: list[tuple[float, ...]] = field(default_factory=list)
    outcomes: Counter[str] = field(default_factory=Counter)
    paths: list[Floats] = field(default_factory=list)
    stride: int = 1

    def add(self, stroke: Stroke, start_ns: int) -> None:
        if len(self.rows) % self.stride == 0:
            self.paths.append(stroke.swing[_PATH_ROWS, :3].copy())
        if len(self.paths) > _MOST_PATHS:
            self.paths, self.stride = self.paths[::2], 2 * self.stride
        self.outcomes[stroke.outcome] += 1
        self.rows.append(
            (
                *(stroke.number, (stroke.stamp_ns - start_ns) / SECOND, stroke.is_serve),
                *(stroke.landing or (np.nan, np.nan))[:2],
                *(norm(stroke.outgoing.velocity), stroke.topspin_rad_s, stroke.sidespin_rad_s),
                *(stroke.racquet_speed_m_s, stroke.reaction_s),
            )
        )

    def __getitem__(self, measure: str) -> Floats:
        return np.array(self.rows).reshape(-1, len(_MEASURES))[:, _MEASURES.index(measure)]


def analyse(
    passages: Iterable[Passage],
    lines: CourtLines,
    names: Mapping[int, str],
    start_ns: int,
    title: str,
) -> Page:
    finder, found = StrokeFinder(lines), {player: _Tally() for player in PLAYERS}
    match, end_ns = MatchState(), start_ns
    for passage in passages:
        match, end_ns = passage.matches[-1][1] if passage.matches else match, passage.until_ns
        for stroke in finder.read(passage):
            found[stroke.player].add(stroke, start_ns)

    page, tallies = Page(title), {player: tally for player, tally in found.items() if tally.rows}
    score = " \u2013 ".join(map(str, match.score))
    minutes, seconds = divmod(max(0, end_ns - start_ns) // SECOND, 60)
    page.text(f"The recording lasts {minutes} min {seconds} s, and ends at {score}.")
    if not tallies:
        page.notice("Nobody struck a ball in this recording.")
        return page
    _summarise(page, tallies, names)
    plots = _Plots(tallies, names, lines)
    page.section("Placement")
    caption = "Where each stroke landed on the far half, as its player saw it. Squares are serves."
    page.figure(plots.placement(), caption)
    page.section("Speed and spin")
    page.figure(plots.speed_and_spin(), "The ball as it left the racquet. Backspin is negative.")
    page.section("Racquet paths")
    caption = f"From 0.3 s before contact (the dot) to 0.15 s after; at most {_MOST_PATHS} each."
    page.figure(plots.paths(), caption)
    page.section("Reaction times")
    page.text(
        "From the opponent's stroke or the machine's shot until the racquet moves faster than "
        f"{STILL_M_S} m/s. Strokes for which it was moving already are left out."
    )
    page.figure(plots.reactions(), "The line is the median.")
    return page


def _summarise(page: Page, tallies: Mapping[int, _Tally], names: Mapping[int, str]) -> None:
    each = tallies.values()
    rows: list[list[object]] = [["Strokes", *(len(tally.rows) for tally in each)]]
    for outcome, title in (
        ("in", "Landed on the far half"),
        ("out", "Out"),
        ("net", "Into the net"),
        ("own half", "On their own half"),
        ("", "Cut short"),
    ):
        rows.append([title, *(tally.outcomes[outcome] for tally in each)])
    for measure, title in (
        ("speed", "Ball speed, m/s"),
        ("top", "Topspin, rad/s"),
        ("racquet", "Racquet speed, m/s"),
        ("reaction", "Reaction time, s"),
    ):
        rows.append([f"{title} (median)", *(_median(tally[measure]) for tally in each)])
    page.section("Summary")
    page.table(["", *(names[player] for player in tallies)], rows)
    fastest = []
    for player, tally in tallies.items():
        columns = np.column_stack([tally[name] for name in ("number", "time", "speed", "top")])
        good = columns[~np.isnan(tally["x"]) & (tally["serve"] == 0)]
        best = good[np.argsort(-good[:, 2])[:3]].tolist()
        fastest += [[names[player], int(number), *rest] for number, *rest in best]
    titles = ["Player", "Stroke", "Time, s", "Speed, m/s", "Topspin, rad/s"]
    caption = "The fastest good returns. Give a stroke's number to courtside coach."
    page.table(titles, fastest, caption, decimals=1)


class _Plots:
    def __init__(
        self, tallies: Mapping[int, _Tally], names: Mapping[int, str], lines: CourtLines
    ) -> None:
        self._tallies, self._lines = tallies, lines
        self._names = {player: _drawable(names[player], player) for player in tallies}

    def placement(self) -> Figure:
        figure, (panels,) = _figure(1, len(self._tallies), 4.3)
        length, width = self._lines.half_length_m, self._lines.half_width_m
        limits = np.percentile(
            np.concatenate([t["speed"] for t in self._tallies.values()]), (1, 99)
        )
        for axes, (player, tally) in zip(panels, self._tallies.items(), strict=True):
            axes.add_patch(Rectangle((-width, 0), 2 * width, length, fc="#eef2f7", ec="#4d5868"))
            axes.plot((-1.1 * width, 1.1 * width), (0, 0), color="#1c2430", lw=3)
            for is_serve, marker in ((0, "o"), (1, "s")):
                y, x, speed = (tally[m][tally["serve"] == is_serve] for m in ("y", "x", "speed"))
                dots = axes.scatter(
                    y, x, _dot_size(tally), speed, marker=marker, lw=0, rasterized=True
                )
                dots.set_clim(*limits)
            axes.set(xlim=(1.12 * width, -1.12 * width), ylim=(-0.05 * length, 1.05 * length))
            axes.set(title=self._names[player], xlabel="to the left, m", ylabel="past the net, m")
            axes.set_aspect("equal")
        figure.colorbar(dots, ax=panels, label="speed off the racquet, m/s", shrink=0.8)
        return figure

    def speed_and_spin(self) -> Figure:
        figure, ((speeds, tops, sides),) = _figure(1, 3, 3.3)
        bins = np.histogram_bin_edges(
            np.concatenate([t["speed"] for t in self._tallies.values()]), 20
        )
        for player, tally in self._tallies.items():
            colour, size = _COLOURS[player], _dot_size(tally) / 2
            speeds.hist(
                tally["speed"], list(bins), color=colour, alpha=0.55, label=self._names[player]
            )
            for axes, measure in ((tops, "top"), (sides, "side")):
                at = tally["speed"], tally[measure]
                axes.scatter(*at, size, colour, alpha=0.55, lw=0, rasterized=True)
        speeds.set(xlabel="speed, m/s", ylabel="strokes")
        tops.set(xlabel="speed, m/s", ylabel="topspin, rad/s")
        sides.set(xlabel="speed, m/s", ylabel="sidespin to the left, rad/s")
        figure.legend(loc="outside upper center", ncols=2, frameon=False)
        return figure

    def paths(self) -> Figure:
        figure, panels = _figure(2, len(self._tallies), 6.4)
        everyone = np.concatenate([path for t in self._tallies.values() for path in t.paths])
        for column, (player, tally) in enumerate(self._tallies.items()):
            paths = np.array(tally.paths)
            for row, (axis, seen) in enumerate(((2, "from the side"), (1, "from above"))):
                axes, colour, flat = panels[row][column], _COLOURS[player], paths[..., [0, axis]]
                axes.add_collection(LineCollection(list(flat), color=colour, alpha=0.35, lw=0.9))
                x, y = flat[:, BEFORE - _PATH_ROWS.start].T
                axes.scatter(x, y, 8, "#1c2430", lw=0, zorder=3)
                axes.axvline(-self._lines.half_length_m, color="#4d5868", lw=0.8, ls="--")
                axes.update_datalim(everyone[:, [0, axis]])
                axes.autoscale_view()
                axes.set_aspect("equal", "datalim")
                axes.set(title=f"{self._names[player]}, {seen}")
                axes.set(xlabel="from the net, m (dashed: the end line)")
                axes.set(ylabel="height, m" if axis == 2 else "to the left, m")
        return figure

    def reactions(self) -> Figure:
        figure, (panels,) = _figure(1, len(self._tallies), 3.0)
        for axes, (player, tally) in zip(panels, self._tallies.items(), strict=True):
            known_ms = 1000 * tally["reaction"][~np.isnan(tally["reaction"])]
            longest_ms = max(600.0, known_ms.max(initial=0) + 20)
            axes.hist(
                known_ms, range(0, round(longest_ms) + 1, 20), color=_COLOURS[player], alpha=0.7
            )
            axes.axvline(_median(known_ms), color="#1c2430")
            title = f"{self._names[player]}: {len(known_ms)} of {len(tally.rows)} strokes"
            axes.set(title=title, xlabel="reaction time, ms", ylabel="strokes")
        return figure


def _figure(rows: int, columns: int, height_in: float) -> tuple[Figure, list[list[Axes]]]:
    figure = Figure((_WIDTH_IN, height_in), layout="constrained")
    panels = figure.subplots(rows, columns, squeeze=False)
    for axes in panels.flat:
        axes.spines[["top", "right"]].set_visible(False)
        axes.locator_params(nbins=6, steps=[1, 2, 5, 10])
    return figure, panels.tolist()


def _drawable(name: str, player: int) -> str:
    """A plot's font lacks many scripts, and a long name would squeeze it."""
    return name if len(name) <= 24 and max(name, default="") < "\u0530" else f"Player {player}"


def _dot_size(tally: _Tally) -> float:
    return float(np.clip(4000 / len(tally.rows), 6, 40))


def _median(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(np.median(known)) if len(known) else np.nan
