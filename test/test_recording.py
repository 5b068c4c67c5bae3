"""Bags are written here and read by other libraries, and written by another and read here."""

import json
import resource
from functools import cache
from pathlib import Path

import pytest
from mcap.reader import NonSeekingReader, make_reader
from rclpy.serialization import deserialize_message, serialize_message
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import Writer
from std_msgs.msg import String

from bench.reference.rehearsed import rehearsed, write_bag
from courtside_cli.resimulate import run_resimulation
from courtside_core.clock import MS, SECOND
from courtside_core.errors import CourtsideError
from courtside_core.state import MatchState
from courtside_ros import replay, topics
from courtside_ros.arguments import find_rig
from courtside_ros.bag_types import type_name, typestore
from courtside_ros.recording import Recording
from courtside_ros.session import from_session, to_session
from courtside_sports.game import Game
from courtside_sports.resimulation import Resimulation, resumed_rules
from recorder_node.bag import Bag
from recorder_node.recovery import recover

ROOT = Path(__file__).parents[1]
TOPICS = {topic.name: topic for topic in topics.recorded()}


@cache
def played(mode="match"):
    game = Game.load(seats={1: "bot", 2: "bot"}, seed=4, mode=mode, level="beginner")
    return list(rehearsed(game, 50 if mode == "match" else 14))


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    return write_bag(tmp_path_factory.mktemp("bags") / "bag", played())


def stock_bag(folder, received):
    """As another recorder writes it: SQLite, and only the topics that it met."""
    with Writer(folder, version=9) as writer:
        connections = {}
        for topic, received_ns, data in received:
            if topic not in connections:
                kind = type_name(TOPICS.get(topic, topics.SPEECH))
                connections[topic] = writer.add_connection(topic, kind, typestore=typestore())
            writer.write(connections[topic], received_ns, data)
    return folder


def joined_late(received, at_s):
    """It finds /tf 0.3 s after the other topics, and gets the last message of each latched one."""
    at_ns, latched = round(at_s * SECOND), ("/session", "/match/state", "/physics/journal")
    last = {topic: data for topic, ns, data in received if ns < at_ns and topic in latched}
    later = (m for m in received if m[1] >= at_ns + 300 * MS * (m[0] == "/tf"))
    return [*((topic, at_ns, data) for topic, data in last.items()), *later]


def resimulated(folder):
    recording = Recording(folder)
    again = Resimulation(recording.game)
    list(again.run(recording.passages()))
    return again


def test_every_contact_and_the_score_come_again_until_a_coefficient_changes(bag, capsys, tmp_path):
    contacts = sum(topic == "/ball/contacts" for topic, _, _ in played())
    assert run_resimulation(bag, True, [], "demo", None) == 0
    said = capsys.readouterr().out
    assert f"{contacts} of {contacts} recorded contacts came again, and 0 are new" in said
    again = resimulated(bag)
    assert sum(again.rules.state.score) >= 3
    assert again.rules.state == again.recorded_match

    for change in ("table.restitution=0.982", "Air.Wind_m_s=[0, 0.1, 0]", "player2.red=pips"):
        assert run_resimulation(bag, True, [change], "", None) == 1
    assert run_resimulation(bag, False, ["ball.mass_kg=0.01"], "", tmp_path) == 0
    assert len((tmp_path / "contacts.csv").read_text().splitlines()) > 10
    with pytest.raises(CourtsideError, match="Did you mean 'restitution'"):
        run_resimulation(bag, True, ["table.restituton=1"], "", None)


def test_the_check_notices_a_changed_contact_and_a_missing_pose(tmp_path):
    strokes = [
        (index, contact)
        for index, (topic, _, data) in enumerate(played())
        if topic == "/ball/contacts"
        and (contact := deserialize_message(data, topics.BALL_CONTACTS.type)).player
    ]
    index, contact = strokes[3]
    contact.velocity.x += 1e-4
    changed = list(played())
    changed[index] = *changed[index][:2], serialize_message(contact)
    assert resimulated(write_bag(tmp_path / "changed", changed)).missing == 1
    thinned = (m for m in played() if m[0] != "/tf" or abs(m[1] - changed[index][1]) > 70 * MS)
    assert resimulated(write_bag(tmp_path / "thinned", thinned)).first_difference


@pytest.mark.parametrize(("mode", "at_s"), [("match", 15.2), ("match", 24.0), ("practice", 5.0)])
def test_a_recorder_that_joins_in_mid_game_gets_enough(mode, at_s, tmp_path):
    again = resimulated(stock_bag(tmp_path / "bag", joined_late(played(mode), at_s)))
    assert again.same > 15
    assert again.left_out > 0
    assert again.missing == again.new == 0
    if mode == "match":
        assert again.rules.state == again.recorded_match


def test_rules_resume_at_any_score():
    game = Game.load(best_of=7)
    for score, games, turn in (((0, 0), (0, 0), 1), ((3, 9), (2, 1), 2), ((14, 13), (3, 3), 2)):
        state = resumed_rules(game, MatchState("serve", score, games, mode="match"), 10**10).state
        assert (state.phase, state.score, state.games, state.turn) == ("serve", score, games, turn)


