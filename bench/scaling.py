"""CPU time of commands, Python calls and console pages, on an input and on one ten times larger.

The inputs are made here, from a seed. A command is timed whole, start-up included. Each time is the
lesser of two runs, so that compiling and first imports do not count.
"""

import json
import resource
import subprocess
import tempfile
from functools import partial
from itertools import count
from pathlib import Path
from unittest.mock import patch

from bench.reference import inputs
from bench.reference.command import program
from console_node.desk import Desk, study_pages
from console_node.server import make_app
from courtside_core.ball.batch import predict
from courtside_core.ball.fitting import fit_track
from courtside_devices.bvh import read_skeletons
from courtside_devices.depth.files import read_frame
from courtside_devices.urdf import read_urdf
from courtside_ros.recording import Recording
from courtside_sports.game import Game
from courtside_sports.outdoors.globe import read_gpx
from courtside_sports.outdoors.relief import HeightMap, Survey
from courtside_sports.rehearsal import Rehearsal
from courtside_sports.shots import load_court

_NUMBERS = count()


def command(*words):
    """FILE stands for the input, and NEW for a name that is not taken."""

    def call(path):
        new = path.with_name(f"new{next(_NUMBERS)}.html")
        given = (str({"FILE": path, "NEW": new}.get(word, word)) for word in words)
        subprocess.run([*program(), *given], check=True, stdout=subprocess.DEVNULL, timeout=600)

    return call


def page(study, address, sent=None):
    client = make_app([study_pages(Desk(study))], ["localhost"]).test_client()
    reply = client.get(address) if sent is None else client.post(address, json=sent)
    assert reply.status_code == 200, reply.text


def visit(study):
    """Its end rewrites the tables, as the end of each form and each block does."""
    page(study, "/api/study/enrol", {"people": [{"player": 1}]})
    page(study, "/api/study/end_visit", {})


def gridded(kind, path):
    kind(file=path, cell_m=2).grid()


def play(activity, seconds=1.0, **settings):
    game = Game.load(activity, seats={1: "bot", 2: "bot"}, seed=11, **settings)
    Rehearsal(game).play(seconds)


def on_course(activity, path):
    """With a new `start` each time, since a course that has been laid out is kept."""
    text = f"{path.read_text()}start: {{latitude: 47, longitude: {next(_NUMBERS) / 10}}}\n"
    (path := path.with_name(f"{next(_NUMBERS)}.yaml")).write_text(text)
    play(activity, course=str(path))


def race(folder, length_m):
    game = Game.load("skiing", seats={1: "bot"}, course=str(inputs.route(folder, length_m)))
    (rehearsal := Rehearsal(game)).play(5)
    return game.board(), rehearsal


def draw_map(given):
    """What /api/course answers, and /api/race for five seconds."""
    board, at = given
    json.dumps(board.plan())
    for _ in range(100):
        json.dumps(board.standing(at.world.snapshot(), at.rules.state, at.now_ns))


_REPORT = command("study", "report", "FILE", "--out", "NEW")
CASES = {  # the smaller size, its unit, what makes the input, and what is timed
    "predict": (10_000, "shots", inputs.shots_csv, command("predict", "FILE")),
    "predict, xlsx": (2_000, "shots", inputs.shots_xlsx, command("predict", "FILE")),
    "fit": (3, "flights", inputs.flights_csv, command("fit", "FILE")),
    "resimulate": (40, "s of play", inputs.bag, command("resimulate", "FILE", "--check")),
    "export": (40, "s of play", inputs.bag, command("export", "FILE", "--out", "NEW")),
    "analyze": (40, "s of play", inputs.bag, command("analyze", "FILE", "--out", "NEW")),
    **{
        f"{words[0]}, {name}": (20, "s of play", make, command(*words))
        for name in ("tennis", "golf", "skiing")
        for make in [partial(inputs.bag, activity=name)]
        for words in (("resimulate", "FILE", "--check"), ("export", "FILE", "--out", "NEW"))
    },
    "score": (40, "s of play", inputs.bag, command("score", "FILE", "FILE", "3")),
    "shots": (40, "s of play", inputs.bag, command("shots", "FILE", "3")),
    "recover": (40, "s of play", inputs.bag, command("recover", "FILE")),
    "study sample": (
        30,
        "people",
        lambda f, n: f / str(n),
        lambda p: command("study", "sample", "--people", p.name)(p),
    ),
    "study report": (30, "people", inputs.answers_csv, _REPORT),
    "Python: predict": (10_000, "shots", inputs.shots, lambda s: predict(load_court(), s, t=0.5)),
    "Python: fit_track": (100, "samples", inputs.flight, lambda f: fit_track(load_court(), *f)),
    "Python: Recording": (40, "s of play", inputs.bag, lambda p: list(Recording(p).passages())),
    **{
        f"Python: Rehearsal, {name}": (10, "s of play", lambda _, n: n, partial(play, name))
        for name in ("table_tennis", "tennis", "golf", "skiing", "jogging", "workbench")
    },
    "file: ski course": (800, "m", inputs.route, partial(on_course, "skiing")),
    "file: golf course": (1, "holes", inputs.holes, partial(on_course, "golf")),
    "file: GPX": (5_000, "points", inputs.gpx, read_gpx),
    "file: height map": (1_000_000, "cells", inputs.height_map, partial(gridded, HeightMap)),
    "file: survey, CSV": (50_000, "points", inputs.survey_csv, partial(gridded, Survey)),
    "file: BVH": (2_000, "frames", inputs.bvh, read_skeletons),
    "file: PCD, text": (30_000, "points", inputs.pcd, read_frame),
    "file: URDF with STL": (20_000, "triangles", inputs.urdf, lambda p: read_urdf(p, Path)),
    "file: MJCF": (6, "bodies", inputs.mjcf, lambda p: play("workbench", model=str(p))),
    "console: race map": (800, "m", race, draw_map),
    "console: study state": (30, "people", inputs.study, lambda s: page(s, "/api/study/state", {})),
    "console: a visit": (30, "people", inputs.study, visit),
    "console: report": (30, "people", inputs.study, lambda s: page(s, "/report")),
}


def cpu_s(work, given) -> float:
    def used_s():
        whose = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
        return sum(sum(resource.getrusage(each)[:2]) for each in whose)

    before_s = used_s()
    work(given)
    return used_s() - before_s


def run(data: Path) -> dict:
    results, made = {}, {}
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch(
            "courtside_sports.outdoors.relief.cache_folder",
            lambda _: Path(tempfile.mkdtemp(dir=scratch)),
        ),
    ):
        for name, (size, unit, make, work) in CASES.items():
            times_s = []
            for each in (size, 10 * size):
                if (make, each) not in made:
                    made[make, each] = make(Path(tempfile.mkdtemp(dir=scratch)), each)
                times_s.append(min(cpu_s(work, made[make, each]) for _ in range(2)))
            small_s, large_s = times_s
            results[f"{name}, {size:,} {unit}"] = {
                "1x_s": small_s,
                "10x_s": large_s,
                "growth": large_s / small_s,
            }
    worst = max(each["growth"] for each in results.values())
    return {
        "ours": worst,
        "baseline": 10.0,
        "ratio": worst / 10,
        "unit": "the worst growth",
    } | results
