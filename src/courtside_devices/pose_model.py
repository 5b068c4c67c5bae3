"""Finds a skeleton in one person's coloured cloud, with MediaPipe's pose model."""

import numpy as np
from mediapipe.python.solutions.pose import Pose as Landmarker
from numpy.typing import NDArray

from courtside_core.body.skeleton import Skeleton, layout_of
from courtside_core.pose import Floats

_LAYOUT = layout_of((7, 8), (11, 13, 15, 23, 25, 27), (12, 14, 16, 24, 26, 28))
# How far each landmark lies beneath the skin. Those of the face lie on it.
_DEPTHS_M = np.zeros(33)
_DEPTHS_M[[7, 8, 11, 12, 23, 24]] = 0.05, 0.05, 0.06, 0.06, 0.09, 0.09
_DEPTHS_M[[13, 14, 15, 16, 25, 26, 27, 28]] = 0.04, 0.04, 0.03, 0.03, 0.05, 0.05, 0.04, 0.04
_BACKDROP, _REACH = 150, 0.025  # the grey round the person; how far to look for depth, by size


class PoseModel:
    def __init__(self) -> None:
        # The crop moves with the person, so the model cannot follow them from frame to frame.
        self._landmarker = Landmarker(static_image_mode=True, min_detection_confidence=0.3)

    def find(self, stamp_ns: int, cloud: NDArray[np.float32]) -> Skeleton | None:
        is_seen = np.isfinite(cloud[..., 0])
        if is_seen.sum() < 500:
            return None
        side = round(1.3 * max(is_seen.shape))
        top, left = ((side - each) // 2 for each in is_seen.shape)
        picture = np.full((side, side, 3), _BACKDROP, np.uint8)
        picture[top:, left:][np.nonzero(is_seen)] = cloud.view(np.uint8)[is_seen][:, 14:11:-1]
        found = self._landmarker.process(picture).pose_landmarks
        if found is None:
            return None
        pixels, points = np.argwhere(is_seen), cloud[is_seen][:, :3].astype(float)
        away = _line_of_sight(pixels, points)
        places, confidences = np.zeros((33, 3)), np.zeros(33)
        for index, mark in enumerate(found.landmark):
            apart = np.abs(pixels - (mark.y * side - top, mark.x * side - left)).max(axis=1)
            near = points[apart < _REACH * side]
            if len(near):
                places[index] = np.median(near, axis=0) + _DEPTHS_M[index] * away
                confidences[index] = 0.9 * mark.visibility
        return Skeleton.from_landmarks(stamp_ns, places, confidences, _LAYOUT)


def _line_of_sight(pixels: NDArray[np.intp], points: Floats) -> Floats:
    """At right angles to the ways in which the picture's columns and rows run."""
    down, right, _ = np.linalg.lstsq(np.c_[pixels, np.ones(len(pixels))], points, rcond=None)[0]
    return np.cross(right, down) / np.linalg.norm(np.cross(right, down))
