"""Clocks, the person stream and who runs what, with no network."""

import numpy as np
import pytest

from bench.reference.people import clouds_of, frames_of, ring_of_cameras, simulated_body
from bench.remote_strokes import percent_returned
from courtside_core.clock import MS, SECOND
from courtside_core.errors import CourtsideError
from courtside_core.pinhole import Lens, rays_of
from courtside_core.pose import Pose
from courtside_core.stream_levels import Reception
from courtside_devices.person_codec import LEVELS, decode, encode
from courtside_ros import topics
from courtside_ros.arguments import resolve
from courtside_ros.graph import describe_nodes
from link_node.offset import ClockOffset
from render_node.chat import Chat
from sim_node.camera import LENS


def test_the_clock_offset_is_found_through_jitter_drift_and_a_step():
    random, clock, errors_ms = np.random.default_rng(0), ClockOffset(), []
    for ping in range(1200):
        true_ns = (3 if ping < 600 else -7) * SECOND + 5000 * ping  # drifting by 50 ppm
        out_ns, back_ns = (round((30 + random.exponential(10)) * MS) for _ in range(2))
        sent_ns = ping * 100 * MS
        clock.add(sent_ns, sent_ns + out_ns + true_ns, sent_ns + out_ns + back_ns)
        errors_ms.append(abs((clock.offset_ns or 0) - true_ns) / MS)
    assert max(errors_ms[50:600] + errors_ms[650:]) < 1.5
    assert clock.round_trip_ns / MS == pytest.approx(60, abs=2)


def person():
    """Through a wide, distorting lens."""
    cameras = ring_of_cameras(1)
    lens = Lens(LENS._replace(fx=240.0, fy=240.0), (0.2, -0.1, 0.002, 0.002, 0, 0, 0, 0))
    frames = (f._replace(rays=rays_of(lens)) for f in frames_of(simulated_body(0), cameras, 0.003))
    return clouds_of(frames, cameras)[0], cameras[0].station_from_optical


def test_a_frame_comes_back_within_five_millimetres():
    cloud, pose = person()
    back, is_seen = decode(encode(cloud, pose, LEVELS["high"])), np.isfinite(cloud[..., 0])
    assert (np.isfinite(back[..., 0]) == is_seen).all()
    assert np.linalg.norm((back[..., :3] - cloud[..., :3])[is_seen], axis=1).max() < 0.005
    colours = (each.view(np.uint8)[is_seen][:, 12:15].astype(int) for each in (cloud, back))
    assert np.abs(np.subtract(*colours)).mean() < 5
    assert np.isnan(decode(encode(cloud[:0, :0], pose, LEVELS["low"]))[..., 0]).all()


def test_even_noise_is_too_small_for_best_effort_to_drop():
    """Fast DDS loses such messages above 0.5 MB, so whole clouds go reliably."""
    random = np.random.default_rng(0)
    cloud = random.uniform(0.5, 8.0, (331, 331, 4)).astype(np.float32)
    cloud.view(np.uint8)[..., 12:] = random.integers(0, 256, (331, 331, 4))
    assert len(encode(cloud, Pose(), LEVELS["high"])) < 500_000
    assert topics.POINTS.qos.reliability.name == "RELIABLE"


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_damaged_frame_is_refused_or_harmless():
    cloud, pose = person()
    whole, random, refused = encode(cloud, pose, LEVELS["high"]), np.random.default_rng(0), 0
    for _ in range(200):
        data = bytearray(whole[: random.choice([len(whole), random.integers(len(whole))])])
        for at in random.integers(0, random.choice([300, len(whole)]), 3):
            data[at : at + 1] = random.bytes(1)
        try:
            assert decode(bytes(data)).shape == cloud.shape
        except CourtsideError:
            refused += 1
    assert refused > 100


