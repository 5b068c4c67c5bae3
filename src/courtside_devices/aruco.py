"""A printed ArUco marker: its picture, and where a camera is that sees it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from courtside_core.pinhole import Pinhole
from courtside_core.pose import Floats, Pose
from courtside_core.rig.camera import Marker
from courtside_core.scene import Pixels

CELLS, MARGIN_CELLS = 6, 1  # across the black square, and of white on each side of it
_DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
_CORNERS = np.array([(-0.5, 0.5, 0.0), (0.5, 0.5, 0.0), (0.5, -0.5, 0.0), (-0.5, -0.5, 0.0)])
_LEAST_PIXELS = 50
_FLAT_WITHIN_M = 0.02

cv2.setNumThreads(1)


def picture_of(marker: Marker, cell_px: int) -> Pixels:
    """With its white margin."""
    square = cv2.aruco.generateImageMarker(_DICTIONARY, marker.id, CELLS * cell_px)
    return np.dstack([np.pad(square, MARGIN_CELLS * cell_px, constant_values=255)] * 3)


def find_marker(
    marker: Marker, lens: Pinhole, colour: Pixels, depth_mm: NDArray[np.uint16]
) -> Pose | None:
    """The marker in the optical frame, if exactly one is seen."""
    options = cv2.aruco.DetectorParameters()
    options.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    found, ids, _ = cv2.aruco.ArucoDetector(_DICTIONARY, options).detectMarkers(colour)
    ours = [found[n].reshape(4, 2) for n in np.flatnonzero(np.ravel(ids) == marker.id)]
    if len(ours) != 1:
        return None
    corners = _on_the_surface(ours[0], lens, depth_mm)
    if corners is None:
        corners = _by_perspective(ours[0], lens, marker.size_m)
    right, up = _CORNERS[:, :2].T @ corners
    left, _, turn = np.linalg.svd(np.column_stack([right, up, np.cross(right, up)]))
    return Pose.from_matrix(np.column_stack([left @ turn, corners.mean(axis=0)]))


def _rays(pixels: NDArray[np.generic], lens: Pinhole) -> Floats:
    slopes = np.subtract(pixels, (lens.cx, lens.cy)) / (lens.fx, lens.fy)
    return np.column_stack([slopes, np.ones(len(slopes))])


def _on_the_surface(outline: Floats, lens: Pinhole, depth_mm: NDArray[np.uint16]) -> Floats | None:
    """Four corners alone give a poor tilt and distance; the depth between them gives good ones."""
    inside = np.zeros(depth_mm.shape, np.uint8)
    cv2.fillConvexPoly(inside, outline.round().astype(np.int32), (1,))
    rows, columns = np.nonzero(inside & (depth_mm > 0))
    if len(rows) < _LEAST_PIXELS:
        return None
    rays, depths_m = _rays(np.column_stack([columns, rows]), lens), depth_mm[rows, columns] / 1000
    plane = np.linalg.lstsq(rays, 1 / depths_m, rcond=None)[0]
    if np.std(1 / (rays @ plane) - depths_m) > _FLAT_WITHIN_M:
        return None
    corners = _rays(outline, lens)
    return corners / (corners @ plane)[:, None]


def _by_perspective(outline: Floats, lens: Pinhole, size_m: float) -> Floats:
    corners, seen = _CORNERS * size_m, _rays(outline, lens)[:, :2].copy()
    _, turn, shift = cv2.solvePnP(corners, seen, np.eye(3), None, flags=cv2.SOLVEPNP_IPPE_SQUARE)
    return corners @ cv2.Rodrigues(turn)[0].T + shift.ravel()
