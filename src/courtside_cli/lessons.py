"""`courtside score` and `shots`, and finding a stroke by its number."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml

from courtside_cli.reports import court_lines
from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_core.names import PLAYERS
from courtside_ros.recording import Recording
from courtside_study.play.coaching import Lesson, Mark, reflected
from courtside_study.play.strokes import Stroke, StrokeFinder, own_from_arena
from courtside_study.tables import write_rows


def strokes_in(recording: Recording) -> Iterator[Stroke]:
    finder = StrokeFinder(court_lines(recording.game))
    for passage in recording.passages():
        yield from finder.read(passage)


def find_strokes(recording: Recording, numbers: Sequence[int]) -> list[Stroke]:
    found, count = {}, 0
    for count, stroke in enumerate(strokes_in(recording), 1):
        if count in numbers:
            found[count] = stroke
        if count == max(numbers):
            return [found[number] for number in numbers]
    raise CourtsideError(f"there is no stroke {max(numbers)}: {recording.path} has {count}")


def mark_row(mark: Mark | None) -> list[object]:
    if mark is None:
        return [None] * len(Mark._fields)
    return [round(value, 4) if isinstance(value, float) else value for value in mark]


def print_marks(bag: Path, player: int, expert_bag: Path, number: int, mirror: bool) -> None:
    lesson = Lesson(*find_strokes(Recording(expert_bag), [number]), mirrored=mirror)
    recording = Recording(bag)
    write_rows(sys.stdout, [("stroke", "time_s", "outcome", *Mark._fields)])
    for stroke in strokes_in(recording):
        if (stroke.player, stroke.is_serve) == (player, lesson.expert.is_serve):
            time_s = round((stroke.stamp_ns - recording.start_ns) / SECOND, 3)
            row = stroke.number, time_s, stroke.outcome, *mark_row(lesson.mark(stroke))
            write_rows(sys.stdout, [row])


def print_shots(bag: Path, numbers: list[int], mirror: bool) -> None:
    recording, shots = Recording(bag), []
    for stroke in find_strokes(recording, numbers):
        ball = stroke.outgoing.moved(own_from_arena(PLAYERS[1]))  # as its receiver sees it
        ball = reflected(ball) if mirror else ball
        parts = ("position", "velocity", "spin")
        shots.append({"recorded": {p: [round(n, 4) for n in getattr(ball, p)] for p in parts}})
    settings = {"mode": "practice", "machine": {"order": "scripted", "shots": shots}}
    rig = {"activities": {recording.game.name: settings}}
    yaml.safe_dump(rig, sys.stdout, sort_keys=False, default_flow_style=None)
