"""`courtside doctor` and `courtside calibrate`, against emulated devices."""

import json
import re
from importlib.util import find_spec

import numpy as np
import pytest

from bench.reference.people import ring_of_cameras, simulated_body
from courtside_core.pose import Pose, Transform
from courtside_ros import messages, topics, wire
from courtside_ros.images import to_camera_info, to_image
from courtside_sports.game import Game
from hardware import Vrpn
from sim_node.camera import LENS, SimulatedCamera

AILING = """
trackers:
  motive: {{type: vrpn, port: {port}}}
  mocap: {{type: pose_topics}}
player1:
  seat: tracked
  racquet: {{tracker: motive, sensor: Racquet}}
  head: {{tracker: motive, sensor: Glases}}
  hand: {{tracker: mocap, sensor: /hand}}
  camera: {{depth_topic: /depth, info_topic: /info, placement: {{}}}}
player2:
  seat: external
  robot: {{base_frame: base, tool_frame: tool}}
"""


def test_the_doctor_names_each_fault_with_its_fix(courtside, probe, tmp_path):
    tf = probe.create_publisher(topics.TF.type, "/tf", topics.best_effort(10))
    link = "base", "tool", Pose()
    probe.create_timer(
        1 / 20, lambda: tf.publish(wire.encode_transforms([Transform(probe.now_ns(), *link)]))
    )
    with Vrpn(lambda _: {"Racquet": Pose(), "Glasses": Pose()}) as motive:
        (tmp_path / "rig.yaml").write_text(AILING.format(port=motive.port))
        doctor = courtside("doctor", "--rig", "rig.yaml")
        probe.wait_for(lambda: doctor.poll() is not None, "the doctor")
    assert doctor.returncode == 1
    for pattern in (
        r"player1/racquet \(motive, Racquet\): 1[12]\d Hz, age [\d.]+ ms, jitter [\d.]+ ms",
        r"FAULT player1/head .*'Glases' \(senders: Glasses, Racquet\)\n +Fix: .*sender's name",
        r"FAULT player1/hand .*\n +Fix: .*closed to other hosts.*network:",
        r"FAULT /depth: nobody publishes it",
        r"FAULT /tf: .*QoS mismatch.*\n +Fix: probe publishes /tf as best effort",
        r"FAULT tool .*: (1\d|2[01]) Hz.*\n +Fix: .*robot_state_publisher defaults to 20 Hz",
    ):
        assert re.search(pattern, doctor.output)
    assert not doctor.group()


ONE_RACQUET = """\
trackers:
  motive: {{type: vrpn, port: {port}}}  # ours
player1:
  seat: tracked
  origins: {{motive: {{xyz: [5, 5, 5]}}}}
  racquet: {{tracker: motive, sensor: Racquet}}
"""


def test_a_station_is_calibrated_from_the_prompts(courtside, probe, tmp_path):
    origin, rig = Pose.from_rpy_deg((-1.0, 2.0, 0.1), (0, 0, 70)), tmp_path / "rig.yaml"
    spots = [(0, 0, 1), (0, 0, 0), (1, 0, 0), (0, 1, 0), (0, -1, 0), (-0.5, 0, 0)]
    prompts = [0]

    def poses_at(_):
        tip_down = Pose.from_rpy_deg(spots[prompts[0]], (180, 0, 0)) @ Pose((0.0, 0.0, -0.078))
        return {"Racquet": origin.inverse() @ tip_down}

    def has_ended():
        prompts[0] = command.output.count("hold still")
        return command.poll() is not None

    with Vrpn(poses_at) as motive:
        rig.write_text(ONE_RACQUET.format(port=motive.port))
        command = courtside("calibrate", "station", "--rig", rig)
        probe.wait_for(has_ended, "the calibration")
    assert command.returncode == 0
    assert "Residual: 0.0 mm" in command.output
    assert "# ours" in rig.read_text()
    found = Game.load("table_tennis", rig).rig.player1.station_from_tracker("motive")
    assert found.matrix() == pytest.approx(origin.matrix(), abs=1e-3)


@pytest.mark.skipif(not find_spec("open3d"), reason="Open3D is the large extra `calibrate`")
def test_a_misplaced_camera_is_put_right_in_the_rig(courtside, probe, tmp_path):
    true, frames = dict(zip("ab", ring_of_cameras(4), strict=False)), []
    for name, camera in true.items():
        depth_mm, _ = SimulatedCamera(camera.station_from_optical).capture(simulated_body(0))
        header = messages.to_header(0, name)
        for message in (to_image(header, depth_mm, "16UC1"), to_camera_info(header, LENS)):
            topic = f"/{name}/{type(message).__name__}"
            frames.append((probe.create_publisher(type(message), topic, 2), message))

    def film():
        for publisher, message in frames:
            message.header.stamp = messages.to_time(probe.now_ns())
            publisher.publish(message)

    def described(name, error):
        xyz, rpy_deg = true[name].placement.xyz, true[name].placement.rpy_deg
        place = {"xyz": [*np.add(xyz, 0.04 * error)], "rpy_deg": [*np.add(rpy_deg, error)]}
        inputs = {"depth_topic": f"/{name}/Image", "info_topic": f"/{name}/CameraInfo"}
        return inputs | {
            "placement": place,
            "volume_min": [-1, -1, 0.03],
            "volume_max": [1, 1, 2.2],
        }

    player = {"camera": described("a", 0), "more_cameras": {"b": described("b", 1)}}
    (tmp_path / "rig.yaml").write_text(json.dumps({"player1": {"seat": "external", **player}}))
    probe.create_timer(0.2, film)
    calibration = courtside("calibrate", "cameras", "--rig", "rig.yaml")
    probe.wait_for(lambda: calibration.poll() is not None, "the calibration")
    assert calibration.returncode == 0
    found = Game.load(rig_file=tmp_path / "rig.yaml").rig.players[1].cameras["b"]
    error = found.station_from_optical @ true["b"].station_from_optical.inverse()
    assert error.apply((0.0, 0.0, 1.2)) == pytest.approx((0, 0, 1.2), abs=0.008)
