"""`courtside doctor`: watches each of a rig's devices, and says what is wrong and how to fix it."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from rclpy.qos import ReliabilityPolicy

from courtside_cli.lab import Lab, hardware_launch, open_lab
from courtside_core.clock import LONGEST_GAP_NS, MS, SECOND
from courtside_core.documents import Document
from courtside_core.names import depth_node_of, frame_of
from courtside_core.rig import Rig
from courtside_core.rig.trackers import Sensor
from courtside_ros import topics, wire
from courtside_ros.arguments import find_rig

_START_S = 90.0
_SLOWEST_POSES_HZ, _SLOWEST_IMAGES_HZ = 55.0, 10.0
_OLDEST_MS, _MOST_JITTER = 100.0, 0.5  # jitter as a share of the period
_CLOSED = (
    "The graph is closed to other hosts. If this is published on one, give the rig "
    "`network: {address: THIS_MACHINE}`, and check that ROS_DOMAIN_ID is the same there."
)
_TRACKER_FIXES = {
    "is900": "Check `port` and `baud`, that you are in the group dialout, and that it is in view.",
    "is900_udp": "Check `host` and `port`, and that UDP is on in the tracker and the firewall.",
    "vrpn": "Check `host` and `port`, that VRPN streaming is on, and the sender's name.",
    "pose_topics": "Start its driver, and compare the name with `ros2 topic list`.",
    "tf": "Start its driver, and check `frame` and the sensor's name.",
    "openxr": "A headset is tracked only during a game: launch one, put it on, and run this again.",
}


class Finding(NamedTuple):
    subject: str
    measured: str
    problem: str = ""
    fix: str = ""


def run_doctor(rig_name: str, seconds: float) -> int:
    launch, document = hardware_launch(rig_name), Document(find_rig(rig_name))
    seats = document.validate(Rig, document.content).players
    rig = launch.game.rig
    with open_lab(launch, ("tracker", "depth"), may_join=True) as lab:
        arrivals: dict[str, list[tuple[int, int]]] = {}
        nodes = {"tracker"} if rig.trackers else set()
        for number, player in rig.players.items():
            for own, camera in player.cameras.items():
                nodes.add(depth_node_of(number, own))
                for topic in topics.camera_inputs(camera).values():
                    heard = arrivals.setdefault(topic.name, [])
                    lab.subscribe(topic, partial(_note, lab, heard), raw=True)
        lab.watch(_START_S, lambda: nodes <= lab.statuses.keys())
        lab.watch(2.0)  # for discovery, and for the devices to answer
        lab.samples.clear()
        for heard in arrivals.values():
            heard.clear()
        lab.watch(seconds)

        findings: list[Finding] = []
        for number, player in rig.players.items():
            findings += (_sensor(lab, frame_of(number, p), s) for p, s in player.sensors.items())
            if seats[number].seat == "external":
                findings += _chain(lab, frame_of(number, "racquet"))
            for own, camera in player.cameras.items():
                findings += (_images(lab, name, arrivals[name]) for name in camera.topics.values())
                findings.append(_depth_node(lab, depth_node_of(number, own)))
    for subject, measured, problem, fix in findings:
        details = "; ".join(filter(None, [measured, problem]))
        print(f"{'FAULT' if problem else 'ok':6}{subject}: {details}")
        if problem:
            print(f"      Fix: {fix}")
    if not findings:
        print("This rig has no hardware to check.")
    return int(any(finding.problem for finding in findings))


def _note(lab: Lab, heard: list[tuple[int, int]], data: bytes) -> None:
    heard.append((lab.now_ns(), wire.decode_stamp(data)))


def _timing(subject: str, heard: list[tuple[int, int]], slowest_hz: float, faster: str) -> Finding:
    """From each sample's time of arrival and its stamp."""
    arrivals_ns, stamps_ns = np.array(heard).T
    rate_hz = (len(heard) - 1) * SECOND / max(1, arrivals_ns[-1] - arrivals_ns[0])
    age_ms, gaps_ms = np.median(arrivals_ns - stamps_ns) / MS, np.diff(stamps_ns) / MS
    jitter_ms = float(np.std(gaps_ms))
    measured = f"{rate_hz:.0f} Hz, age {age_ms:.1f} ms, jitter {jitter_ms:.1f} ms"
    found = partial(Finding, subject, measured)
    is_pose = slowest_hz == _SLOWEST_POSES_HZ
    if rate_hz < slowest_hz:
        return found(f"that is slower than {slowest_hz:.0f} Hz", faster)
    if not -5.0 < age_ms < _OLDEST_MS * (1 if is_pose else 3):
        fix = "Stamp it at capture, and set its host's clock by this one's with chrony."
        return found("its stamps are not from this machine's present", fix)
    if is_pose and gaps_ms.max() > LONGEST_GAP_NS / MS:
        return found(f"it was lost for {gaps_ms.max():.0f} ms", "Keep it in the tracker's view.")
    if is_pose and jitter_ms > _MOST_JITTER * 1000 / rate_hz:
        fix = "Use a cable and the device's own stamps (for vrpn_mocap, use_vrpn_timestamps:=true)."
        return found("its stamps come in bursts", fix)
    return found()


