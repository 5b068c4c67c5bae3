"""The viewers alone, for `ros2 bag play --clock 120 BAG`. `-s` lists the arguments."""

from courtside_ros.launch_actions import replay_description
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return replay_description()
