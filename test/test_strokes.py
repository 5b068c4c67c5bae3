"""Strokes, tables and marks, against swings in closed form and the referee's own count."""

import csv
import math
from html.parser import HTMLParser
from itertools import pairwise

import numpy as np
import pytest

from bench.reference.rehearsed import rehearsed, write_bag
from courtside_cli.lessons import print_marks, print_shots, strokes_in
from courtside_cli.reports import write_analysis, write_tables
from courtside_core.clock import MS, SECOND
from courtside_core.errors import CourtsideError
from courtside_core.frames import FrameTree
from courtside_core.passage import Passage
from courtside_core.pose import Pose, Transform
from courtside_core.state import BallState, Event
from courtside_ros.recording import Recording
from courtside_sports.game import Game
from courtside_sports.rehearsal import Rehearsal
from courtside_sports.table_tennis import LINES
from courtside_study.play.coaching import Lesson
from courtside_study.play.strokes import StrokeFinder, own_from_arena

NAME = '=1+1 <script>alert("$x$")</script>'
RIG = f"player1: {{seat: bot, name: '{NAME}'}}\nplayer2: {{seat: bot, name: 李娜}}"


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    folder = tmp_path_factory.mktemp("strokes")
    (folder / "rig.yaml").write_text(RIG)
    game = Game.load(rig_file=folder / "rig.yaml", seed=1, mode="practice")
    return Recording(write_bag(folder / "bag", rehearsed(game, 19.8)))


def swung(
    player=1, reaction_s=0.2, contact_s=0.7, push_m_s2=10.0, rpy_deg=(0, 0, 0), then=(), end=0
):
    """The ball sets out at 3 s. The racquet waits, and then speeds up steadily along x."""
    own, frames = own_from_arena(player), FrameTree()
    for stamp_ns in range(0, 5 * SECOND, 5 * MS):
        x = -2.5 + push_m_s2 / 2 * max(0.0, stamp_ns / SECOND - 3 - reaction_s) ** 2
        pose = own @ Pose.from_rpy_deg((x, 0.3, 1.0), rpy_deg)
        frames.add(Transform(stamp_ns, "arena", f"player{player}/racquet", pose))

    def event(after_s, kind, who, subject, *motion):
        stamp_ns = round((3 + after_s) * SECOND)
        ball = BallState(stamp_ns, 0, *motion).moved(own_from_arena(end or player))
        return Event(stamp_ns, kind, who, subject, "", ball)

    events = [
        event(0, "launch", 0, "machine", (1.5, 0.2, 1.1), (-6.0, 0.1, 1.0), (1.0, -50.0, 2.0)),
        event(contact_s, "contact", player, "racquet", (-1.5, 0.3, 1), (8.0, 0, 1), (0, 90, -20)),
        *(event(1 + n, "contact", 0, surface, at) for n, (surface, at) in enumerate(then)),
    ]
    (stroke,) = StrokeFinder(LINES).read(Passage(9 * SECOND, events, [], [], [], frames, True))
    return stroke


@pytest.mark.parametrize("end", [1, 2])
@pytest.mark.parametrize("player", [1, 2])
def test_a_stroke_is_measured_in_its_players_own_frame(player, end):
    then = [("net", (0, 0, 1)), ("table", (1, 0.5, 0.78))]
    stroke = swung(player, rpy_deg=(10, 20, 30), then=then, end=end)
    assert (stroke.outcome, stroke.is_serve) == ("in", False)
    assert stroke.landing == pytest.approx((1, 0.5, 0.78))
    assert (stroke.topspin_rad_s, stroke.sidespin_rad_s) == pytest.approx((90, -20))
    assert stroke.racquet_speed_m_s == pytest.approx(10.0 * 0.5)
    assert stroke.reaction_s == pytest.approx(0.2 + 0.5 / 10.0, abs=1e-3)
    assert Pose.from_row(stroke.swing[0]).rpy_deg() == pytest.approx((10, 20, 30))
    assert math.isnan(swung(player, reaction_s=-0.1).reaction_s), "it was moving already"


def test_a_miss_is_named():
    near, floor, net = ("table", (-0.2, 0, 0.78)), ("floor", (2, 0, 0)), ("net", (0, 0, 0.8))
    outcomes = [swung(then=then).outcome for then in ([near], [net, near], [floor], [])]
    assert outcomes == ["own half", "net", "out", ""]


def test_each_difference_costs_its_share_of_the_mark_and_is_named():
    lesson = Lesson(swung(player=2))
    assert lesson.mark(swung())[::5] == (100, "Good")
    assert lesson.mark(swung(rpy_deg=(0, 0, 180))).score == 100, "the other face is as good"
    open_blade = lesson.mark(swung(rpy_deg=(0, -15, 0)))
    assert open_blade.blade_deg == pytest.approx(15)
    assert (open_blade.score, open_blade.advice) in (
        (87, "Close the blade"),
        (88, "Close the blade"),
    )
    assert lesson.mark(swung(rpy_deg=(0, 0, 30))).advice == "Turn the blade to the right"
    late = lesson.mark(swung(reaction_s=0.32, contact_s=0.82))
    assert (late.score, late.advice) == (80, "Meet the ball earlier")
    assert late.timing_s == pytest.approx(0.12)
    slow, time_s = lesson.mark(swung(push_m_s2=8.0)), np.arange(-25, 16) / 100
    assert slow.speed_share == pytest.approx(-0.2)
    assert slow.path_m == pytest.approx(np.sqrt(np.mean((time_s + time_s**2) ** 2)))


