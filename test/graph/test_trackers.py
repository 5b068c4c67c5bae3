"""Emulated trackers of every kind feed a running game, and fail in the ways that real ones do."""

import math
import socket
import time

import pytest
from courtside.msg import BallState
from geometry_msgs.msg import Point, PoseStamped
from sensor_msgs.msg import Joy

from courtside_core.clock import MS, SECOND
from courtside_core.pose import Pose, Transform
from courtside_devices.is900 import udp
from courtside_devices.is900.records import Reading
from courtside_ros import messages, topics, wire
from hardware import SerialIs900, Vrpn
from probe import statuses

REST = Pose((0.0, 0.0, 1.2))


def latest_on_tf(probe):
    """Each frame's newest transform, kept up while the probe waits."""
    latest = {}

    def note(data):
        latest.update((transform.child, transform) for transform in wire.decode_transforms(data))

    probe.create_subscription(topics.TF.type, "/tf", note, topics.TF.qos, raw=True)
    return latest


def swaying(stamp_ns):
    return Pose((0.1, 0.2, 0.3 + 0.1 * math.sin(3 * stamp_ns / SECOND)))


def free_udp_port():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as trial:
        trial.bind(("127.0.0.1", 0))
        return trial.getsockname()[1]


MIXED = """
trackers:
  serial: {{type: is900, port: {serial}}}
  ethernet: {{type: is900_udp, port: {udp}}}
  motive: {{type: vrpn, port: {vrpn}, up: y, delay_ms: 40}}
  mocap: {{type: pose_topics, units: mm}}
  vicon: {{type: tf, frame: world}}
player1:
  seat: tracked
  origins: {{serial: {{xyz: [1, 0, 0], rpy_deg: [0, 0, 90]}}}}
  racquet: {{tracker: serial, sensor: 3, offset: {{xyz: [0.1, 0, 0]}}}}
  head: {{tracker: ethernet, sensor: 2}}
  hand: {{tracker: vicon, sensor: glove}}
  display: {{window: false}}
player2:
  seat: tracked
  racquet: {{tracker: motive, sensor: Racquet}}
  head: {{tracker: mocap, sensor: /mocap/glasses/pose}}
"""


def test_five_kinds_of_tracker_in_one_rig(courtside, probe, tmp_path):
    place, port, udp_port = Pose((0.1, 0.2, 0.3)), tmp_path / "port", free_udp_port()
    poses = probe.create_publisher(PoseStamped, "/mocap/glasses/pose", topics.best_effort(10))
    tf = probe.create_publisher(topics.TF.type, "/tf", topics.TF.qos)
    latest, joys = latest_on_tf(probe), [probe.collect(topics.JOY.of(n)) for n in (1, 2)]
    diagnostics, held = probe.collect(topics.DIAGNOSTICS), [0]

    def drive():
        now_ns = probe.now_ns()
        sender.sendto(udp.pack(Reading(2, place, quality=0.4)), ("127.0.0.1", udp_port))
        in_mm = messages.to_pose(Pose((100.0, 200.0, 300.0)))
        poses.publish(PoseStamped(header=messages.to_header(now_ns, "world"), pose=in_mm))
        links = [Transform(now_ns, *link, place) for link in (("world", "arm"), ("arm", "glove"))]
        tf.publish(wire.encode_transforms(links))

    with (
        socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender,
        SerialIs900(port, lambda _: [Reading(3, place, buttons=held[0])]),
        Vrpn(lambda t: {"Racquet": place if held[0] else swaying(t)}) as motive,
    ):
        (tmp_path / "rig.yaml").write_text(
            MIXED.format(serial=port, udp=udp_port, vrpn=motive.port)
        )
        probe.create_timer(1 / 100, drive)
        graph = courtside("launch", "table_tennis", "rig:=rig.yaml")
        expected = {
            "player1/racquet": (0.8, 0.2, 0.3),
            "player1/head": (0.1, 0.2, 0.3),
            "player1/hand": (0.2, 0.4, 0.6),
            "player2/racquet": (0.1, -0.3, 0.2),
            "player2/head": (0.1, 0.2, 0.3),
        }
        probe.wait_for(lambda: expected.keys() <= latest.keys(), "every frame")
        held[0] = 1 << 5
        probe.wait_for(lambda: any(joy.buttons[5] for joy in joys[0]), "the wand's trigger")
        probe.wait_for(
            lambda: any(joy.buttons[6] for joy in joys[1]), "a dwell, for want of buttons"
        )
        assert not any(joy.buttons[6] for joy in joys[0])
        probe.speak(topics.WINDOW_INPUT.of(1)).publish(Joy(axes=[0.0, 0.0], buttons=[0, 1]))
        probe.wait_for(lambda: any(joy.buttons[1] and joy.buttons[5] for joy in joys[0]), "a key")
        for frame, position in expected.items():
            assert latest[frame].parent == frame.split("/")[0] + "/station"
            assert latest[frame].parent_from_child.position == pytest.approx(position, abs=1e-5)
        assert probe.now_ns() - latest["player2/racquet"].stamp_ns > 40 * MS
        values = {pair.key: pair.value for pair in statuses(diagnostics)["tracker"].values}
        assert (values["player1/head quality"], values["motive senders"]) == ("0.4", "Racquet")
        assert graph.interrupt() == 0


