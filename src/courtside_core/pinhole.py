"""An ideal camera, in OpenCV's and ROS's terms: pixel centres are whole numbers."""

from typing import NamedTuple


class Pinhole(NamedTuple):
    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
