"""The demo's bag is read with MCAP's own library as well as the one that wrote it."""

import re
from collections import defaultdict

import numpy as np
import yaml
from mcap.reader import make_reader
from PIL import Image
from rosbags.highlevel import AnyReader
from std_srvs.srv import SetBool

from courtside_ros import topics


def read_bag(folder):
    received = defaultdict(list)
    with AnyReader([folder]) as reader:
        for connection, _, data in reader.messages():
            received[connection.topic].append(reader.deserialize(data, connection.msgtype))
    return received


def test_the_headless_demo_leaves_a_rally_in_its_bag_and_two_pictures(courtside, tmp_path):
    out = tmp_path / "a folder: 100% mine"
    demo = courtside("demo", "--headless", "--seconds", 20, "--out", out)
    assert demo.wait(240) == 0
    assert "point to player" in demo.output
    assert f"Bag: {out / 'bag'}" in demo.output

    bag = read_bag(out / "bag")
    assert max(state.streak for state in bag["/match/state"]) >= 6
    assert {c.player for c in bag["/ball/contacts"] if c.surface == "racquet"} == {1, 2}
    for player in (1, 2):
        stamps = {
            transform.header.stamp.sec + transform.header.stamp.nanosec / 1e9
            for message in bag["/tf"]
            for transform in message.transforms
            if transform.child_frame_id == f"player{player}/racquet"
        }
        assert len(stamps) / (max(stamps) - min(stamps)) >= 100
        assert all(cloud.height > 50 for cloud in bag[f"/player{player}/depth/points"][-5:])
        assert bag[f"/player{player}/depth/points"]
        left, right = np.hsplit(np.asarray(Image.open(out / f"player{player}.png"), float), 2)
        assert left.shape == (768, 1024, 3)
        assert 1 < np.abs(left - right).mean() < 30, "two views of one scene"
        assert (left[..., 2] > 2 * left[..., 0]).mean() > 0.05, "a blue table"

    with (out / "bag/bag.mcap").open("rb") as file:
        summary = make_reader(file).get_summary()
    assert summary.statistics.message_count == sum(map(len, bag.values()))
    static = next(channel for channel in summary.channels.values() if channel.topic == "/tf_static")
    assert yaml.safe_load(static.metadata["offered_qos_profiles"])[0]["durability"] == 1  # latched

    check = courtside("resimulate", out / "bag", "--check")
    assert check.wait(60) == 0
    assert re.search(r"Score: (.+); recorded: \1\.", check.output)

    again = courtside("demo", "--headless", "--out", out)
    assert again.wait(60) == 2
    assert "never overwrites" in again.output


def test_ctrl_c_ends_every_process_and_leaves_a_readable_bag(courtside, probe, tmp_path):
    contacts = probe.collect(topics.BALL_CONTACTS)
    demo = courtside("demo", "--out", tmp_path / "out")
    probe.wait_for(lambda: len(contacts) > 4, "play")
    assert demo.interrupt() == 0
    assert not demo.group()
    assert "Traceback" not in demo.output
    assert read_bag(tmp_path / "out/bag")["/ball/contacts"]


CAMERA_RIG = """
player1:
  seat: external
  camera: {depth_topic: /depth, info_topic: /info, placement: {}}
"""


def test_the_record_service_keeps_real_people_out_and_never_overwrites(courtside, probe, tmp_path):
    (tmp_path / "rig.yaml").write_text(CAMERA_RIG)
    graph = courtside("launch", "table_tennis", "rig:=rig.yaml", "record:=take")
    assert probe.call(topics.RECORD_SERVICE, SetBool, data=False).message == str(tmp_path / "take")
    assert probe.call(topics.RECORD_SERVICE, SetBool, data=True).message == str(tmp_path / "take_2")
    assert graph.interrupt() == 0
    for name in ("take", "take_2"):
        with AnyReader([tmp_path / name]) as reader:
            assert "/tf" in reader.topics
            assert "/player1/depth/points" not in reader.topics