FRAGILE = """
trackers:
  serial: {{type: is900, port: {serial}}}
  motive: {{type: vrpn, port: {vrpn}}}
player1: {{seat: tracked, racquet: {{tracker: serial, sensor: 1}}}}
player2: {{seat: tracked, racquet: {{tracker: motive, sensor: Racquet}}, dwell: false}}
activities: {{table_tennis: {{mode: free}}}}
"""


def test_faults_strike_nothing_show_in_diagnostics_and_heal(courtside, probe, tmp_path):
    port, fault = tmp_path / "port", {"serial": (REST, 1.0), "vrpn": REST}
    latest, contacts = latest_on_tf(probe), probe.collect(topics.BALL_CONTACTS)
    diagnostics, balls = probe.collect(topics.DIAGNOSTICS), probe.collect(topics.BALL_STATE)
    wand = SerialIs900(port, lambda _: [Reading(1, fault["serial"][0], quality=fault["serial"][1])])
    motive = Vrpn(lambda _: {"Racquet": fault["vrpn"]})

    def reported(words):
        diagnostics.clear()
        probe.wait_for(
            lambda: any(
                words in s.message for a in diagnostics for s in a.status if s.name == "tracker"
            ),
            f"'{words}' in /diagnostics",
        )

    def healed(frame):
        since_ns = time.time_ns()
        probe.wait_for(lambda: latest[frame].stamp_ns > since_ns, f"{frame} to return")
        print(f"{frame} was back after {(time.time_ns() - since_ns) / SECOND:.2f} s")
        reported("ok")

    def hang_balls():
        """Half a metre before each racquet, where a spike would sweep through."""
        for ball_id, x in enumerate((-1.87, 1.87)):
            launches.publish(BallState(id=ball_id, position=Point(x=x, z=1.2)))

    with motive:
        (tmp_path / "rig.yaml").write_text(FRAGILE.format(serial=port, vrpn=motive.port))
        graph = courtside("launch", "table_tennis", "rig:=rig.yaml")
        launches = probe.speak(topics.BALL_LAUNCH)
        probe.create_timer(0.05, hang_balls)
        reported("No such file")
        with wand:
            probe.wait_for(lambda: len(latest) == 2 and balls, "both racquets")
            reported("ok")
        reported("serial: ")
        with wand:
            healed("player1/racquet")
            for reach_m in (2.0, 0.6):
                fault["serial"], fault["vrpn"] = (
                    (Pose((reach_m, 0.0, 1.2)), 1.0),
                    Pose((reach_m, 0.0, 1.2)),
                )
                reported("player1/racquet glitched: it jumped")
                fault["serial"], fault["vrpn"] = (REST, 1.0), REST
                healed("player2/racquet")
            fault["serial"], fault["vrpn"] = (REST, 0.0), Pose((math.nan, 0.0, 0.0))
            reported("player1/racquet is lost: the device reports poor tracking")
            reported("player2/racquet is lost: a pose was not finite")
            fault["serial"], fault["vrpn"] = (REST, 1.0), REST
            healed("player2/racquet")
            motive.__exit__()
            reported("motive: 127.0.0.1")
            motive.__enter__()
            healed("player2/racquet")
            assert not [contact for contact in contacts if contact.surface == "racquet"]

            began_ns = time.time_ns() + SECOND // 2
            motive.poses_at = lambda t: {
                "Racquet": Pose((min(max(0, 3e-9 * (t - began_ns)), 1), 0, 1.2))
            }
            probe.wait_for(lambda: any(c.player == 2 for c in contacts), "a real swing to strike")
            assert graph.interrupt() == 0
    assert "restarting" not in graph.output
