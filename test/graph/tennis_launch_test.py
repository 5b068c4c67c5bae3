"""Tennis between bots: launch_test THIS_FILE."""

import sys
from pathlib import Path

import pytest

sys.path[:0] = map(str, Path(__file__).parents[:2])  # launch_test adds neither

from under_launch_testing import AfterShutdown, WhileRunning, describe  # noqa: F401

# isort: split
from courtside_ros.launch_actions import launch_description
from launch import LaunchDescriptionSource
from scenarios import TENNIS


@pytest.mark.launch_test
def generate_test_description():
    source = LaunchDescriptionSource(launch_description(TENNIS.activity))
    return describe(source, TENNIS), {"scenario": TENNIS}
