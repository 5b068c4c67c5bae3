"""The table tennis scenarios, through the shipped launch file: launch_test THIS_FILE."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))  # launch_test does not

from under_launch_testing import AfterShutdown, WhileRunning, describe, launch_testing  # noqa: F401

# isort: split
from launch.launch_description_sources import PythonLaunchDescriptionSource

from courtside_ros.installation import shared_file
from scenarios import TABLE_TENNIS


@pytest.mark.launch_test
@launch_testing.parametrize("scenario", TABLE_TENNIS)
def generate_test_description(scenario):
    launch_file = shared_file("launch/table_tennis.launch.py")
    return describe(PythonLaunchDescriptionSource(str(launch_file)), scenario)
