"""What the launch_testing files share. Without upstream's packages, importing this skips."""

import os
import unittest
from pathlib import Path

import pytest

launch_testing = pytest.importorskip(
    "launch_testing",
    reason="launch_testing comes with a ROS distribution; test_scenarios.py runs these scenarios",
)

from launch.actions import IncludeLaunchDescription, SetEnvironmentVariable
from launch_testing.actions import ReadyToTest
from launch_testing.asserts import assertExitCodes

from launch import LaunchDescription
from probe import probe


def describe(source, scenario):
    test_activities = [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH", "")]
    return LaunchDescription(
        [
            SetEnvironmentVariable("PYTHONPATH", os.pathsep.join(test_activities)),
            IncludeLaunchDescription(source, launch_arguments=scenario.arguments.items()),
            ReadyToTest(),
        ]
    )


class WhileRunning(unittest.TestCase):
    def test_scenario(self, scenario):
        with probe() as node:
            scenario.check(node)


@launch_testing.post_shutdown_test()
class AfterShutdown(unittest.TestCase):
    def test_every_node_exited_cleanly(self, proc_info):
        assertExitCodes(proc_info)
