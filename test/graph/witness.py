"""Prints what one site of a game knows, as lines of JSON. It may give both players points."""

import json
import sys
import time

import rclpy

from courtside_core.state import MatchState
from courtside_ros import messages, topics
from courtside_ros.arguments import resolve
from courtside_ros.main_loop import start_ros

start_ros([], resolve("table_tennis", {"rig": sys.argv[1]}).sites.opening)
node = rclpy.create_node("witness")
seen = {"score": [0, 0], "phase": "", "calls": [], "facts": {}}


commands = node.create_publisher(topics.COMMANDS.type, topics.COMMANDS.name, topics.COMMANDS.qos)


def on_match(match):
    if match.phase == "serve" and sum(match.score) < 2 * int(sys.argv[2]):
        head_start = MatchState("serve", (int(sys.argv[2]),) * 2, mode="match")
        commands.publish(messages.to_event(head_start.as_request()))
    seen.update(score=list(match.score), phase=match.phase)
    seen["calls"] += [match.call] * match.call.startswith("Let")


def on_diagnostics(array):
    for status in array.status:
        seen["facts"][status.name] = {v.key: v.value for v in status.values} | {"": status.message}


for topic, callback in ((topics.MATCH_STATE, on_match), (topics.DIAGNOSTICS, on_diagnostics)):
    node.create_subscription(topic.type, topic.name, callback, topic.qos)
node.create_timer(0.5, lambda: print(json.dumps(seen), flush=True))
give_up_s = time.monotonic() + 600
while time.monotonic() < give_up_s:
    rclpy.spin_once(node, timeout_sec=0.1)
