"""Playing bags to real nodes, and real nodes on a clock that jumps."""

import csv
import os
import re
import signal
import sys

import numpy as np
import pytest
import yaml
from courtside.msg import BallState
from geometry_msgs.msg import Point
from rosbags.highlevel import AnyReader
from rosgraph_msgs.msg import Clock

from bench.reference.rehearsed import rehearsed, write_bag
from courtside_cli.lessons import strokes_in
from courtside_core.clock import SECOND
from courtside_core.pose import Pose, Transform
from courtside_ros import messages, topics, wire
from courtside_ros.images import from_image
from courtside_ros.installation import prefix
from courtside_ros.recording import Recording
from courtside_sports.game import Game
from probe import statuses


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    game = Game.load(seats={1: "bot", 2: "bot"}, seed=3)
    return write_bag(tmp_path_factory.mktemp("bags") / "bag", rehearsed(game, 12))


def test_a_replay_loops_from_an_offset_and_the_viewers_follow(bag, courtside, probe):
    options = "--headless", "--view", "player1", "--start", 8, "--speed", 2, "--loop"
    player = courtside("replay", bag, *options, "--wav", "heard")
    clock, markers = probe.collect(topics.CLOCK), probe.collect(topics.MARKERS)
    states = probe.collect(topics.EVERY_MATCH_STATE)
    diagnostics = probe.collect(topics.DIAGNOSTICS)

    def laps():
        return (np.diff([messages.from_time(tick.clock) for tick in clock]) < 0).sum()

    probe.wait_for(lambda: laps() >= 1, "the loop")
    assert min(messages.from_time(tick.clock) for tick in clock) == 9 * SECOND
    assert min(messages.from_time(s.header.stamp) for s in states) < 9 * SECOND, (
        "what was latched is sent"
    )
    markers.clear()
    diagnostics.clear()
    infos = probe.collect(topics.EYE_INFO.of(1, "left"))
    images = probe.collect(topics.EYE_IMAGE.of(1, "left"))
    probe.wait_for(lambda: len({round(i.k[2]) for i in infos}) > 4, "the head to move again")
    probe.wait_for(lambda: any(m.ns == "ball 0" for a in markers for m in a.markers), "the ball")
    probe.wait_for(lambda: images and from_image(images[-1]).std() > 20, "a picture")

    def sounds():
        reports = (s for array in diagnostics for s in array.status if s.name == "audio")
        return sum(float(v.value) for s in reports for v in s.values if v.key.startswith("sounds"))

    probe.wait_for(lambda: laps() >= 3 and len(statuses(diagnostics)) == 3, "another lap")
    diagnostics.clear()
    probe.wait_for(sounds, "the same contacts to sound again")
    assert player.interrupt() == 0
    assert "Traceback" not in player.output
    assert "restarting" not in player.output


def test_the_game_survives_a_clock_that_pauses_and_jumps_back(start, probe, tmp_path):
    arguments = "use_sim_time:=true", "rig:=external", "player2:=bot", "record:=bag"
    options = ["--ros-args", *(word for each in arguments for word in ("-p", each))]
    kinds = "physics", "referee", "recorder", "tracker", "sim"
    nodes = [start(sys.executable, prefix() / f"lib/courtside/{k}_node", *options) for k in kinds]
    contacts, states = probe.collect(topics.BALL_CONTACTS), probe.collect(topics.MATCH_STATE)
    diagnostics, journal = probe.collect(topics.DIAGNOSTICS), probe.collect(topics.JOURNAL)
    clock, offset_ns = probe.speak(topics.CLOCK, len(kinds)), 0
    tf, launches = probe.speak(topics.TF, 0), probe.speak(topics.BALL_LAUNCH, 0)

    def tick():
        now_ns = probe.now_ns() + offset_ns
        clock.publish(Clock(clock=messages.to_time(now_ns)))
        level = Pose.from_rpy_deg((-2.0, 0.0, 1.0), (0, 90, 0))
        tf.publish(wire.encode_transforms([Transform(now_ns, "arena", "player1/racquet", level)]))

    probe.create_timer(0.5, lambda: launches.publish(BallState(position=Point(x=-2.0, z=1.1))))
    ticking = probe.create_timer(0.01, tick)
    for offset_ns in (0, -1000 * SECOND):
        began_ns = probe.now_ns() + offset_ns - SECOND

        def since(kind, began_ns=began_ns):
            every = [*map(messages.from_event, journal), *map(messages.from_contact, contacts)]
            return [e for e in every if e.kind == kind and 0 < e.stamp_ns - began_ns < 500 * SECOND]

        ticking.reset()
        probe.wait_for(lambda: {e.player for e in since("found")} == {1, 2}, "both racquets")
        probe.wait_for(lambda: since("roll_call"), "the referee")
        probe.wait_for(
            lambda: any(e.player == 1 for e in since("contact")), "a bounce on the blade"
        )
        ticking.cancel()
        diagnostics.clear()
        probe.wait_for(lambda: len(statuses(diagnostics)) == len(kinds), "reports in the pause")
    assert states[-1].phase == "free"
    assert [node.interrupt() for node in nodes] == [0] * len(kinds)
    assert Recording(tmp_path / "bag").start_ns > Recording(tmp_path / "bag_2").end_ns


def test_a_lesson_is_marked_and_its_bag_survives_a_killed_recorder(bag, courtside, probe, tmp_path):
    stroke = next(s for s in strokes_in(Recording(bag)) if s.player == 2 and s.number > 2)
    arguments = "rig:=external", "player1:=bot", "record:=lesson"
    coach = courtside("coach", bag, stroke.number, *arguments, "--interval", 3)
    frames, speech = probe.collect(topics.EVERY_TF), probe.collect(topics.SPEECH)
    launches = probe.collect(topics.BALL_LAUNCH)
    probe.wait_for(lambda: speech, "the first mark")
    marked_ns = probe.now_ns()

    def saved_until_ns():
        (bag,) = yaml.safe_load((tmp_path / "lesson/metadata.yaml").read_text()).values()
        return bag["starting_time"]["nanoseconds_since_epoch"] + bag["duration"]["nanoseconds"]

    probe.wait_for(lambda: saved_until_ns() > marked_ns, "the stroke to be on disk")
    recorder = next(pid for pid, command in coach.group().items() if "recorder_node" in command)
    os.kill(recorder, signal.SIGKILL)
    probe.wait_for(lambda: "restarting" in coach.output, "the loss to be noticed")
    assert coach.interrupt() == 0
    rows = csv.reader(line for line in coach.output.splitlines() if re.match(r'\d+,"', line))
    score, *_, advice = next(row[2:] for row in rows if row[2])
    assert speech[0].data == f"{score}. {advice}"

    due_ns = (
        messages.from_time(launches[0].header.stamp) + stroke.stamp_ns - stroke.incoming.stamp_ns
    )
    ghost = [t for message in frames for t in message.transforms if "ghost" in t.child_frame_id]
    after_s = [(messages.from_time(t.header.stamp) - due_ns) / SECOND for t in ghost]
    path = np.array([messages.from_xyz(t.transform.translation) for t in ghost])
    at_contact = [np.interp(0.0, after_s, axis) for axis in path.T]
    assert np.linalg.norm(np.subtract(at_contact, stroke.outgoing.position)) < 0.1

    with AnyReader([tmp_path / "lesson"]) as reader:
        assert max(received_ns for _, received_ns, _ in reader.messages()) > marked_ns
    assert courtside("resimulate", "lesson", "--check").wait(60) == 0
