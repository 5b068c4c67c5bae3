"""Whole races in one process: bots, pointers and outdoor players."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest

from bench.outdoor_error import errors_m
from bench.reference.outdoors import DOWNHILL, fix_at
from courtside_core.clock import SECOND
from courtside_core.cues import Cue
from courtside_core.errors import CourtsideError
from courtside_core.passage import Passage
from courtside_core.scene import Label
from courtside_core.state import BallState, Event, Pointer, Snapshot
from courtside_core.vectors import ZERO
from courtside_sports.game import Game
from courtside_sports.outdoors.ghost import RouteFilter
from courtside_sports.rehearsal import Rehearsal
from courtside_sports.resimulation import Resimulation
from courtside_sports.skiing.skier import AGILITY
from courtside_study.play.export import Export
from outdoor_samples import ON_EARTH, Run, course_file, gpx

SHORT = {
    "skiing": "slope: {length_m: 110, steepness_deg: 16}\ngates: {spacing_m: 30}\nwidth_m: 24\n",
    "jogging": "route: [[0, 0], [30, 0], [50, 20]]\n",
}


def short(tmp_path, activity, **settings):
    settings = settings | {"pace_km_h": 18} if activity == "jogging" else settings
    course = course_file(tmp_path, SHORT[activity] + ON_EARTH)
    return Game.load(activity, course=course, **{"rivals": 1} | settings)


def to_the_end(play):
    play.play(120, until=lambda: play.rules.state.phase == "over")
    play.play(0.1)
    lines = re.findall(r"\d\. (\w+ \d)  0:([\d.]+)", play.rules.state.call)
    return {name: float(seconds) for name, seconds in lines}


def ask(play, request):
    play.timeline.submit(Event(play.now_ns, "request", subject=request))


@pytest.mark.parametrize("activity", SHORT)
def test_a_bot_races_to_a_result_that_resimulates_and_replays(tmp_path, activity):
    game = short(tmp_path, activity, seats={1: "bot"})
    play, again = Rehearsal(game), Resimulation(game)

    def passages():
        events = journal = 0
        while play.rules.state.phase != "over":
            play.play(0.5)
            news = play.events[events:], play.journal[journal:]
            events, journal = len(play.events), len(play.journal)
            yield Passage(play.timeline.committed_ns, *news, [], [], play.frames)

    Export(game.world(), None, {}, SECOND).write(again.run(passages()), tmp_path)
    assert "finish" in (tmp_path / "contacts.csv").read_text()
    assert (again.same >= 6, again.missing, again.new, again.left_out) == (True, 0, 0, 0)
    times = to_the_end(play)
    assert list(times.values()) == sorted(times.values())
    assert times.keys() == {"Player 1", "Rival 1"}
    assert play.rules.state.score == (3, 0)
    assert re.search(r"Player 1: technique [6-9]\d", play.rules.state.call)
    assert not any(event.subject in ("missed gate", "tree") for event in play.events)

    race = play.world.race
    replay = [race.spots(race.closed_ns + seconds * SECOND)[1] for seconds in (0, 5, 11)]
    assert replay[0] == (0.0, 0.8)
    assert 10 < replay[1][0] < replay[2][0] - 10
    for viewer, words in ((1, "Replay"), (0, "Rival 1  0:")):
        things = game.scene().action(play.world.snapshot(), play.rules.state, viewer)
        assert any(isinstance(thing, Label) and words in thing.text for thing in things)


@pytest.mark.parametrize("activity", SHORT)
def test_a_pointer_plays_and_a_pause_stops_the_clock(tmp_path, activity):
    game = short(tmp_path, activity, seats={1: "mouse"}, rivals=0)
    play = Rehearsal(game, {1: (controls := game.controls(1))})
    controls.point(Pointer(0.0, -1.0))
    play.play(4.5)
    skier = play.world.race.racers[0]
    assert (play.rules.state.phase, skier.along_m) == ("race", pytest.approx(0, abs=0.01))
    controls.point(Pointer(0.2, 1.0))
    play.play(3)
    assert skier.along_m > 7
    assert activity == "jogging" or (skier.left_m < 0.3 and skier.stance.tuck == 1)

    ask(play, "pause")
    play.play(0.1)
    stopped = skier.position, skier.time_s
    ask(play, "start")
    play.play(2.9)
    assert (play.rules.state.call, skier.position, skier.time_s) == ("1", *stopped)
    controls.point(Pointer(0.0, 1.0))
    assert to_the_end(play).keys() == {"Player 1"}
    assert play.rules.state.winner == 1
    ask(play, "start")
    play.play(0.1)
    assert (play.rules.state.score, play.world.race.racers[0].along_m) == ((0, 0), 0)


def test_the_arrow_keys_are_enough_to_make_every_gate():
    """As a window has them: a held key moves the pointer by 1.3 a second."""
    game = Game.load("skiing", seats={1: "mouse"}, rivals=0)
    play, x = Rehearsal(game, {1: (controls := game.controls(1))}), 0.0
    marks = game.settings.laid_out.marks
    while play.rules.state.phase != "over" and play.now_ns < 60 * SECOND:
        ahead = (m for m in marks if m.along_m > play.world.race.racers[0].along_m + 6)
        wanted = -np.sign(next((mark.left_m for mark in ahead if mark.kind == "gate"), 0)) * 0.26
        x += 0.13 * np.sign(round(wanted - x, 3))
        controls.point(Pointer(x, 0.0))
        play.play(0.1)
    calls = [event.subject for event in play.events if event.kind == "contact"]
    assert [call for call in calls if call != "checkpoint"] == ["gate"] * 11 + ["finish"]


def test_a_blink_of_tracking_leaves_nobody_at_the_start_and_a_straggler_is_not_awaited_for_ever():
    rules = Game.load("jogging", seats={1: "mouse", 2: "bot"}, rivals=0).rules()
    found = [Event(SECOND, "found", n, f"player{n}/head") for n in (1, 2)]
    commands = rules.advance(5 * SECOND, [*found, Event(3 * SECOND, "lost", 1, "player1/head")])
    assert [command.ball.id for command in commands if command.kind == "launch"] == [1, 2]
    lines = enumerate(("checkpoint", "checkpoint", "finish"), 1)
    ball = BallState(0, 2, ZERO)
    home = [
        Event((4 + 10 * n) * SECOND, "contact", 2, s, f"time_s={10 * n}", ball) for n, s in lines
    ]
    rules.advance(123 * SECOND, home)
    assert (rules.state.phase, rules.state.text) == ("race", "1. Player 2  0:30.00")
    rules.advance(125 * SECOND, [])
    assert (rules.state.winner, rules.state.call.splitlines()[1]) == (2, "Player 1 did not finish")


def test_an_outdoor_skiers_error_is_under_half_that_of_the_last_fix(tmp_path):
    game = Game.load("skiing", course=course_file(tmp_path, DOWNHILL), outdoor1="live", rivals=0)
    ours, last, most_m_s2 = errors_m(game, 28.0, 0.15, seeds=range(2000, 2004))
    assert ours.mean() < 0.5 * last.mean()
    assert most_m_s2 < 1.3 * AGILITY.most_m_s2  # the bound is along the route, and bends add to it


def test_one_wild_fix_hardly_moves_the_ghost_and_silence_stops_it(tmp_path):
    course = Game.load("jogging", course=course_file(tmp_path, "route: [[0, 0], [900, 0]]"))
    tracker = RouteFilter(course.settings.laid_out, AGILITY, 0)
    for second in range(1, 31):
        tracker.add(second * SECOND, (10.0 * second + 300 * (second == 30), 3.0), 5.0)
    tracker.add(3 * SECOND, (30.0, 0.0), 5.0)
    assert tracker.ghost(30 * SECOND).along_m == pytest.approx(300, abs=2)
    assert tracker.ghost(99 * SECOND)[:2] == pytest.approx((380, 0), abs=10)


def test_a_gpx_track_is_raced_in_its_own_time_however_long_it_stood(tmp_path):
    rows = [(second, np.clip(4.0 * (second - 100), 0, 80), 0, 500) for second in range(125)]
    (track := tmp_path / "run.gpx").write_text(gpx(rows))
    game = Game.load("jogging", seats={2: "bot"}, course=str(track), outdoor2=str(track), rivals=0)
    assert game.rig.player2.seat == "external"
    assert to_the_end(Rehearsal(game)) == {"Player 2": pytest.approx(20, abs=1.5)}


def test_a_live_player_is_awaited_at_the_start(tmp_path):
    play = Rehearsal(short(tmp_path, "jogging", outdoor1="LIVE"))
    for east_m, phase in ((-300, "waiting"), (-10, "countdown")):
        play.senses.locate(1, fix_at(play.now_ns, east_m, 0))
        play.play(0.3)
        assert play.rules.state.phase == phase
    with pytest.raises(CourtsideError, match="latitude within 90"):
        play.senses.locate(1, fix_at(0, 0, 0)._replace(latitude=math.nan))
    with pytest.raises(CourtsideError, match="needs a course on Earth"):
        Game.load("jogging", outdoor1="live").senses()


def test_a_stand_in_carries_the_race_on_as_the_world_does():
    game = Game.load("skiing")
    run, stand_in = Run(game, racers=(1, 3)).go(4, "edge=0.1"), game.world()
    stand_in.restore(run.world.snapshot())
    for world in (run.world, stand_in):
        world.advance(run.now_ns + 75_000_000, lambda _, stamps: np.full((len(stamps), 7), np.nan))
    assert stand_in.snapshot() == run.world.snapshot()


@pytest.mark.parametrize("activity", SHORT)
def test_malformed_commands_and_states_change_nothing(activity):
    game = Game.load(activity)
    run, sounds = Run(game).go(1), game.sounds()
    before = run.world.snapshot()
    for kind in ("order", "weather", "technique", "slide", "contact"):
        for words in ("", "edge=nan speed_m_s=nan", "speed_m_s=1e300", "=", "a=b=c", "1 2 3"):
            event = Event(run.now_ns, kind, 1, words, words, BallState(0, 1, ZERO))
            assert run.world.apply(event) == []
            assert run.world.apply(event._replace(player=200, ball=None)) == []
            clip = sounds.clip(Cue(event), 1)
            assert clip is None or np.isfinite(clip.samples).all()
    for condition in ("{", '{"racers": [], "weather": []}', before.condition.replace("0.0", "NaN")):
        run.world.restore(replace(before, condition=condition))
    assert run.world.snapshot() == before
    assert game.scene().action(Snapshot(), game.rules().state, 1)
