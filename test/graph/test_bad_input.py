import os

from rcl_interfaces.srv import ListParameters
from rclpy.qos import DurabilityPolicy, QoSProfile

from courtside_ros import topics
from courtside_ros.arguments import resolve
from courtside_ros.graph import describe_nodes
from nonsense import nonsense, type_named
from probe import statuses

ACTIVITY = os.environ.get("BAD_INPUT_TO", "table_tennis")
ABSURD = (float("nan"), 1e300, -(2**62), "\u202e" * 999, [float("nan")] * 6)


def test_play_goes_on_after_nonsense_on_every_topic_and_parameter(courtside, probe):
    events, diagnostics = probe.collect(topics.WORLD_EVENTS), probe.collect(topics.DIAGNOSTICS)
    graph = courtside("launch", ACTIVITY, "record:=bag", "wav:=sound")
    probe.wait_for(lambda: events, "physics")
    started = len(describe_nodes(resolve(ACTIVITY, {"wav": "sound"})))
    probe.wait_for(lambda: len(statuses(diagnostics)) == started, "every node")
    nodes = list(statuses(diagnostics))
    pictures = probe.collect(topics.EYE_INFO.of(1, "left"))
    probe.collect(topics.MARKERS), probe.collect(topics.POINTS.of(1))

    inputs = {
        name: type_named(kinds[0])
        for node in nodes
        for name, kinds in probe.get_subscriber_names_and_types_by_node(node, "/")
    }
    assert {"/tf", "/ball/launch", "/player1/joy", "/match/state"} <= inputs.keys()
    for_anyone = QoSProfile(depth=20, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    speakers = {name: probe.create_publisher(k, name, for_anyone) for name, k in inputs.items()}
    for name, speaker in speakers.items():
        probe.wait_for(speaker.get_subscription_count, name)
    for messages in zip(*(nonsense(k, probe.now_ns()) for k in inputs.values()), strict=True):
        for speaker, message in zip(speakers.values(), messages, strict=True):
            speaker.publish(message)
        steps = len(events)
        probe.wait_for(lambda n=steps: len(events) > n + 3, "physics to go on")

    for node in nodes:
        names = probe.call(f"/{node}/list_parameters", ListParameters, harmless=True).result.names
        verdicts = probe.set_each(node, [(name, value) for name in names for value in ABSURD])
        assert [asked for asked, verdict in verdicts if verdict.successful] == [], node

    since_ns, heard = probe.now_ns(), len(events)
    probe.wait_for(
        lambda: (
            "Traceback" in graph.output
            or len({e.player for m in events[heard:] for e in m.events if e.kind == "contact"}) == 3
            or (ACTIVITY != "table_tennis" and probe.now_ns() > since_ns + 5 * 10**9)
        ),
        "both players to strike",
    )
    pictures.clear()
    probe.wait_for(lambda: pictures, "another frame")
    assert "Traceback" not in graph.output and "restarting" not in graph.output
    lines = [line.split("] ", 2)[-1] for line in graph.output.splitlines() if "refused" in line]
    assert any("/tf" in line for line in lines) and max(map(len, lines)) < 400
    assert graph.interrupt() == 0