def test_poses_that_are_written_late_or_cut_off_make_no_difference(tmp_path):
    stroke_ns = [ns for topic, ns, _ in played() if topic == "/ball/contacts"][-12]
    late = sorted(((t, ns + SECOND * (t == "/tf"), d) for t, ns, d in played()), key=lambda m: m[1])
    again = resimulated(write_bag(tmp_path / "bag", (m for m in late if m[1] < stroke_ns)))
    assert again.same > 50
    assert again.first_difference is None


def test_a_bag_is_whole_after_each_commit_and_when_the_disk_fills(tmp_path):
    def read_by_others():
        with AnyReader([bag.folder]) as reader:
            found = [(c.topic, ns, data) for c, ns, data in reader.messages()]
            assert reader.message_count == len(found)
        for read in (make_reader, NonSeekingReader):  # by the index, and from end to end
            with (bag.folder / "bag.mcap").open("rb") as file:
                assert len(list(read(file, validate_crcs=True).iter_messages())) == len(found)
        return sorted(found)

    bag, cloud = Bag(tmp_path / "bag", topics.recorded([1])), bytes(range(256)) * 100
    assert read_by_others() == []
    kept = [*played()[:400], ("/player1/depth/points", 2 * SECOND, cloud), *played()[400:800]]
    for part in (kept[:300], kept[300:]):
        for message in part:
            bag.write(*message)
        bag.commit()
    assert read_by_others() == sorted(kept)

    for message in played()[800:]:
        bag.write(*message)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    room = (bag.folder / "bag.mcap").stat().st_size + 5000
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            bag.commit()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert read_by_others() == sorted(kept)


def test_a_cut_off_bag_says_so_and_can_be_recovered(bag, tmp_path):
    whole, cut = (bag / "bag.mcap").read_bytes(), tmp_path / "cut"
    cut.mkdir()
    (cut / "bag.mcap").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(CourtsideError, match=r"was cut off.*courtside recover"):
        Recording(cut)
    (cut / "metadata.yaml").write_bytes((bag / "metadata.yaml").read_bytes())
    with pytest.raises(CourtsideError, match=r"truncated or damaged.*courtside recover"):
        Recording(cut)
    folder, count = recover(cut, tmp_path / "recovered")
    assert 0.4 < count / len(played()) < 0.6
    assert run_resimulation(folder, True, [], "", None) == 0

    middle = len(whole) // 2
    (cut / "bag.mcap").write_bytes(whole[:middle] + bytes(30_000) + whole[middle + 30_000 :])
    with pytest.raises(CourtsideError, match="truncated or damaged"):
        resimulated(cut)


def session(**changes):
    text = json.dumps(json.loads(to_session(Game.load(), {})) | changes)
    return "/session", 1, serialize_message(String(data=text))


@pytest.mark.parametrize(
    ("received", "problem"),
    [
        ([("/chatter", 1, b"")], "no recording of Courtside.*/chatter"),
        ([("/session", 1, serialize_message(String(data="hello")))], "not Courtside's"),
        ([("/session", 1, b"\0\1\0\0\xff")], "malformed"),
        ([session(format=2, courtside="9.0")], "Courtside 9.0 in format 2"),
        ([session(activity="venv.__main__")], "session.activity"),
        ([session()], "lacks /physics/journal"),
    ],
)
def test_a_foreign_bag_gets_a_clear_message(received, problem, tmp_path):
    with pytest.raises(CourtsideError, match=problem):
        run_resimulation(stock_bag(tmp_path / "bag", received), True, [], "", None)


def test_what_is_no_bag_or_has_no_contact_passes_no_check(tmp_path):
    for path, problem in (
        (tmp_path, "no rosbag2"),
        (ROOT / "run", "no rosbag2"),
        ("/nil", "no bag"),
    ):
        with pytest.raises(CourtsideError, match=problem):
            Recording(Path(path))
    with pytest.raises(CourtsideError, match="no contact to check"):
        run_resimulation(write_bag(tmp_path / "bag", played()[:100]), True, [], "", None)


@pytest.mark.parametrize("rig", sorted(path.stem for path in ROOT.glob("config/rigs/*.yaml")))
def test_a_session_holds_the_whole_game(rig):
    game = Game.load(rig_file=find_rig(rig), seed=7, coefficients={"net": {"friction": 0.1}})
    assert from_session(to_session(game, {})) == game


def test_a_bag_cannot_open_the_viewers_network():
    text = json.loads(to_session(Game.load(), {}))
    text["rig"]["network"] = {"address": "192.0.2.1"}
    assert from_session(json.dumps(text)).rig.network
    assert replay.resolve(json.dumps(text), {"view": "player2"}).game.rig.network is None


def test_the_shipped_topic_list_is_the_recorders_without_pictures():
    assert (ROOT / "config/topics.txt").read_text().split() == list(TOPICS)
