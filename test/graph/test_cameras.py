"""depth_node with each kind of camera, and a game whose camera dies."""

import sys

import numpy as np
import pytest
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import CameraInfo, Image, PointCloud2
from std_srvs.srv import Trigger

from courtside_core.clock import SECOND
from courtside_core.pinhole import Pinhole
from courtside_core.pose import Pose, Transform
from courtside_core.rig.camera import BODY_FROM_OPTICAL
from courtside_ros import images, messages, topics, wire
from depth_samples import build_mesa_stand_in, coloured_wall, png
from probe import statuses

DEPTH_LENS = Pinhole(80, 60, 100.0, 100.0, 39.5, 29.5)
COLOUR_LENS = Pinhole(160, 120, 150.0, 150.0, 79.5, 59.5)
IMAGES = "depth_topic: /d, info_topic: /di, colour_topic: /c, colour_info_topic: /ci"
PLACED = "placement: {xyz: [-0.5, 0, 1.2]}"
RED, BLUE = 0xFFFF0000, 0xFF0000FF


class Driver:
    """A camera 2 m from a wall. Its colour sensor, 20 cm to the right, sees red left of blue."""

    def __init__(self, probe, qos):
        self._probe = probe
        kinds = {"/di": CameraInfo, "/ci": CameraInfo, "/d": Image, "/c": Image}
        self._publishers = [probe.create_publisher(kind, name, qos) for name, kind in kinds.items()]
        self._timer = probe.create_timer(1 / 30, self._film)
        self.depth = np.full((60, 80), 2.0, np.float32), "32FC1"

    def unplug(self):
        self._probe.destroy_timer(self._timer)
        for publisher in self._publishers:
            self._probe.destroy_publisher(publisher)

    def _film(self):
        now_ns = self._probe.now_ns()
        depth, colour = (messages.to_header(now_ns, frame) for frame in ("depth", "colour"))
        bgra = np.zeros((120, 160, 4), np.uint8)
        bgra[:, :80, 2] = bgra[:, 80:, 0] = 255
        frame = (
            images.to_camera_info(depth, DEPTH_LENS),
            images.to_camera_info(colour, COLOUR_LENS),
            images.to_image(depth, *self.depth),
            images.to_image(colour, bgra, "bgra8"),
        )
        for publisher, message in zip(self._publishers, frame, strict=True):
            publisher.publish(message)


class Watch:
    """What player 1's depth node says."""

    def __init__(self, probe):
        self._probe = probe
        self.clouds = probe.collect(topics.POINTS.of(1))
        self._diagnostics = probe.collect(topics.DIAGNOSTICS)

    def says(self, words):
        """Waits for its next report with these words."""
        self._diagnostics.clear()

        def report():
            status = statuses(self._diagnostics).get("player1_depth")
            return status if status and words in status.message else None

        status = self._probe.wait_for(report, words)
        assert (status.level == status.OK) == (words == "ok")

    def sees(self, condition=lambda cloud: True):
        """Waits for its next cloud that meets the condition."""
        self.clouds.clear()
        self._probe.wait_for(
            lambda: self.clouds and condition(images.from_cloud(self.clouds[-1])), "such a cloud"
        )
        return images.from_cloud(self.clouds[-1])


@pytest.fixture
def watch(probe):
    return Watch(probe)


@pytest.fixture
def rig(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))

    def write(camera, rest=""):
        path = tmp_path / "rig.yaml"
        path.write_text(f"player1:\n  seat: external\n  camera: {{{camera}}}\n{rest}")
        return f"rig:={path}"

    return write


@pytest.fixture
def depth_node(start, rig):
    run = "from courtside_cli.entry import main; main('depth_node.node')"
    command = sys.executable, "-c", run, "--ros-args"
    return lambda camera: start(*command, "-r", "__node:=player1_depth", "-p", rig(camera))


def publish_static(probe, *links):
    publisher = probe.speak(topics.TF_STATIC, listeners=0)
    publisher.publish(wire.encode_transforms([Transform(0, *link) for link in links]))


def test_a_camera_that_dies_in_a_game_is_reported_and_heals(courtside, rig, probe, watch):
    publish_static(probe, ("depth", "colour", Pose((0.2, 0.0, 0.0))))
    driver, events = Driver(probe, topics.reliable(2)), probe.collect(topics.WORLD_EVENTS)
    opponent = "player2: {seat: external, display: {window: false}}"
    game = courtside("launch", "table_tennis", rig(f"{IMAGES}, {PLACED}", opponent))
    views = probe.collect(topics.EYE_INFO.of(2, "left"))
    probe.wait_for(lambda: events and views, "physics and the opponent's view")
    watch.says("ok")
    processes = game.group()

    for qos in (topics.best_effort(2), topics.reliable(2)):
        driver.unplug()
        watch.says("no images on /d")
        events.clear()
        views.clear()
        probe.wait_for(lambda: events and views, "the game to go on")
        returned_ns, driver = probe.now_ns(), Driver(probe, qos)
        watch.sees(lambda cloud: RED in cloud[..., 3].view(np.uint32))
        seen_ns = messages.from_time(watch.clouds[-1].header.stamp)
        assert seen_ns - returned_ns < 2 * SECOND
        watch.says("ok")
    assert game.group() == processes


