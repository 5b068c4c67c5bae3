"""Real windows on a virtual X server, worked with a real pointer and keys."""

import av
import numpy as np
import pytest
from rcl_interfaces.srv import GetParameters
from std_msgs.msg import String

from courtside_core.pose import Pose, Transform
from courtside_ros import topics, wire
from courtside_ros.images import from_image
from probe import statuses


def test_a_person_plays_from_the_menu_to_a_point_and_leaves(courtside, probe, desktop):
    states, contacts = probe.collect(topics.MATCH_STATE), probe.collect(topics.BALL_CONTACTS)
    diagnostics, frames = probe.collect(topics.DIAGNOSTICS), probe.collect(topics.TF)
    game = courtside("launch", "table_tennis", "rig:=desktop", DISPLAY=desktop.name)

    def reaches(phase):
        probe.wait_for(lambda: states and states[-1].phase == phase, phase)

    def choose(row):
        """The highlight shows that the racquet has followed the pointer there."""
        y = 350 + 47 * row
        desktop.do("mousemove", 760, y)
        probe.wait_for(lambda: tuple(desktop.picture()[y, 420]) == (255, 199, 64), "the highlight")
        desktop.do("click", 1)

    probe.wait_for(lambda: frames and desktop.windows("player 1"), "the window")
    probe.wait_for(
        lambda: getattr(statuses(diagnostics).get("referee"), "message", "") == "ok", "it"
    )
    choose(2)
    reaches("tutorial")
    desktop.do("key", 3)
    reaches("menu")
    choose(0)
    reaches("serve")
    while not sum(states[-1].score):  # a let is served again
        desktop.do("mousemove", 640, 520, "click", 1)
        reaches("rally")
        reaches("serve")
    assert any(contact.player == 1 for contact in contacts), "the serve was struck"

    desktop.do("key", "F2", "key", "p")
    reaches("paused")
    asked = probe.call("/player1_render/get_parameters", GetParameters, names=["stereo"])
    assert not asked.values[0].bool_value
    choose(1)
    reaches("menu")
    choose(3)
    assert game.wait(30) == 0


WALL = "lower_left: [1, 1, 0], lower_right: [1, -1, 0], upper_left: [1, 1, 2], pixels: [200, 200]"
FLOOR = "lower_left: [0, 1, 0], lower_right: [0, -1, 0], upper_left: [1, 1, 0], pixels: [200, 100]"
CAVE = f"""
player1:
  seat: external
  display:
    stereo: two_outputs
    screens:
      front: {{{WALL}}}
      floor: {{{FLOOR}}}
"""
ROBOT = """<robot name="r"><link name="arm"><visual><geometry><sphere radius="0.4"/></geometry>
<material name="m"><color rgba="0 1 0 1"/></material></visual></link></robot>"""


def test_a_cave_its_switches_a_robot_and_a_filming_spectator(courtside, probe, desktop, tmp_path):
    (tmp_path / "rig.yaml").write_text(CAVE)
    game = courtside(
        "launch", "table_tennis", "rig:=rig.yaml", "video:=a.mp4", DISPLAY=desktop.name
    )
    left, right = (probe.collect(topics.EYE_IMAGE.of(1, eye)) for eye in topics.EYES)
    views, states = probe.collect(topics.SPECTATOR_IMAGE), probe.collect(topics.MATCH_STATE)
    probe.wait_for(lambda: len(desktop.windows("(front|floor), (left|right) eye")) == 4, "windows")

    def green_share(images):
        pixels = from_image(images[-1]).astype(int) if images else np.zeros((1, 1, 3))
        return np.mean(pixels[..., 1] > 60 + 2 * pixels[..., ::2].max(axis=2))

    probe.speak(topics.ROBOT_DESCRIPTION, 2).publish(String(data=ROBOT))
    arm = Transform(0, "arena", "arm", Pose((1.0, 0.0, 1.4)))
    probe.speak(topics.TF_STATIC).publish(wire.encode_transforms([arm]))
    probe.wait_for(lambda: green_share(left) and 0.1 > green_share(views) > 0, "the robot")
    assert probe.set("spectator", camera=[0.0, 0.0, 1.4, 1.0, 0.0, 1.4]).successful
    probe.wait_for(lambda: green_share(views) > 0.3, "the camera to move")

    assert left[-1].data != right[-1].data
    assert not probe.set("player1_render", quality="best").successful
    assert probe.set("player1_render", stereo=False).successful
    probe.wait_for(lambda: left[-1].data == right[-1].data, "one picture for both eyes")
    assert not probe.set("referee", mode="chess").successful
    assert probe.set("referee", mode="tutorial").successful
    probe.wait_for(lambda: states[-1].phase == "tutorial", "the mode")

    assert game.interrupt() == 0
    with av.open(tmp_path / "a.mp4") as film:
        *_, last = film.decode(video=0)
    assert last.to_ndarray(format="rgb24")[360, 640, 1] > 150


@pytest.mark.parametrize(
    ("display", "said"),
    [
        ("{stereo: quad_buffer}", "cannot open a quad-buffered window"),
        (f"{{screens: {{a: {{{WALL}, monitor: DP-9}}}}}}", "no monitor 'DP-9'"),
    ],
)
def test_a_display_that_is_not_there_is_named(courtside, desktop, tmp_path, display, said):
    (tmp_path / "rig.yaml").write_text(f"player1: {{seat: external, display: {display}}}")
    game = courtside("launch", "table_tennis", "rig:=rig.yaml", DISPLAY=desktop.name)
    assert game.wait(120) != 0
    assert said in game.output
    assert "Traceback" not in game.output
