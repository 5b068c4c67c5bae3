"""Whole games in one process: bots, the pointer, the ball machine and a real toss."""

import math
from collections import deque
from pathlib import Path

import numpy as np
import pytest

from bench.bot_returns import outcomes
from courtside_core.clock import SECOND
from courtside_core.pose import Pose, Transform
from courtside_core.state import BallState, Event, Pointer
from courtside_sports.game import Game
from courtside_sports.rehearsal import Rehearsal
from courtside_sports.seats import DESK_EYES, DESKTOP
from courtside_sports.table_tennis.bot import LEVELS
from render_node.projection import view_from

BOTS = {1: "bot", 2: "bot"}
RALLIES = Path(__file__).parents[2] / "shared/data/table_tennis/amateur_rallies.csv"


def strokes(play, player):
    return [e for e in play.events if (e.subject, e.player) == ("racquet", player)]


def test_two_bots_finish_a_game_in_about_two_minutes():
    play = Rehearsal(Game.load(seats=BOTS))
    play.play(300, until=lambda: play.rules.state.winner)
    assert max(play.rules.state.score) >= 11
    assert 70 < play.now_ns / SECOND < 200


def test_the_seed_fixes_the_game():
    def events(seed):
        play = Rehearsal(Game.load(seats=BOTS, seed=seed))
        play.play(6)
        return play.events

    assert events(1) == events(1) != events(2)


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_keeps_to_its_limits(level):
    play = Rehearsal(Game.load(seats=BOTS, level=level))
    play.play(15)
    stamps = SECOND + np.arange(1, 15 * 120) * (SECOND // 120)
    blade, head = (
        play.frames.track(f"player1/{part}", stamps)[:, :3] for part in ("racquet", "head")
    )
    limits = LEVELS[level]
    assert len(strokes(play, 1)) >= 3
    assert np.linalg.norm(np.diff(blade, axis=0), axis=1).max() * 120 <= limits.hand_m_s + 0.01
    assert np.linalg.norm(blade - head, axis=1).max() < limits.reach_m + 0.1


def bot_meets(position, velocity, spin):
    play = Rehearsal(Game.load(seats={1: "bot"}, mode="free", level="expert"))
    play.timeline.submit(Event(0, "launch", ball=BallState(0, 0, position, velocity, spin)))
    play.play(2.5)
    return play


@pytest.mark.parametrize(
    ("style", "velocity", "topspin"),
    [
        ("topspin", (-6.0, 0.0, 1.2), 100.0),
        ("push", (-4.0, 0.0, 1.7), -200.0),
        ("smash", (-2.9, 0.0, 4.4), 0.0),
    ],
)
def test_the_bot_reads_the_ball_and_chooses_its_stroke(style, velocity, topspin):
    play = bot_meets((1.4, 0.0, 1.1), velocity, (0.0, -topspin, 0.0))
    (stroke,) = strokes(play, 1)
    landing = play.events[play.events.index(stroke) + 1]
    assert (landing.subject, landing.ball.position[0] > 0) == ("table", True)
    assert play.performers[1].style == style
    assert (stroke.ball.spin[1] < 0) == (style == "push")
    assert (stroke.ball.velocity[0] > 10) == (style == "smash")


def test_a_ball_that_is_quicker_than_its_reaction_beats_the_bot():
    assert not strokes(bot_meets((-0.5, 0.5, 0.9), (-14.0, 0.0, -3.0), (0.0, 0.0, 0.0)), 1)


@pytest.mark.skipif(not RALLIES.exists(), reason="needs the real shots in ../shared/data")
def test_the_expert_returns_real_shots():
    tally = outcomes("expert", np.loadtxt(RALLIES, delimiter=",", skiprows=1)[7::50])
    assert tally["returned"] >= 0.95 * tally.total() > 100


class Beginner:
    """On a trackpad: sees the ball 0.25 s late, and follows it slowly and shakily."""

    def __init__(self, game):
        self._controls, self._rng = game.controls(1), np.random.default_rng(0)
        station = game.arena_from_station(1)
        self._view = view_from(station.apply(DESK_EYES), DESKTOP.front, station).clip_from_arena()
        self._seen, self._pointer, self._serving = deque(), np.array([0.0, -0.4]), False

    def see(self, ball):
        self._controls.see(ball)
        self._seen.append(ball)

    def hear(self, match):
        self._serving = (match.phase, match.turn) == ("serve", 1)

    def posture(self, stamp_ns):
        while len(self._seen) > 1 and self._seen[1].stamp_ns < stamp_ns - SECOND // 4:
            self._seen.popleft()
        if self._seen:
            x, _, _, w = self._view @ (*self._seen[0].position, 1)
            wish = np.array([1.5 * x / max(w, 1), -0.45]) + self._rng.normal(0, 0.25, 2)
            self._pointer += 0.06 * (wish - self._pointer)
            self._controls.point(Pointer(*self._pointer.tolist()))
        return self._controls.posture(stamp_ns)._replace(pressing=self._serving)


def test_a_beginner_can_rally_with_a_pointer():
    game = Game.load(seats={1: "mouse", 2: "bot"}, level="beginner")
    play = Rehearsal(game, {1: Beginner(game), 2: game.bot(2)})
    play.play(60)
    assert len(strokes(play, 1)) > 0.85 * len(strokes(play, 2)) > 15
    assert play.rules.state.score[0] >= 3


def test_a_pointer_that_is_far_from_the_ball_misses_it():
    game = Game.load(seats={1: "mouse"}, mode="practice")
    controls = game.controls(1)
    controls.point(Pointer(0.95, 0.5))
    play = Rehearsal(game, {1: controls})
    play.play(10)
    assert play.rules.state.streak >= 3
    assert not strokes(play, 1)


def test_the_machine_follows_its_script_for_each_player_on_their_own_ball():
    script = [
        {"depth_m": 1.0, "left_m": 0.5, "speed_m_s": 8, "topspin_rad_s": 200},
        {"depth_m": 0.7, "left_m": -0.3, "speed_m_s": 5, "topspin_rad_s": -100},
    ]
    machine = {"order": "scripted", "shots": script}
    play = Rehearsal(Game.load(seats=BOTS, mode="practice", level="expert", machine=machine))
    play.play(10.8)
    for player, towards in ((1, -1), (2, 1)):
        own = [event for event in play.events if event.ball and event.ball.owner == player]
        feeds = [index for index, event in enumerate(own) if event.subject == "machine"]
        for index, shot in zip(feeds, script * 2, strict=True):
            fed, landed = own[index].ball, own[index + 1].ball
            mark = (towards * shot["depth_m"], -towards * shot["left_m"], 0.78)
            assert landed.position == pytest.approx(mark, abs=0.005)
            assert math.hypot(*fed.velocity) == pytest.approx(shot["speed_m_s"], abs=0.01)
            assert towards * fed.spin[1] == pytest.approx(shot["topspin_rad_s"], rel=0.05)
        assert {event.player for event in own if event.subject == "racquet"} == {player}
    assert play.rules.state.score == (4, 4)


def test_on_a_shared_ball_the_machine_lets_a_rally_run():
    play = Rehearsal(Game.load(seats=BOTS, mode="practice", balls="shared", level="expert"))
    play.play(10)
    assert play.rules.state.streak == 1
    assert min(play.rules.state.score) >= 5


@pytest.mark.parametrize(("top_m_s", "is_tossed"), [(2.6, True), (0.9, False)])
def test_a_real_toss_leaves_the_hand_at_its_speed(top_m_s, is_tossed):
    game = Game.load(seats={2: "bot"}, serve="toss")
    play = Rehearsal(game)
    play.frames.add(Transform(0, "arena", "player1/racquet", Pose((-2.0, 0.5, 1.0))), static=True)
    for sample in range(4 * 120):
        stamp_ns = SECOND + sample * SECOND // 120
        phase = np.clip((stamp_ns / SECOND - 3.0) / 0.2, 0, 1)  # the hand rises from 3.0 to 3.2 s
        height_m = top_m_s * 0.2 / np.pi * (1 - np.cos(np.pi * phase))
        play.frames.add(
            Transform(stamp_ns, "arena", "player1/hand", Pose((-1.6, 0.2, 0.9 + height_m)))
        )
    play.play(1.9)
    (held,) = play.world.snapshot().balls
    assert (held.held_by, held.position) == (1, pytest.approx((-1.6, 0.2, 0.9)))

    play.play(0.4)
    tosses = [e.ball for e in play.events if e.kind == "launch" and not e.ball.held_by]
    assert [ball.velocity for ball in tosses] == [
        pytest.approx((0, 0, top_m_s), abs=0.15)
    ] * is_tossed
    assert play.rules.state.phase == ("rally" if is_tossed else "serve")


def test_each_face_of_each_racquet_has_its_own_rubber():
    def spin_from(player, face):
        game = Game.load(mode="free", player1={"black": "Anti-Spin"}, player2={"red": "pips"})
        play = Rehearsal(game)
        blade = Pose((0.0, 0.0, 2.0))
        play.frames.add(Transform(0, "arena", f"player{player}/racquet", blade), static=True)
        side = 1 if face == "red" else -1
        ball = BallState(
            0, 0, (0.05 * side, 0.0, 2.0), (-4.0 * side, 0.0, 0.0), (0.0, 300.0 * side, 0.0)
        )
        play.timeline.submit(Event(0, "launch", ball=ball))
        play.play(0.05)
        assert strokes(play, player)[0].part == face
        return side * strokes(play, player)[0].ball.spin[1]

    assert (
        spin_from(1, "red")
        == spin_from(2, "black")
        < 0
        < spin_from(2, "red")
        < spin_from(1, "black")
    )