def levels_over(kb_per_s, packet_loss):
    """Each half second's level and queue, on a link whose capacity is a function of the time."""
    sizes, rates_hz = (
        {"off": 3, "low": 3, "medium": 9, "high": 25},
        {"off": 2, "low": 10, "medium": 15, "high": 30},
    )
    random, reception, number, free_s, flying, log = (
        np.random.default_rng(0),
        Reception(),
        0,
        0.0,
        [],
        [],
    )
    for tick in range(30 * 300):
        now_s, level = tick / 30, reception.level
        if tick % (30 // rates_hz[level]) == 0:
            number += 1
            if free_s < now_s + 0.5 and random.random() < (1 - packet_loss) ** (sizes[level] / 1.4):
                free_s = max(free_s, now_s) + sizes[level] / kb_per_s(now_s)
                flying.append((free_s + 0.04, now_s, number, 1000 * sizes[level]))
        while flying and flying[0][0] <= now_s:
            arrival_s, sent_s, sent, size = flying.pop(0)
            reception.add(sent, round((arrival_s - sent_s) * SECOND), size)
        if tick % 15 == 0:
            log.append((reception.review(round(now_s * SECOND)), free_s - now_s))
    return log


@pytest.mark.parametrize(
    ("kb_per_s", "packet_loss", "level"),
    [
        (5000, 0.0, "high"),
        (5000, 0.05, "medium"),
        (400, 0.0, "medium"),
        (90, 0.0, "low"),
        (20, 0.0, "off"),
    ],
)
def test_the_stream_settles_on_what_the_link_carries_and_leaves_it_clear(
    kb_per_s, packet_loss, level
):
    levels, queues_s = zip(*levels_over(lambda _: kb_per_s, packet_loss)[60:], strict=True)
    assert levels.count(level) > 0.7 * len(levels)
    assert np.mean(np.array(queues_s) > 0.05 + 3 / kb_per_s) < 0.06


def test_the_stream_recovers_when_the_link_does():
    levels = [level for level, _ in levels_over(lambda at_s: 90 if 30 < at_s < 100 else 5000, 0.0)]
    assert (levels[55], levels[190], levels[-1]) == ("high", "low", "high")


def test_returns_over_a_poor_link_are_nearly_as_good():
    assert percent_returned(is_remote=True, strokes=40) >= 90


RIG = """
network:
  hosts: {north: 198.51.100.1, South Lab: 198.51.100.2, cameras: 198.51.100.3}
  place: {player2: south lab, player2_depth_back: cameras, recorder: cameras}
player1: {seat: mouse}
player2:
  seat: bot
  camera: {type: sr4000, placement: {}}
  more_cameras: {back: {type: sr4000, placement: {}}}
"""


def test_each_node_runs_on_exactly_one_host(tmp_path):
    (tmp_path / "rig.yaml").write_text(RIG)

    def nodes(host):
        launch = resolve(
            "table_tennis", {"rig": tmp_path / "rig.yaml", "host": host, "headless": True}
        )
        return {node.name for node in describe_nodes(launch)}

    assert nodes("south_lab") == {
        "link_south_lab",
        "tracker_south_lab",
        "sim_south_lab",
        "player2_depth",
    }
    assert nodes("cameras") == {"link_cameras", "player2_depth_back", "recorder"}
    assert nodes("all") - nodes("north") == {
        "sim",
        "player2_depth",
        "player2_depth_back",
        "recorder",
    }
    for host in ("", "east"):
        with pytest.raises(CourtsideError, match=r"host: .*north"):
            nodes(host)


def test_a_message_is_typed_sent_shown_and_forgotten():
    sent = []
    chat = Chat(sent.append)
    for character in "x/héllo!":
        chat.type(character)
    chat.erase()
    assert chat.lines(0) == ("> héllo_",)
    chat.finish(send=True)
    chat.hear(SECOND, "Player 2", "good\nshot" + 500 * "!")
    assert sent == ["héllo"]
    assert chat.lines(2 * SECOND) == ("Player 2: good shot" + 111 * "!",)
    assert chat.lines(60 * SECOND) == ()
