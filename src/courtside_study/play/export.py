"""A recording as three tidy tables: strokes, contacts and tracks."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import numpy as np

from courtside_core.activity import CourtLines, World
from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_core.history import Stamps
from courtside_core.names import PLAYERS, frame_of
from courtside_core.passage import Passage
from courtside_core.pose import Floats
from courtside_core.state import BallState
from courtside_core.vectors import norm
from courtside_study.play.strokes import SAMPLE_NS, Stroke, StrokeFinder
from courtside_study.tables import ENCODING, write_rows

_MOTION = "x y z vx vy vz wx wy wz"
TITLES = {
    "strokes": "stroke time_s stamp_s player name ball kind face outcome landing_x landing_y "
    "speed_m_s topspin_rad_s sidespin_rad_s racquet_speed_m_s incoming_speed_m_s reaction_s "
    + _MOTION,
    "contacts": f"time_s stamp_s ball surface part player {_MOTION}",
    "tracks": "time_s stamp_s object x y z qx qy qz qw",
}
_FRAMES = [frame_of(player, part) for player in PLAYERS for part in ("head", "racquet", "hand")]


class Export:
    def __init__(
        self, world: World, lines: CourtLines | None, names: Mapping[int, str], start_ns: int
    ) -> None:
        self._world = world
        self._finder = StrokeFinder(lines) if lines else None
        self._names = names
        self._start_ns = start_ns
        self._sampled_ns = start_ns
        self._flights: dict[int, tuple[int, Floats]] = {}  # by ball: since when, and its path

    def write(self, passages: Iterable[Passage], folder: Path) -> None:
        """A table gets its name only when it is whole."""
        paths = {table: folder / f"{table}.csv" for table in TITLES}
        drafts = {table: folder / f".{table}.csv.part" for table in TITLES}
        for path in filter(Path.exists, paths.values()):
            raise CourtsideError(f"{path} exists already, and an export never overwrites")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with ExitStack() as stack:
                files: dict[str, IO[str]] = {}
                for table, draft in drafts.items():
                    stack.callback(draft.unlink, missing_ok=True)
                    file = stack.enter_context(draft.open("w", encoding=ENCODING, newline=""))
                    write_rows(files.setdefault(table, file), [TITLES[table].split()])
                for passage in passages:
                    strokes = self._finder.read(passage) if self._finder else []
                    write_rows(files["strokes"], map(self._stroke, strokes))
                    write_rows(files["contacts"], self._contacts(passage))
                    files["tracks"].writelines(self._tracks(passage))
                for table, draft in drafts.items():
                    files[table].close()
                    draft.rename(paths[table])
        except OSError as error:
            raise CourtsideError(f"cannot write in {folder}: {error.strerror}") from None

    def _times(self, stamp_ns: int) -> list[float]:
        return _rounded([(stamp_ns - self._start_ns) / SECOND, stamp_ns / SECOND])

    def _stroke(self, stroke: Stroke) -> list[object]:
        ball, incoming = stroke.outgoing, stroke.incoming
        numbers = [
            *(stroke.landing or (math.nan, math.nan))[:2],
            *(norm(ball.velocity), stroke.topspin_rad_s, stroke.sidespin_rad_s),
            *(stroke.racquet_speed_m_s, norm(incoming.velocity) if incoming else math.nan),
            stroke.reaction_s,
        ]
        return [
            *(stroke.number, *self._times(stroke.stamp_ns), stroke.player),
            *(self._names[stroke.player], ball.id, "serve" if stroke.is_serve else "return"),
            *(stroke.face, stroke.outcome, *_rounded(numbers), *_motion(ball)),
        ]

    def _contacts(self, passage: Passage) -> Iterator[list[object]]:
        for stamp_ns, kind, player, surface, part, ball in passage.events:
            if kind == "contact" and ball:
                yield [*self._times(stamp_ns), ball.id, surface, part, player, *_motion(ball)]

    def _tracks(self, passage: Passage) -> Iterator[str]:
        """Formatted a block at a time: there are millions of rows, and none holds typed text."""
        from_ns = max(self._sampled_ns, passage.until_ns - 60 * SECOND)
        from_ns += (self._start_ns - from_ns) % SAMPLE_NS
        stamps = np.arange(from_ns, passage.until_ns, SAMPLE_NS)
        self._sampled_ns = max(self._sampled_ns, passage.until_ns)
        blocks = [(frame, stamps, passage.frames.track(frame, stamps)) for frame in _FRAMES]
        for name, at_ns, rows in (*blocks, *self._balls(passage, stamps)):
            table = np.column_stack([(at_ns - self._start_ns) / SECOND, at_ns / SECOND, rows])
            table = table[~np.isnan(table[:, 2])]
            row_format = f'%.2f,%.6f,"{name}"' + ",%.5f" * 7 + "\r\n"
            yield (row_format * len(table) % tuple(table.ravel().tolist())).replace("nan", "")

    def _balls(self, passage: Passage, stamps: Stamps) -> Iterator[tuple[str, Stamps, Floats]]:
        """Between two events a ball flies freely, so its path follows from the first of them.

        The world hears the journal, since a path may depend on that, as it does on the wind.
        """
        commands = deque(passage.journal)
        for event in passage.events:
            while commands and commands[0].stamp_ns <= event.stamp_ns:
                self._world.apply(commands.popleft())
            if (ball := event.ball) and event.kind in ("launch", "contact"):
                if ball.id in self._flights:
                    yield self._flown(ball.id, stamps[stamps < ball.stamp_ns])
                    del self._flights[ball.id]
                path = () if ball.removed or ball.held_by else self._world.forecast(ball)
                if len(path) > 1:  # a racer, or a body on the workbench, has no flight
                    self._flights[ball.id] = ball.stamp_ns, np.asarray(path)
        for command in commands:
            self._world.apply(command)
        yield from (self._flown(ball, stamps) for ball in self._flights)

    def _flown(self, ball: int, stamps: Stamps) -> tuple[str, Stamps, Floats]:
        since_ns, path = self._flights[ball]
        after_s = (stamps - since_ns) / SECOND
        rows = np.full((len(stamps), 7), np.nan)
        for axis in range(3):
            rows[:, axis] = np.interp(after_s, path[:, 0], path[:, axis + 1], np.nan, np.nan)
        return f"ball {ball}", stamps, rows


def _motion(ball: BallState) -> list[float]:
    return _rounded([*ball.position, *ball.velocity, *ball.spin])


def _rounded(numbers: Iterable[float]) -> list[float]:
    return [round(float(number), 6) + 0.0 for number in numbers]
