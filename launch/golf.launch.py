"""A golf scramble. `ros2 launch courtside golf.launch.py -s` lists the arguments."""

from courtside_ros.launch_actions import launch_description
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return launch_description("golf")
