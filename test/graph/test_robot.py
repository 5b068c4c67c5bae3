import sys

import numpy as np
from std_srvs.srv import Trigger

from courtside_ros import messages, topics
from courtside_ros.installation import shared_file
from probe import statuses


def test_the_example_robot_returns_a_serve_and_perception_is_a_noisy_copy(courtside, start, probe):
    contacts, diagnostics = probe.collect(topics.BALL_CONTACTS), probe.collect(topics.DIAGNOSTICS)
    true, perceived = probe.collect(topics.BALL_STATE), probe.collect(topics.BALL_PERCEIVED)
    courtside("launch", "table_tennis", "rig:=robot")
    start(sys.executable, shared_file("examples/return_serve.py"))

    def is_ready():
        said = {name: status.message for name, status in statuses(diagnostics).items()}
        return said.get("referee") == "ok" and "player1" not in said.get("physics", "player1")

    probe.wait_for(is_ready, "the robot to take its seat")
    assert probe.call("/match/serve", Trigger).success
    probe.wait_for(lambda: len(contacts) >= 3, "the return")
    story = [(c.surface, c.player, c.position.x > 0) for c in contacts[:3]]
    assert story == [("table", 0, False), ("racquet", 1, False), ("table", 0, True)]

    at = {messages.from_time(ball.header.stamp): messages.from_xyz(ball.position) for ball in true}
    errors_m = [
        np.subtract(messages.from_xyz(ball.position), at[stamp_ns])
        for ball in perceived
        if (stamp_ns := messages.from_time(ball.header.stamp)) in at
    ]
    assert 0.002 < np.std(errors_m) < 0.005
