"""A ROS tool with stock settings. It reports what it sees of the game, and launches a ball."""

import json
import sys
import time

import rclpy
from courtside.msg import BallState, Events
from std_msgs.msg import Empty

name, ball_id = sys.argv[1], int(sys.argv[2])
rclpy.init()
node = rclpy.create_node(name)
seen = {"greetings": 0, "events": 0, "balls": [], "nodes": []}


def count(key):
    seen[key] += 1


def note_ball(ball):
    seen["balls"] = sorted({*seen["balls"], ball.id})


def act():
    greetings.publish(Empty())
    launches.publish(BallState(id=ball_id))
    seen["nodes"] = sorted({*seen["nodes"], *node.get_node_names()})
    print(json.dumps(seen), flush=True)


other = "inside" if name == "outside" else "outside"
node.create_subscription(Empty, f"/from_{other}", lambda _: count("greetings"), 10)
node.create_subscription(Events, "/world/events", lambda _: count("events"), 10)
node.create_subscription(BallState, "/ball/state", note_ball, 10)
greetings = node.create_publisher(Empty, f"/from_{name}", 10)
launches = node.create_publisher(BallState, "/ball/launch", 10)
node.create_timer(0.1, act)
give_up_s = time.monotonic() + 300
while rclpy.ok() and time.monotonic() < give_up_s:
    rclpy.spin_once(node, timeout_sec=0.1)
