"""Skiing. `ros2 launch courtside skiing.launch.py -s` lists the arguments."""

from courtside_ros.launch_actions import launch_description
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return launch_description("skiing")
