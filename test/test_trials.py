"""A study's blocks, played out in the real world by bots and by racquets that only stand there."""

import json
import math

import pytest

from courtside_core.pose import Pose
from courtside_core.state import BallState, Event, Posture
from courtside_sports.game import Game
from courtside_sports.rehearsal import Rehearsal
from courtside_study.protocol import load_protocol

TASKS = load_protocol("thesis").tasks


class Idler:
    """Holds the racquet well out of the way, and has no button."""

    def see(self, ball): ...

    def hear(self, match): ...

    def posture(self, stamp_ns):
        return Posture(Pose((0.0, 0.0, 1.6)), Pose((-1.0, 2.0, 1.0)))


def begin(task, player=1, idlers=(), left_handed=False, **changes):
    game = Game.load(seats={1: "bot", 2: "bot"}, mode="free", level="beginner", seed=2)
    play = Rehearsal(game, {n: Idler() if n in idlers else game.bot(n) for n in (1, 2)})
    order = {"id": "b1", "task": TASKS[task] | changes, "left_handed": left_handed}
    play.play(0.2)
    request(play, "block", player, json.dumps(order))
    return play


def request(play, subject, player=0, part=""):
    play.timeline.submit(Event(0, "request", player, subject, part))
    play.play(0.1)


def finish(play):
    play.play(400, until=lambda: len(said(play)) > 1)
    return [json.loads(e.part) | {"player": e.player} for e in play.journal if e.kind == "trial"]


def said(play):
    return [event.part for event in play.journal if (event.kind, event.subject) == ("block", "b1")]


def contacts_in(play, trial):
    during = (e for e in play.events if trial["began_ns"] <= e.stamp_ns <= trial["ended_ns"])
    return [event for event in during if event.kind == "contact" and event.subject != "net"]


@pytest.mark.parametrize(("player", "own_left"), [(1, 1), (2, -1)])
def test_the_thesis_serves_come_right_middle_left_at_its_speeds_without_spin(player, own_left):
    play = begin("serves", player, idlers=[player])
    trials = finish(play)
    assert said(play) == ["began", "done"]
    served = [event.ball for event in play.events if event.subject == "machine"]
    assert [math.hypot(*b.velocity) for b in served] == pytest.approx([5.6, 5.2, 5.6] * 5, abs=0.01)
    assert not any(any(ball.spin) for ball in served)
    landings = [own_left * contacts_in(play, trial)[0].ball.position[1] for trial in trials]
    assert landings == pytest.approx([-0.45, 0, 0.45] * 5, abs=0.02)
    assert {(t["player"], t["strokes"], t["good_returns"]) for t in trials} == {(player, 0, 0)}


def test_strokes_and_good_returns_are_those_that_the_contacts_show():
    hard = {"fast": {"speed_m_s": [6, 16], "left_m": [-0.7, 0.7], "topspin_rad_s": [-300, 400]}}
    play = begin("serves", shots=hard, balls=40, gap_s=0.3)
    outcomes = set()
    for trial in finish(play):
        *earlier, last = contacts_in(play, trial)
        is_struck = any(contact.subject == "racquet" for contact in earlier)
        is_good = is_struck and last.subject == "table" and last.ball.position[0] > 0
        assert (trial["strokes"], trial["good_returns"]) == (is_struck, is_good)
        outcomes.add((is_struck, is_good))
    assert len(outcomes) == 3


def test_a_left_hander_gets_the_mirror_image_only_on_request():
    for mirror, side in ((False, -1), (True, 1)):
        play = begin("serves", left_handed=True, balls=1, mirror_for_left_handers=mirror)
        assert side * contacts_in(play, finish(play)[0])[0].ball.position[1] > 0.4


def test_a_recorded_shot_curves_the_other_way_when_mirrored():
    ball = {"position": [1.5, 0.2, 1.1], "velocity": [-6, -0.5, 1], "spin": [30, -80, 120]}
    landings = []
    for is_left in (False, True):
        task = {"shots": {"a": {"recorded": ball}}, "balls": 1, "mirror_for_left_handers": True}
        play = begin("serves", idlers=[1], left_handed=is_left, **task)
        landings.append(contacts_in(play, finish(play)[0])[0].ball.position)
    (x, y, z), mirrored = landings
    assert abs(y) > 0.05
    assert mirrored == pytest.approx((x, -y, z))


def test_a_ball_that_a_pause_takes_away_is_served_again():
    play = begin("serves", balls=2)
    play.play(10, until=lambda: play.rules.state.phase == "trial")
    request(play, "pause")
    play.play(10)
    request(play, "start")
    assert [(trial["trial"], trial["shot"]) for trial in finish(play)] == [
        (1, "right"),
        (2, "middle"),
    ]
    assert play.rules.refusal("start")


@pytest.mark.parametrize("wish", [("reset",), ("mode", 0, "match")])
def test_a_block_says_when_it_is_cut_short(wish):
    play = begin("serves")
    request(play, *wish)
    assert said(play) == ["began", "stopped"]


def test_a_game_changes_receiver_every_point_and_ends_at_eleven_with_no_deuce():
    play = begin("game", idlers=[1, 2])
    points = [trial for trial in finish(play) if trial["player"] == 1]
    assert [trial["received"] for trial in points] == [1, 0] * 10 + [1]
    assert all(trial["points"] != trial["received"] for trial in points)
    assert (play.rules.state.score, play.rules.state.winner) == ((10, 11), 2)


def test_bots_call_for_the_ball_and_rally():
    play = begin("game", points=2, longest_wait_s=600)
    trials = finish(play)
    assert max(play.rules.state.score) == 2
    for trial in trials:
        strokes = [c for c in contacts_in(play, trial) if c.player == trial["player"]]
        assert len(strokes) - 1 <= trial["strokes"] <= len(strokes)
    assert sum(trial["strokes"] for trial in trials) > 4


def test_an_order_that_makes_no_sense_changes_nothing():
    play = begin("serves", balls=0)
    request(play, "block", 0, "{")
    play.timeline.submit(Event(0, "shoot", 1, part="[", ball=BallState(0, 0, (0, 0, 1))))
    play.play(1)
    assert (play.rules.state.phase, said(play)) == ("free", [])