def test_a_ghost_keeps_time_with_the_ball_and_mirrors_with_it():
    stroke = swung(rpy_deg=(10, 20, 30))
    ghost = Lesson(stroke).ghost(2, 605 * MS)
    assert ghost.position == pytest.approx((2.5 - 5 * 0.405**2, -0.3, 1.0), abs=2e-4)
    assert Lesson(stroke).ghost(1, -SECOND).position == pytest.approx((-2.5, 0.3, 1.0))
    mirrored = Lesson(stroke, mirrored=True)
    assert mirrored.ghost(1, 0).rpy_deg() == pytest.approx((-10, 20, -30))
    world = Game.load().world()
    paths = [world.forecast(lesson.ball(1, 0)) for lesson in (Lesson(stroke), mirrored)]
    assert paths[1] == pytest.approx(paths[0] * (1, 1, -1, 1))


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_tables_agree_with_the_referee_and_with_each_other(recording, tmp_path):
    write_tables(recording, recording.game, recording.passages(), tmp_path)
    strokes, contacts, tracks = (
        rows(tmp_path / f"{n}.csv") for n in ("strokes", "contacts", "tracks")
    )
    score = [match for passage in recording.passages() for _, match in passage.matches][-1].score
    for player, returns in enumerate(score, 1):
        own = [stroke for stroke in strokes if stroke["player"] == str(player)]
        assert sum(stroke["outcome"] == "in" for stroke in own) == returns > 4
        reactions_s = [float(stroke["reaction_s"]) for stroke in own if stroke["reaction_s"]]
        assert 0.18 <= np.median(reactions_s) < 0.35, "a club bot sees the ball 180 ms late"
    assert {stroke["name"] for stroke in strokes} == {f"'{NAME}", "李娜"}

    def track_of(name):
        found = [
            [float(row[k]) for k in ("time_s", *"xyz")] for row in tracks if row["object"] == name
        ]
        assert all(before[0] < after[0] for before, after in pairwise(found))
        return np.array(found)

    for contact in (contact for contact in contacts if contact["surface"] == "racquet"):
        at = [float(contact[axis]) for axis in "xyz"]
        for name, within_m in ((f"ball {contact['ball']}", 0.04), ("player{player}/racquet", 0.1)):
            time_s, *axes = track_of(name.format(**contact)).T
            then = [np.interp(float(contact["time_s"]), time_s, axis) for axis in axes]
            assert math.dist(then, at) < within_m
    with pytest.raises(CourtsideError, match="never overwrites"):
        write_tables(recording, recording.game, recording.passages(), tmp_path)


@pytest.mark.filterwarnings("error")
def test_the_page_stands_alone_and_names_stay_text(recording, tmp_path):
    write_analysis(recording.path, tmp_path / "page.html")
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed((tmp_path / "page.html").read_text())
    assert {NAME, "李娜"} <= set(texts)
    assert "script" not in dict(tags)
    assert [a["src"][:5] for _, a in tags if "src" in a] == ["data:"] * 4


def test_the_machine_repeats_a_recorded_shot_at_either_end(recording, tmp_path, capsys):
    stroke = next(s for s in strokes_in(recording) if s.player == 2 and s.outcome == "in")
    print_shots(recording.path, [stroke.number], False)
    (tmp_path / "rig.yaml").write_text(capsys.readouterr().out)
    play = Rehearsal(Game.load(rig_file=tmp_path / "rig.yaml", seats={1: "bot", 2: "bot"}))
    play.play(2.0)
    for receiver in (1, 2):
        bounce = next(e.ball for e in play.events if e.subject == "table" and e.ball.id == receiver)
        landed = own_from_arena(3 - receiver).apply(bounce.position)
        assert landed == pytest.approx(stroke.landing, abs=1e-3)
    with pytest.raises(CourtsideError, match=r"no stroke 999.*has \d+"):
        print_shots(recording.path, [999], False)


def test_only_the_experts_own_stroke_gets_full_marks(recording, capsys):
    stroke = list(strokes_in(recording))[4]
    print_marks(recording.path, stroke.player, recording.path, stroke.number, False)
    marks = list(csv.DictReader(capsys.readouterr().out.splitlines()))
    assert len(marks) > 4
    assert [int(mark["stroke"]) for mark in marks if mark["path_m"] == "0.0"] == [stroke.number]
    assert max(marks, key=lambda mark: int(mark["score"] or 0))["score"] == "100"
