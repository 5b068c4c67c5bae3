from pathlib import Path

import pytest

from courtside_core.errors import CourtsideError
from courtside_core.frames import FrameTree
from courtside_core.pose import Pose, Transform
from courtside_sports.game import Game

RIGS = Path(__file__).parents[1] / "config/rigs"


def load(tmp_path, text, encoding="utf-8", **options):
    (tmp_path / "rig.yaml").write_bytes(text.encode(encoding))
    return Game.load("table_tennis", tmp_path / "rig.yaml", **options)


@pytest.mark.parametrize("path", sorted(RIGS.glob("*.yaml")), ids=lambda path: path.stem)
def test_shipped_rigs_load(path):
    assert Game.load("table_tennis", path).rig.version == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "player1:\n  seat: bot\n  dispaly: {}",
            r"line 3: player1.dispaly: .*Did you mean 'display'",
        ),
        (
            "player1:\n  seat: human",
            r"line 2: player1.seat: .*'tracked', 'mouse', 'bot' or 'external'",
        ),
        ("\nplayer2:\n  display: {}", r"line 2: player2.seat: this is required"),
        ("player1: {seat: bot}\nplayer1: {seat: bot}", r"line 2: player1: .*twice"),
        ("player1: bot", r"line 1: player1: should hold 'key: value'"),
        ("player1:\n\tseat: bot", r"line 2: .*not tabs"),
        ("lateness_limit_ms: 1,5", r"line 1: lateness_limit_ms: .*number.*'1,5'"),
        ("lateness_limit_ms: nan", r"line 1: lateness_limit_ms: .*finite"),
        ("version: 2", r"reads rig version 1, not 2"),
        (
            "player1:\n  seat: tracked\n  racquet: {tracker: x, sensor: 1}",
            r"line 3: .*'x' is not under trackers",
        ),
        (
            "trackers: {x: {type: vrpn}}\nplayer1:\n  seat: tracked\n"
            "  racquet: {tracker: x, sensor: A}\n  head: {tracker: x, sensor: A}",
            r"line 5: .*already in use",
        ),
        ("activities:\n  tabletennis: {}", r"line 2: .*Did you mean 'table_tennis'"),
        (
            "activities:\n  table_tennis:\n    player1: {red: wood}",
            r"line 3: .*anti_spin, inverted, pips",
        ),
        (
            "activities:\n  table_tennis:\n    coefficients:\n      table: {restitution: 1.2}",
            r"line 4: .*1",
        ),
        ("", r"should hold 'key: value'"),
        ("a: &a [*a]", r"levels"),
        ("a: " + "[" * 5000, r"nested"),
        ("#" * 1_000_001, r"limit of 1000000 bytes"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_rig_is_named_by_line_and_key(tmp_path, text, message):
    with pytest.raises(CourtsideError, match=message):
        load(tmp_path, text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_rig_as_people_type_and_save_it_reads_like_a_clean_one(tmp_path, encoding):
    clean = load(tmp_path, "lateness_limit_ms: 100\nplayer1: {seat: bot}")
    typed = "---\r\n\r\nLateness limit ms: 1e2\r\nPlayer1:\r\n    Seat: BOT  \r\n    camera:\r\n"
    assert load(tmp_path, typed, encoding).rig == clean.rig


def test_a_coefficient_changes_alone_and_arguments_override_the_rig(tmp_path):
    text = "activities: {table_tennis: {level: expert, coefficients: {table: {friction: 0.5}}}}"
    changed, shipped = load(tmp_path, text, level="beginner").settings, Game.load().settings
    assert changed.level == "beginner"
    assert changed.coefficients.table == shipped.coefficients.table.model_copy(
        update={"friction": 0.5}
    )


def test_a_seat_chosen_at_launch_drops_the_devices_of_the_rigs_own():
    rig = Game.load("table_tennis", RIGS / "optitrack.yaml", seats={1: "mouse", 2: "external"}).rig
    assert not rig.trackers
    assert (rig.player1.display.stereo, rig.player1.camera) == ("mono", None)


def test_a_robots_frames_keep_their_parents():
    transforms = Game.load("table_tennis", RIGS / "robot.yaml").static_transforms()
    assert not any(transform.child.startswith("gantry") for transform in transforms)
    frames = FrameTree()
    for transform in (
        *transforms,
        Transform(0, "gantry/base", "gantry/tool", Pose((0.0, 0.0, 1.0))),
    ):
        frames.add(transform, static=True)
    assert frames.pose("player1/racquet", 0).position == pytest.approx((-2.17, 0.0, 1.12))
