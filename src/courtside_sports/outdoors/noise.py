"""Randomness that belongs to a place, and so is the same in every block, node and run."""

from functools import cache

import numpy as np

from courtside_core.pose import Floats

_PERIOD = 256


def scatter(column: Floats, row: Floats, seed: int) -> Floats:
    """From 0 to 1, for each pair of whole numbers."""
    return _table(seed)[column.astype(int) % _PERIOD, row.astype(int) % _PERIOD]


def swell(x: Floats, y: Floats, size_m: float, seed: int, octaves: int = 1) -> Floats:
    """Smooth, within -1 to 1, with features of about that size and each octave half the last."""
    total, x, y = np.zeros(np.shape(x)), x / size_m, y / size_m
    for octave in range(octaves):
        x, y = 0.8 * x + 0.6 * y + 17.3, 0.8 * y - 0.6 * x + 5.7  # which hides the lattice
        (column, east), (row, north) = np.divmod(x, 1.0), np.divmod(y, 1.0)
        east, north = east * east * (3 - 2 * east), north * north * (3 - 2 * north)
        low, high = (
            (1 - east) * scatter(column, each, seed) + east * scatter(column + 1, each, seed)
            for each in (row, row + 1)
        )
        total += (2 * (low + north * (high - low)) - 1) / 2**octave
        x, y = 2 * x, 2 * y
    return total / (2 - 2.0 ** (1 - octaves))


@cache
def _table(seed: int) -> Floats:
    return np.random.default_rng(seed).random((_PERIOD, _PERIOD))
