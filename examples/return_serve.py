#!/usr/bin/env python3
"""A gantry robot in seat 1 that returns whatever is served to it. Its only output is TF.

    courtside launch table_tennis rig:=robot
    python3 examples/return_serve.py
    ros2 service call /match/serve std_srvs/srv/Trigger

The chain is gantry/base -> gantry/carriage -> gantry/wrist -> gantry/tool: a slide, a ball joint
and a fixed flange. The rig `robot` names its two ends, and Courtside adds the arena and the blade.
"""

from contextlib import suppress

import rclpy
from courtside.msg import BallState
from rclpy.node import Node

from courtside_core.pose import Pose, Transform
from courtside_core.vectors import FORWARD
from courtside_ros import messages, topics, wire
from courtside_ros.arguments import find_rig
from courtside_ros.main_loop import start_ros
from courtside_sports.game import Game
from courtside_sports.hand import Hand
from courtside_sports.table_tennis.strokes import Intent, StrokePlanner, held_at
from courtside_sports.table_tennis.watcher import Watcher

WAITING = held_at((-1.8, 0.0, 1.0), FORWARD)
STRIKE_AT_X = -1.6
DEEP_TOPSPIN = Intent(depth_m=0.9, left_m=0.0, pace_m_s=4.5, brush_m_s=1.5)
WRIST_FROM_TOOL = Pose((0.0, 0.0, 0.05))


class Gantry(Node):
    def __init__(self):
        super().__init__("gantry")
        game = Game.load("table_tennis", find_rig("robot"))
        robot = game.rig.player1.robot
        self.base_from_arena = (game.arena_from_station(1) @ robot.base.pose).inverse()
        self.blade_from_wrist = (WRIST_FROM_TOOL @ robot.blade.pose).inverse()
        self.planner = StrokePlanner(game.settings, player=1)
        self.watcher = Watcher(self.planner.court, player=1)
        self.hand = Hand(WAITING, top_speed_m_s=8.0, top_acceleration_m_s2=80.0)

        self.tf = self.create_publisher(topics.TF.type, "/tf", 100)
        self.tf_static = self.create_publisher(topics.TF.type, "/tf_static", topics.latched(1))
        flange = Transform(0, "gantry/wrist", "gantry/tool", WRIST_FROM_TOOL)
        self.tf_static.publish(wire.encode_transforms([flange]))
        # /ball/perceived has the same type, and is as late and noisy as a camera system.
        self.create_subscription(BallState, "/ball/state", self.plan, 10)
        self.create_timer(1 / 200, self.move)

    def plan(self, message):
        self.watcher.see(messages.from_ball(message))
        chances = self.watcher.chances()
        if chances and not self.hand.is_committed(self.get_clock().now().nanoseconds):
            moment = abs(chances.rows[:, 0] - STRIKE_AT_X).argmin()
            self.hand.stroke = self.planner.rally(chances.ball(moment), DEEP_TOPSPIN)

    def move(self):
        now_ns = self.get_clock().now().nanoseconds
        self.hand.move(now_ns, WAITING, settle_s=0.3)
        position, orientation = self.base_from_arena @ self.hand.blade @ self.blade_from_wrist
        joints = [
            Transform(now_ns, "gantry/base", "gantry/carriage", Pose(position=position)),
            Transform(now_ns, "gantry/carriage", "gantry/wrist", Pose(orientation=orientation)),
        ]
        self.tf.publish(wire.encode_transforms(joints))


if __name__ == "__main__":
    start_ros()  # rclpy.init(), kept to this machine
    with suppress(KeyboardInterrupt):
        rclpy.spin(Gantry())
