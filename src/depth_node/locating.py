"""Keeps track of where a camera is, from a printed marker that people often hide."""

import math

from courtside_core.augmented import CameraView
from courtside_core.calibration.fits import mean_pose
from courtside_core.errors import CourtsideError
from courtside_core.pose import Pose
from courtside_core.rig.camera import Marker
from courtside_core.vectors import norm, turn_between
from courtside_devices.aruco import find_marker

_SIGHTINGS = 8
_MOVED_M, _TURNED_RAD = 0.02, 0.035


class Locator:
    """The pose stays exactly as it is until the camera moves, so virtual things do not tremble."""

    def __init__(self, marker: Marker) -> None:
        self._marker = marker
        self._settled: list[Pose] = []
        self._is_doubted = False

    def arena_from_optical(self, view: CameraView) -> Pose:
        """Of the depth camera, in whose frame the view is."""
        if seen := find_marker(self._marker, view.lens, view.colour, view.depth_mm):
            self._add(view.arena_from_optical @ seen)
        if not self._settled:
            raise CourtsideError(f"the camera has not seen marker {self._marker.id}; show it one")
        return self._marker.placement.pose @ mean_pose(self._settled).inverse()

    def _add(self, seen: Pose) -> None:
        """One sighting elsewhere may be a hand over a corner. It takes two in a row."""
        is_same = bool(self._settled) and _is_near(seen, mean_pose(self._settled))
        if is_same and len(self._settled) < _SIGHTINGS:
            self._settled.append(seen)
        elif not is_same and (self._is_doubted or not self._settled):
            self._settled, is_same = [seen], True
        self._is_doubted = not is_same


def _is_near(one: Pose, other: Pose) -> bool:
    turn_rad = norm(turn_between(one.orientation, other.orientation))
    return math.dist(one.position, other.position) < _MOVED_M and turn_rad < _TURNED_RAD
