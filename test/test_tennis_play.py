"""The tennis ball, the responses, the footwork and whole points, in one process."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from bench.tennis_returns import good_returns
from courtside_core.ball.batch import predict
from courtside_core.clock import MS, SECOND
from courtside_core.cues import Cue
from courtside_core.errors import CourtsideError
from courtside_core.pose import Pose
from courtside_core.rig.display import Display
from courtside_core.state import BallState, Event, MatchState, Pointer, Snapshot
from courtside_core.vectors import sub, unit
from courtside_sports.game import Game
from courtside_sports.rehearsal import Rehearsal
from courtside_sports.seats import DESKTOP
from courtside_sports.shots import load_court
from courtside_sports.tennis import STATIONS
from courtside_sports.tennis.umpire import gaze
from hardware import Guard
from render_node.staging import News, Staging

RADIUS_M = 0.0335
BOTS = {1: "bot", 2: "bot"}


def rebound_m(surface):
    """Both heights are of the ball's underside."""
    court = load_court("tennis", surface=surface)
    path, hits = court.trace((5, 0, 2.54 + RADIUS_M), (0, 0, 0), (0, 0, 0), 2000)
    return path[hits[0].after_ns // MS :, 2].max() - RADIUS_M


def test_the_ball_passes_the_itf_drop_test():
    assert 1.35 < rebound_m("hard") < 1.47
    assert rebound_m("grass") < rebound_m("hard") < rebound_m("clay")


def test_grass_is_fastest_and_clay_slowest():
    courts = (load_court("tennis", surface=each) for each in ("grass", "hard", "clay"))
    speeds = [c.trace((1, 0, 0.1), (29, 0, -8), (0, 0, 0), 50)[1][0].velocity[0] for c in courts]
    assert speeds == sorted(set(speeds), reverse=True)


def test_predictions_in_a_vacuum_are_parabolas_and_the_net_sags():
    court = load_court("tennis", air={"density_kg_m3": 0})
    landing = predict(court, [-12, 0, 2 + RADIUS_M, 20, 0, 3, 0, 0, 0])
    seconds = (3 + math.sqrt(9 + 4 * 9.81)) / 9.81
    assert landing.landing_xy[0] == pytest.approx(20 * seconds - 12, abs=0.005)
    passes = [predict(court, [-0.2, y, 1, 30, 0, 0, 0, 0, 0]).landing_xy[0] > 1 for y in (0, 4)]
    assert passes == [True, False]


def in_room(**motions):
    """Player 1's parts, each at a function of seconds in the station."""

    def track(frame, stamps):
        rows = np.full((len(stamps), 7), np.nan)
        if frame.startswith("player1") and (motion := motions.get(frame[8:])):
            rows[:] = [(*STATIONS[1].apply(motion(t)), 0, 0, 0, 1) for t in stamps / SECOND]
        return rows

    return track


def world_of(**settings):
    game = Game.load("tennis", **settings)
    tracked = game.rig.player1.model_copy(update={"seat": "tracked"})
    world = replace(game, rig=game.rig.model_copy(update={"player1": tracked})).world()
    world.advance(0, in_room())
    return world


def station_left_m(world):
    return world.snapshot().bodies["player1/station"].position[1]


@pytest.mark.parametrize("gain", [1, 2, 4])
def test_a_step_in_the_zone_is_amplified_and_goes_no_further(gain):
    world = world_of(amplification=gain)
    world.advance(SECOND, in_room(head=lambda t: (0, 0.5, 1.7)))
    assert 0.5 + station_left_m(world) == pytest.approx(0.5 * gain)


def test_amplification_over_four_is_refused():
    with pytest.raises(CourtsideError, match="amplification"):
        Game.load("tennis", amplification=4.5)


def test_outside_the_zone_steers_until_the_player_steps_back_or_calibrates():
    world, outside = world_of(), in_room(head=lambda t: (0, 1.0, 1.7))
    world.advance(SECOND, outside)
    assert station_left_m(world) == pytest.approx(0.75 + 12 * 0.25, abs=1e-3)
    world.advance(2 * SECOND, in_room(head=lambda t: (0, 0, 1.7)))
    assert station_left_m(world) == pytest.approx(3.0, abs=1e-3)
    world.advance(3 * SECOND, outside)
    world.apply(Event(3 * SECOND, "calibrate", 1))
    world.advance(4 * SECOND, outside)
    assert 1.0 + station_left_m(world) == pytest.approx(0.0)


@pytest.mark.parametrize(
    ("racket", "wishes"),
    [
        ((0.8, 0, 1.7), ["serve"]),
        ((0.2, 0, 1.7), ["calibrate"]),
        ((0, -0.9, 1.7), ["level"]),
        ((0, 0.9, 1.7), ["reset"]),
        ((0.7, -0.3, 1.2), []),
    ],
)
def test_a_posture_held_for_a_second_is_one_gesture(racket, wishes):
    world, track = world_of(), in_room(head=lambda t: (0, 0, 1.7), racquet=lambda t: racket)
    assert world.advance(900 * MS, track) == []
    assert [event.subject for event in world.advance(2500 * MS, track)] == wishes


def struck(response, run_ms=100):
    """A level racket at 10 m/s meets a ball that comes at 8 m/s. Then all that follows."""
    world = world_of(response=response, racket_weight=0.25)
    world.apply(Event(0, "launch", ball=BallState(0, 0, (-12.0, 0.0, 1.5), (-8.0, 0.0, 0.0))))
    track = in_room(racquet=lambda t: (10 * min(t, 0.25), 0, 1.5))
    return [e for ms in range(run_ms, 2001, run_ms) for e in world.advance(ms * MS, track)]


def test_the_four_responses():
    leaving = {
        r: np.array(struck(r)[0].ball.velocity) for r in ("racket", "friendly", "mixed", "physical")
    }
    assert leaving["racket"] == pytest.approx((18, 0, 0), abs=1e-6)
    assert leaving["mixed"] == pytest.approx(0.75 * leaving["friendly"] + 0.25 * leaving["racket"])
    assert leaving["physical"][0] == pytest.approx(10 + 0.42 * 18, abs=0.1)
    _, bounce = struck("friendly")
    assert bounce.ball.position[:2] == pytest.approx((12.785 - 4.5, 0), abs=0.05)


def test_play_does_not_depend_on_how_time_is_divided():
    play = Rehearsal(game := Game.load("tennis", seats=BOTS, seed=1))
    play.play(7)
    again, contacts = game.world(), []
    again.advance(SECOND, play.frames.track)
    for entry in [*play.journal, Event(play.timeline.committed_ns, "end")]:
        while (stamp_ns := min(entry.stamp_ns, again._stamp_ns + 777 * MS)) > again._stamp_ns:
            contacts += again.advance(stamp_ns, play.frames.track)
        again.apply(entry)
    assert len(contacts) >= 5
    assert contacts == [event for event in play.events if event.kind == "contact"]


def test_a_clumsy_bot_returns_more_as_the_ball_helps_more():
    physical, mixed, friendly = (good_returns(r, 10) for r in ("physical", "mixed", "friendly"))
    assert physical < mixed < friendly == 1.0


def test_bots_rally_from_changed_ends_and_are_drawn_there():
    play = Rehearsal(game := Game.load("tennis", seats=BOTS, response="friendly"))
    play.timeline.submit(MatchState("serve", (0, 0), (1, 0), mode="match").as_request())
    play.play(15, until=lambda: play.rules.state.streak == 4)
    strokes = [(e.player, e.ball.position[0] > 0) for e in play.events if e.subject == "racquet"]
    assert strokes == [(2, False), (1, True)] * 2
    news = News(play.now_ns, play.frames, play.world.snapshot(), play.rules.state)
    stage = Staging(game, 1).stage(play.now_ns, news, Display())
    racket = next(pose for item, pose in stage.items if item.frame == "player1/racquet")
    assert stage.head.position[0] > 6
    assert math.dist(racket.position, news.world.balls[0].position) < 0.4


@pytest.mark.parametrize("follows", [True, False])
def test_a_mouse_returns_only_the_ball_that_it_points_at(follows):
    game = Game.load("tennis", seats={1: "mouse", 2: "bot"}, response="friendly")
    mouse, screen = game.controls(1), DESKTOP.front
    play = Rehearsal(game, {1: mouse, 2: game.bot(2)})
    play.play(1.5)
    play.timeline.submit(Event(0, "press", 1, "0"))
    for _ in range(90):
        play.play(0.1)
        world = play.world.snapshot()
        if world.balls and follows:
            ball = world.bodies["player1/station"].inverse().apply(world.balls[0].position)
            sight = unit(sub(ball, (-0.43, 0, 1.62)))
            edges = np.column_stack([screen.rightwards, screen.upwards, np.negative(sight)])
            right, up, _ = np.linalg.solve(edges, sub((-0.43, 0, 1.62), screen.lower_left))
            mouse.point(Pointer(2 * right - 1, 2 * up - 1))
        else:
            mouse.point(Pointer(0.9, 0.9))
    strokes = [event.player for event in play.events if event.subject == "racquet"]
    assert strokes[:4] == ([1, 2, 1, 2] if follows else [1, 2])


def test_the_referee_looks_at_the_receiver_then_the_server_then_the_ball():
    heads = {"player1/head": Pose((-12, 0, 2)), "player2/head": Pose((12, 0, 2))}
    world = Snapshot((BallState(0, 0, (3, 0, 1)),), heads)
    looks = [gaze(world, MatchState(phase, turn=1))[0] for phase in ("point", "serve", "rally")]
    assert looks == [12, -12, 3]


def test_a_bots_swing_passes_the_trackers_guard_and_every_contact_is_heard():
    class Guarded(Rehearsal):
        guards = defaultdict(Guard)

        def deliver(self, sample):
            assert self.guards[sample.child].passes(sample.stamp_ns, sample.parent_from_child)
            super().deliver(sample)

    play = Guarded(game := Game.load("tennis", seats=BOTS, seed=1))
    play.play(60, until=lambda: any(play.rules.state.score))
    assert sum(play.rules.state.score) == 1
    cues = [Cue(event, 20.0) for event in play.events if event.kind == "contact"]
    sounds = game.sounds()
    assert all(0.1 < np.abs(sounds.clip(cue, 1).samples).max() < 1.5 for cue in cues)
    assert [sounds.pulse(cue) > 0 for cue in cues] == [cue.event.player > 0 for cue in cues]
