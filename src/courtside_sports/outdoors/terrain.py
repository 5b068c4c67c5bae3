"""The ground, worked out a block at a time, so that its size costs nothing in play."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from courtside_core.pose import Floats
from courtside_core.vectors import Vec3, unit

Elevation = Callable[[Floats, Floats], Floats]
"""Heights at arrays of x and y of one shape, in the arena."""

_CELLS = 16
_BLOCKS_KEPT = 256


class Terrain:
    """Between the corners of its cells the ground is bilinear."""

    def __init__(self, elevation: Elevation, cell_m: float = 2.0) -> None:
        self.elevation, self.cell_m = elevation, cell_m
        self._block = lru_cache(maxsize=_BLOCKS_KEPT)(self._survey)

    def ground(self, x: float, y: float) -> Vec3:
        """The height, and its rise for each metre along x and along y."""
        east, north = x / self.cell_m, y / self.cell_m
        column, row = math.floor(east), math.floor(north)
        east, north = east - column, north - row
        (block_x, column), (block_y, row) = divmod(column, _CELLS), divmod(row, _CELLS)
        near, far = self._block(block_x, block_y)[row : row + 2]
        near_rise, far_rise = near[column + 1] - near[column], far[column + 1] - far[column]
        low, high = near[column] + east * near_rise, far[column] + east * far_rise
        rise = near_rise + north * (far_rise - near_rise)
        return low + north * (high - low), rise / self.cell_m, (high - low) / self.cell_m

    def height(self, x: float, y: float) -> float:
        return self.ground(x, y)[0]

    def normal(self, x: float, y: float) -> Vec3:
        _, rise_x, rise_y = self.ground(x, y)
        return unit((-rise_x, -rise_y, 1.0))

    def _survey(self, block_x: int, block_y: int) -> list[list[float]]:
        corners = np.arange(_CELLS + 1.0)
        x, y = np.meshgrid(block_x * _CELLS + corners, block_y * _CELLS + corners)
        return self.elevation(x * self.cell_m, y * self.cell_m).tolist()
