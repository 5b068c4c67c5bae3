"""Finds the room's surfaces in a camera's depth, without the people who are in it."""

from collections import deque
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from courtside_core.augmented import CameraView
from courtside_core.body.skeleton import BONES
from courtside_core.pose import Floats
from courtside_core.room import MOST_BLOCKS, Block
from depth_node.cloud import Floats32, filtered
from depth_node.view import points_of

_CELL_MM, _CELLS = 40, 100  # a square of 4 m round the arena's origin
_LOWEST_MM, _HIGHEST_MM = 60, 2000
_LEVEL_MM = 20  # heights that differ by less are one surface
_BODY_M = 0.24  # from a bone; what is nearer is its owner
_FRAMES = 3  # what has not stayed for this many is passing by
_STRIDE = 2
_LEAST_CHANGE, _WIDEST_BRIDGE = 12, 20  # cells


class Survey:
    def __init__(self) -> None:
        self._recent: deque[CameraView] = deque(maxlen=_FRAMES)

    def add(self, view: CameraView, skeletons: Sequence[Floats]) -> list[Block] | None:
        """The room, once there are enough frames. Skeletons are in the arena; NaN if unseen."""
        view = view._replace(depth_mm=filtered(view.depth_mm))
        if self._recent and not _is_same_camera(self._recent[-1], view):
            self._recent.clear()
        points = points_of(view, _STRIDE)
        height, width = view.depth_mm.shape
        is_person = _near_bones(points, skeletons).repeat(_STRIDE, 0).repeat(_STRIDE, 1)
        # What a person hides is as it was, unless that was the person too, before they were known.
        before_mm = self._recent[-1].depth_mm if self._recent else 0 * view.depth_mm
        hidden_mm = before_mm * (before_mm > view.depth_mm.astype(int) - _LEVEL_MM)
        depth_mm = np.where(is_person[:height, :width], hidden_mm, view.depth_mm)
        self._recent.append(view._replace(depth_mm=depth_mm))
        if len(self._recent) < _FRAMES:
            return None
        lasting_mm = np.max([each.depth_mm for each in self._recent], axis=0)
        points = points_of(view._replace(depth_mm=lasting_mm), _STRIDE)
        return _blocks(_heights_mm(points[lasting_mm[::_STRIDE, ::_STRIDE] > 0]))


def differ(one: Sequence[Block], other: Sequence[Block]) -> bool:
    """By more than noise."""
    heights_mm = np.zeros((2, _CELLS, _CELLS))
    for heights, room in zip(heights_mm, (one, other), strict=True):
        for *corners, top in room:
            x0, y0, x1, y1 = (max(0, mm // _CELL_MM + _CELLS // 2) for mm in corners)
            heights[x0:x1, y0:y1] = top
    changed = np.abs(heights_mm[0] - heights_mm[1]) > 2 * _LEVEL_MM
    inside = changed[1:, 1:] & changed[:-1, 1:] & changed[1:, :-1] & changed[:-1, :-1]
    return bool(4 * inside.sum() >= _LEAST_CHANGE)  # an edge that wavers by a cell is not


def _is_same_camera(one: CameraView, other: CameraView) -> bool:
    poses = one.arena_from_optical.matrix(), other.arena_from_optical.matrix()
    return one.lens[:2] == other.lens[:2] and np.allclose(*poses, atol=0.01)


def _near_bones(points: Floats32, skeletons: Sequence[Floats]) -> NDArray[np.bool_]:
    is_near = np.zeros(points.shape[:2], bool)
    for joints in skeletons:
        if np.isnan(joints).all():
            continue
        low, high = np.nanmin(joints, axis=0) - _BODY_M, np.nanmax(joints, axis=0) + _BODY_M
        around = np.nonzero(((points > low) & (points < high)).all(axis=2))
        for start, end in joints[list(BONES)]:
            offsets, bone = points[around] - start, end - start
            shares = (offsets @ bone / (bone @ bone + 1e-9)).clip(0, 1)
            is_near[around] |= np.linalg.norm(offsets - np.outer(shares, bone), axis=1) < _BODY_M
    return is_near


def _heights_mm(points: Floats32) -> Floats:
    """Of each cell: the mean of the points near its highest, since the highest is noise."""
    x, y, z = 1000 * points.T
    row, column = (np.floor(each / _CELL_MM).astype(int) + _CELLS // 2 for each in (x, y))
    kept = (np.minimum(row, column) >= 0) & (np.maximum(row, column) < _CELLS) & (z < _HIGHEST_MM)
    cells, z, highest = (row * _CELLS + column)[kept], z[kept], np.zeros(_CELLS**2, np.float32)
    np.maximum.at(highest, cells, z)
    on_top = z > highest[cells] - _LEVEL_MM
    sums, counts = (np.bincount(cells, w, _CELLS**2) for w in (z * on_top, on_top))
    heights_mm = (sums / counts.clip(1)).reshape(_CELLS, _CELLS)
    is_seen = counts.reshape(_CELLS, _CELLS) > 0
    return np.maximum(_bridged(heights_mm, is_seen), _bridged(heights_mm.T, is_seen.T).T)


def _bridged(heights_mm: Floats, is_seen: NDArray[np.bool_]) -> Floats:
    """Along rows, a hidden stretch is as high as its lower end: a table goes on behind a box."""
    cells = np.arange(_CELLS)
    before = np.maximum.accumulate(np.where(is_seen, cells, -_CELLS), axis=1)
    after = np.minimum.accumulate(np.where(is_seen, cells, 2 * _CELLS)[:, ::-1], axis=1)[:, ::-1]
    ends_mm = (np.take_along_axis(heights_mm, end % _CELLS, axis=1) for end in (before, after))
    return np.minimum(*ends_mm) * (after - before <= _WIDEST_BRIDGE)


def _blocks(heights_mm: Floats) -> list[Block]:
    """Level rectangles, grown greedily. Too many, and those of least use near the middle go."""
    left, blocks = heights_mm.copy(), []
    for x0, y0 in np.argwhere(heights_mm > _LOWEST_MM).tolist():
        if not (top := left[x0, y0]):
            continue
        is_level = np.abs(left[x0:, y0:] - top) < _LEVEL_MM
        widths = np.minimum.accumulate(np.logical_and.accumulate(is_level, axis=1).sum(axis=1))
        rows = int(np.argmax(widths * np.arange(1, len(widths) + 1)))
        x1, y1 = x0 + rows + 1, y0 + int(widths[rows])
        corners = [(cell - _CELLS // 2) * _CELL_MM for cell in (x0, y0, x1, y1)]
        blocks.append(Block._make([*corners, round(np.median(left[x0:x1, y0:y1]))]))
        left[x0:x1, y0:y1] = 0

    def use(block: Block) -> float:
        (x, y, _), (across, along, _) = block.centre_m, block.size_m
        return across * along / (1 + x * x + y * y)

    return sorted(blocks, key=use, reverse=True)[:MOST_BLOCKS]
