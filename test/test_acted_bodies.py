from types import SimpleNamespace

import numpy as np
import pytest

from activities import beacon
from courtside_core.body.skeleton import FEET
from courtside_core.pose import Pose
from courtside_core.state import Posture
from courtside_sports.figure import joints_of
from courtside_sports.game import Game
from courtside_sports.rehearsal import Rehearsal

HEAD = Pose((0.0, 0.0, 1.6))


def test_a_performers_joints_reach_the_world_and_it_sees_the_bodies():
    joints, seen = joints_of(HEAD, (0.4, -0.2, 1.1)), []
    joints[FEET] = np.nan
    actor = SimpleNamespace(
        posture=lambda _: Posture(HEAD, HEAD, joints=joints), hear=lambda _: 0, watch=seen.append
    )
    play = Rehearsal(Game.load("activities.beacon"), {1: actor})
    play.play(0.5)
    hand = play.frames.pose("player1/body/right_hand", play.now_ns)
    assert hand.position == pytest.approx((-0.6, -0.2, 1.1), abs=0.002)
    assert play.frames.pose("player1/body/left_foot", play.now_ns) is None
    assert seen[-1].bodies == {"beacon": beacon.BEACON}


def test_bots_and_pointers_get_a_body_tracker_only_where_bodies_are_needed(monkeypatch):
    def topics():
        players = Game.load("activities.beacon", seats={1: "mouse", 2: "bot"}).rig.players
        return [source.topic for player in players.values() for source in player.skeletons]

    assert topics() == []
    monkeypatch.setattr(beacon, "NEEDS_BODIES", True, raising=False)
    assert topics() == ["/player1/body/acted", "/player2/body/acted"]
