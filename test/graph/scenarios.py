"""What a running graph must do. pytest and launch_testing both run these."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from courtside.msg import BallState
from diagnostic_msgs.msg import DiagnosticStatus
from geometry_msgs.msg import Point, Vector3
from sensor_msgs.msg import Joy
from std_srvs.srv import Trigger

from courtside_core.pose import Pose, Transform
from courtside_ros import messages, topics, wire
from courtside_ros.images import from_cloud, from_image
from probe import statuses


@dataclass(frozen=True)
class Scenario:
    activity: str
    arguments: dict[str, str]
    check: Callable

    def __str__(self):
        return self.check.__name__


def bots_rally_and_obey_the_services(probe):
    states, contacts = probe.collect(topics.MATCH_STATE), probe.collect(topics.BALL_CONTACTS)
    clouds = {player: probe.collect(topics.POINTS.of(player)) for player in (1, 2)}
    diagnostics, markers = probe.collect(topics.DIAGNOSTICS), probe.collect(topics.MARKERS)
    probe.wait_for(lambda: any(state.streak >= 4 for state in states), "a rally")
    probe.wait_for(lambda: sum(states[-1].score), "a point")
    assert {contact.player for contact in contacts if contact.surface == "racquet"} == {1, 2}

    for player, received in clouds.items():
        cloud = probe.wait_for(lambda received=received: received, "a cloud")[-1]
        x, _, z = from_cloud(cloud)[..., :3].reshape(-1, 3).T
        assert cloud.header.frame_id == f"player{player}/station"
        assert 1.3 < np.nanmax(z) < 1.9, "as tall as a person"
        assert np.nanmin(x) > -1.0, "with no wall behind"

    nodes = {"physics", "referee", "tracker", "sim", "recorder", "marker", "console"}
    nodes |= {f"player{player}_{kind}" for player in (1, 2) for kind in ("depth", "render")}
    probe.wait_for(
        lambda: (
            {n for n, s in statuses(diagnostics).items() if s.level == DiagnosticStatus.OK} == nodes
        ),
        "every node to be well",
    )
    shown = {"table", "net tape", "floor", "ball 0", "score 1", "player2/racquet blade"}
    probe.wait_for(lambda: shown <= {m.ns for array in markers for m in array.markers}, "markers")

    assert not probe.call("/match/start", Trigger).success
    assert probe.call("/match/pause", Trigger).success
    probe.wait_for(lambda: states[-1].phase == "paused", "the pause")
    assert sum(states[-1].score) > 0
    assert probe.call("/match/reset", Trigger).success
    probe.wait_for(lambda: states[-1].phase != "paused", "the reset")
    assert sum(states[-1].score) == 0


def a_racquet_on_anyones_tf_chain_strikes(probe):
    """A blade on a slide, on a turned base, moves at 2 m/s into a ball that comes at 5 m/s."""
    contacts, paths = probe.collect(topics.BALL_CONTACTS), probe.collect(topics.BALL_PATH)
    states, diagnostics = probe.collect(topics.BALL_STATE), probe.collect(topics.DIAGNOSTICS)
    tf, launches = probe.speak(topics.TF), probe.speak(topics.BALL_LAUNCH)
    base = Pose.from_rpy_deg((-2.0, 0.0, 0.0), (0, 0, 90))
    flange = Pose.from_rpy_deg((0.0, 0.0, 1.2), (0, 0, -90))
    fixed = [Transform(0, "arena", "base", base), Transform(0, "slide", "player1/racquet", flange)]
    probe.speak(topics.TF_STATIC).publish(wire.encode_transforms(fixed))

    def slide():
        stamp_ns = probe.now_ns()
        travel_m = 2.0 * (stamp_ns % 500_000_000) / 1e9
        sample = Transform(stamp_ns, "base", "slide", Pose((0.0, -travel_m, 0.0)))
        tf.publish(wire.encode_transforms([sample]))

    probe.create_timer(1 / 120, slide)
    probe.wait_for(
        lambda: (
            "physics" in statuses(diagnostics)
            and "player1" not in statuses(diagnostics)["physics"].message
        ),
        "physics to find the racquet",
    )
    assert not states, "no ball until one is launched"

    launches.publish(BallState(position=Point(x=math.nan)))
    ball = BallState(id=7, position=Point(x=-1.4, z=1.2), velocity=Vector3(x=-5.0))
    launch_ns = (probe.now_ns() // 500_000_000 + 2) * 500_000_000 + 200_000_000
    ball.header.stamp = messages.to_time(launch_ns)
    launches.publish(ball)
    hit = probe.wait_for(lambda: contacts, "the stroke")[0]
    assert (hit.ball, hit.surface, hit.part, hit.player) == (7, "racquet", "red", 1)
    gap_m, closing_m_s = 0.2 - 0.025, 7.0
    assert (
        abs((messages.from_time(hit.header.stamp) - launch_ns) / 1e9 - gap_m / closing_m_s) < 5e-4
    )
    assert 2.0 + 0.7 * closing_m_s < hit.velocity.x < 2.0 + 0.9 * closing_m_s

    def after(received, message):
        stamp_ns = messages.from_time(message.header.stamp)
        return [each for each in received if messages.from_time(each.header.stamp) > stamp_ns]

    bounce = probe.wait_for(lambda: after(contacts, hit), "the ball to come down")[0]
    foreseen = probe.wait_for(lambda: after(paths, bounce), "its path from there")[0]
    landed = probe.wait_for(lambda: after(contacts, foreseen), "the next landing")[0]
    landing = np.array(messages.from_xyz(landed.position))
    points = np.array([messages.from_xyz(pose.pose.position) for pose in foreseen.poses])
    assert np.linalg.norm(points - landing, axis=1).min() < 0.002
    assert {state.id for state in states} == {7}
    probe.wait_for(lambda: "finite" in statuses(diagnostics)["physics"].message, "the refusal")


def a_game_with_no_ball_runs_through_every_node(probe):
    states, markers = probe.collect(topics.MATCH_STATE), probe.collect(topics.MARKERS)
    balls, frames = probe.collect(topics.BALL_STATE), probe.collect(topics.TF)
    probe.wait_for(lambda: states and states[-1].phase == "over", "the bot to win")
    assert (states[-1].activity, states[-1].winner, list(states[-1].score)) == ("beacon", 2, [0, 3])

    probe.speak(topics.WINDOW_INPUT.of(1)).publish(Joy(axes=[0.0, 0.5], buttons=[0] * 6))
    probe.wait_for(
        lambda: any(
            (t.child_frame_id, t.transform.translation.x) == ("player1/racquet", 0.5)
            for message in frames[-1:]
            for t in message.transforms
        ),
        "the racquet to follow the pointer",
    )
    probe.wait_for(lambda: any(m.ns == "beacon" for a in markers for m in a.markers), "its marker")

    images = probe.collect(topics.EYE_IMAGE.of(1, "left"))

    def shows_beacon_and_opponent():
        pixels = from_image(images[-1]).reshape(-1, 3) if images else np.zeros((0, 3))
        red, green, blue = pixels.T
        beacon, shirt = (
            (red > 250) & (green < 5) & (blue > 250),
            (red > 90) & (green < 45) & (blue < 90),
        )
        return beacon.sum() > 500 and shirt.sum() > 500

    probe.wait_for(shows_beacon_and_opponent, "the picture")
    assert not balls


def tennis_bots_play_a_refereed_point(probe):
    states, contacts = probe.collect(topics.MATCH_STATE), probe.collect(topics.BALL_CONTACTS)
    worlds = probe.collect(topics.WORLD_STATE)
    probe.wait_for(lambda: states and sum(states[-1].score), "a point")
    assert "ifteen" in states[-1].call
    assert {"racquet", "court"} <= {contact.surface for contact in contacts}
    stations = {body.name: body.pose.position.x for body in worlds[-1].bodies}
    assert stations["player1/station"] < -5 < 5 < stations["player2/station"]


TENNIS = Scenario("tennis", {"seed": "1"}, tennis_bots_play_a_refereed_point)
TABLE_TENNIS = [
    Scenario("table_tennis", {"rig": "demo"}, bots_rally_and_obey_the_services),
    Scenario("table_tennis", {"rig": "external"}, a_racquet_on_anyones_tf_chain_strikes),
]
NO_BALL = Scenario(
    "activities.beacon",
    {"rig": "external", "player1": "mouse", "player2": "bot", "headless": "true"},
    a_game_with_no_ball_runs_through_every_node,
)