def _link(lab: Lab, frame: str) -> list[tuple[int, int]]:
    return [(arrival_ns, sample.stamp_ns) for arrival_ns, sample in lab.samples[frame]]


def _sensor(lab: Lab, frame: str, sensor: Sensor) -> Finding:
    tracker, status = lab.game.rig.trackers[sensor.tracker], lab.statuses.get("tracker")
    subject = f"{frame} ({sensor.tracker}, {sensor.sensor})"
    values = {pair.key: pair.value for pair in status.values} if status else {}
    said = status.message.split("; ") if status else []
    problem = "; ".join(line for line in said if line.startswith((frame, f"{sensor.tracker}:")))
    if len(heard := _link(lab, frame)) < 3:
        fix = _TRACKER_FIXES[tracker.type]
        if tracker.type == "pose_topics":
            fix = _silent_topic(lab, sensor.sensor, "geometry_msgs/msg/PoseStamped") or fix
        if tracker.type == "tf":
            fix = _closed(lab, fix)
        return Finding(subject, "", problem or "it sends no poses", fix)
    faster = "Raise the tracker's rate to 100 Hz or more."
    found = _timing(subject, heard, _SLOWEST_POSES_HZ, faster)
    if quality := values.get(f"{frame} quality"):
        found = found._replace(measured=f"{found.measured}, quality {quality}")
    if problem and not found.problem:
        return found._replace(problem=problem, fix="Clear its view, and remove reflections.")
    return found


def _chain(lab: Lab, frame: str) -> Iterator[Finding]:
    """Anyone's TF, from the arena to a racquet."""
    if mismatch := _mismatch(lab, "/tf"):
        yield Finding("/tf", "", "a QoS mismatch keeps frames from physics", mismatch)
    if lab.frames.known_until_ns(frame) is None:
        seen = ", ".join(sorted(name for name, heard in lab.samples.items() if heard)) or "none"
        fix = "Publish the missing link, or correct the rig's base_frame and tool_frame."
        yield Finding(
            frame, "", f"TF does not join it to arena (moving frames: {seen})", _closed(lab, fix)
        )
        return
    faster = (
        "Publish it at 100 Hz or more. robot_state_publisher defaults to 20 Hz: "
        "set its publish_frequency."
    )
    for link in lab.frames.moving_links(frame):
        subject, heard = f"{link} (on the way to {frame})", _link(lab, link)
        if len(heard) < 3:
            yield Finding(subject, "", "it has stopped, or is very slow", faster)
        else:
            yield _timing(subject, heard, _SLOWEST_POSES_HZ, faster)
    if not lab.frames.moving_links(frame):
        yield Finding(frame, "fixed in the arena")


def _images(lab: Lab, name: str, heard: list[tuple[int, int]]) -> Finding:
    if len(heard) >= 3:
        # This subscription is best effort and drops large messages; the depth node's rate is true.
        return _timing(name, heard, 0.0, "")
    if heard or lab.count_publishers(name):
        return Finding(name, "published, but too little of it arrived here to time")
    return Finding(name, "", "nobody publishes it", _silent_topic(lab, name, ""))


def _depth_node(lab: Lab, name: str) -> Finding:
    status = lab.statuses.get(name)
    if status is None:
        return Finding(name, "", "the node did not start", "Run the game to see its log.")
    rate_hz = float(
        {pair.key: pair.value for pair in status.values}.get("depth frames per second", 0)
    )
    found = partial(Finding, name, f"{rate_hz:.0f} frames a second")
    if status.message != "ok":
        return found(status.message, "See the lines above, and docs/cameras.md.")
    if rate_hz < _SLOWEST_IMAGES_HZ:
        return found("that is slow", "Raise the camera's rate, or lower its resolution.")
    return found()


def _silent_topic(lab: Lab, name: str, wanted_type: str) -> str:
    publishers = lab.get_publishers_info_by_topic(name)
    if kinds := {publisher.topic_type for publisher in publishers} - {wanted_type}:
        return f"It is a {kinds.pop()}, and must be a {wanted_type}."
    if publishers:
        return "Its driver is up but silent: is the body in view, and the node activated?"
    return _closed(lab, "Start its driver, and compare the name with `ros2 topic list`.")


def _mismatch(lab: Lab, name: str) -> str:
    def is_best_effort(publisher: Any) -> bool:
        return publisher.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT

    nodes = sorted(
        p.node_name for p in filter(is_best_effort, lab.get_publishers_info_by_topic(name))
    )
    return f"{', '.join(nodes)} publishes {name} as best effort; make it reliable." if nodes else ""


def _closed(lab: Lab, fix: str) -> str:
    network = lab.game.rig.network
    return fix if network and network.address else f"{fix} {_CLOSED}"