def test_tilt_and_unaligned_colour_come_from_tf_and_bad_frames_pass(depth_node, probe, watch):
    driver = Driver(probe, topics.best_effort(2))
    raw = probe.collect(topics.RAW_POINTS.of(1))
    node = depth_node(IMAGES)
    watch.says("TF does not join 'depth' to 'player1/station'")
    whole = images.from_cloud(probe.wait_for(lambda: raw, "a whole frame")[-1])
    assert whole.shape == (60, 80, 4)
    assert whole[0, 0, :3] == pytest.approx((-0.79, -0.59, 2.0), abs=0.001)

    tilted = Pose.from_rpy_deg((-0.5, 0.0, 2.0), (0, 20, 0)) @ BODY_FROM_OPTICAL
    beside = Pose((0.2, 0.0, 0.0))
    publish_static(probe, ("player1/station", "depth", tilted), ("depth", "colour", beside))
    points = watch.sees().reshape(-1, 4)
    sight = np.cos(np.radians(20)), 0.0, -np.sin(np.radians(20))
    assert (points[:, :3] - (-0.5, 0.0, 2.0)) @ sight == pytest.approx(2.0, abs=0.001)
    assert (points[:, 3].view(np.uint32) == np.where(points[:, 1] > -0.2, RED, BLUE)).all()

    driver.depth = np.ones((60, 80), np.uint8), "mono8"
    watch.says("depth must be 16UC1 or 32FC1, not 'mono8'")
    driver.depth = np.full((60, 80), 2000, np.uint16), "16UC1"
    watch.says("ok")
    assert node.interrupt() == 0


def test_the_empty_room_is_learned_kept_and_forgotten(depth_node, probe, watch):
    learn, forget = (topics.depth_service(1, f"{v}_empty_room") for v in ("learn", "forget"))
    camera = f"depth_topic: /d, info_topic: /di, {PLACED}"
    node = depth_node(camera)
    assert probe.call(learn, Trigger).message == "the camera is sending no frames"
    driver = Driver(probe, topics.reliable(2))
    assert watch.sees().shape == (58, 78, 4)
    assert probe.call(learn, Trigger).success
    watch.sees(lambda cloud: cloud.size == 0)

    assert node.interrupt() == 0
    driver.depth[0][10:50, 30:50] = 1.5
    depth_node(camera)
    watch.sees(lambda cloud: cloud.shape == (40, 20, 4))
    assert probe.call(forget, Trigger).success
    watch.sees(lambda cloud: cloud.shape == (58, 78, 4))


def test_an_organised_cloud(depth_node, probe, watch):
    publisher = probe.create_publisher(PointCloud2, "/points", topics.best_effort(1))
    wall = images.to_cloud(messages.to_header(1, "a"), coloured_wall().view("4<f4"))
    probe.create_timer(0.05, lambda: publisher.publish(wall))
    depth_node(f"type: cloud, cloud_topic: /points, filtered: false, {PLACED}")
    corner = watch.sees()[5, 7]
    assert corner[:3] == pytest.approx((1.05, -0.062, 1.2 - 0.0465), abs=0.001)
    assert corner.view(np.uint32)[3] == 0xFFC80507


def test_files_play_in_a_loop(depth_node, watch, tmp_path):
    for depth_mm in (1000, 2000):
        (tmp_path / f"{depth_mm}.png").write_bytes(png(np.full((60, 80), depth_mm, np.uint16)))
    depth_node(f"type: file, file: '*.png', lens: {{fx: 99, fy: 99, cx: 40, cy: 30}}, {PLACED}")
    for x in (0.5, 1.5, 0.5):
        watch.sees(lambda cloud, x=x: (cloud[..., 0] == x).all())


def test_an_sr4000_takes_a_new_integration_time_and_survives_unplugging(
    depth_node, probe, watch, tmp_path
):
    node = depth_node(f"type: sr4000, library: {build_mesa_stand_in(tmp_path)}, {PLACED}")
    assert watch.sees()[70, 80, 0] == pytest.approx(1.527, abs=0.001)
    for ms, is_taken in ((30.0, False), (10.3, True)):
        parameters = [Parameter("integration_time_ms", value=ms).to_parameter_msg()]
        reply = probe.call("/player1_depth/set_parameters", SetParameters, parameters=parameters)
        assert reply.results[0].successful == is_taken
    (tmp_path / "unplugged").touch()
    watch.says("no SR4000 answers on USB")
    (tmp_path / "unplugged").unlink()
    watch.says("ok")
    assert watch.sees()[70, 80, 0] == pytest.approx(1.6, abs=0.001)
    assert node.interrupt() == 0
