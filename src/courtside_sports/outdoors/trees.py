"""Woods without end: where each tree stands follows from its place alone."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Literal

import numpy as np

from courtside_core.pose import Floats
from courtside_core.scene import Colour, Geometry
from courtside_core.shapes import joined, lathe
from courtside_sports.outdoors.landscape import Block
from courtside_sports.outdoors.noise import scatter
from courtside_sports.outdoors.sky import sunlit
from courtside_sports.outdoors.terrain import Terrain
from courtside_sports.outdoors.weather import Spot

Kind = Literal["fir", "snowy fir", "broadleaf"]
Density = Callable[[Floats, Floats], Floats]
"""The chance, at arrays of x and y, that a tree grows there."""

_SPACING_M, _TILE_M = 8.0, 32.0
_FINE_BLOCK_M, _LARGEST_BLOCK_M = 32.0, 256.0
_BARK, _NEEDLES, _LEAVES = (0.33, 0.24, 0.17), (0.11, 0.29, 0.2), (0.27, 0.5, 0.19)


class Woods:
    def __init__(self, terrain: Terrain, density: Density, kind: Kind, seed: int = 0) -> None:
        self._terrain, self._density, self._kind, self._seed = terrain, density, kind, seed
        self._tile = lru_cache(maxsize=256)(self._trunks_in)

    def trees(self, block: Block, spacing_m: float = _SPACING_M) -> Floats:
        """Rows of x, y and height. A wider spacing leaves out trees, and moves none."""
        every = round(spacing_m / _SPACING_M)
        column, row = np.meshgrid(
            *(
                np.arange(
                    edge_m // _SPACING_M, math.ceil((edge_m + block.side_m) / _SPACING_M), every
                )
                for edge_m in block[:2]
            )
        )
        east, north, luck, size = (scatter(column, row, 4 * self._seed + n) for n in range(4))
        x, y = (column + 0.1 + 0.8 * east) * _SPACING_M, (row + 0.1 + 0.8 * north) * _SPACING_M
        inside = (x // block.side_m == block.west_m / block.side_m) & (
            y // block.side_m == block.south_m / block.side_m
        )
        return np.dstack([x, y, 7.0 + 7.0 * size])[inside & (luck < self._density(x, y))]

    def first_met(self, start: Spot, end: Spot, within_m: float) -> Spot | None:
        """The trunk that a straight path comes that near to first."""
        (x, y), east, north = start, end[0] - start[0], end[1] - start[1]
        spans = (sorted(pair) for pair in zip(start, end, strict=True))
        columns, rows = (
            range(int((low - within_m) // _TILE_M), int((high + within_m) // _TILE_M) + 1)
            for low, high in spans
        )
        met = []
        for trunk in (
            each for column in columns for row in rows for each in self._tile(column, row)
        ):
            ahead = (trunk[0] - x) * east + (trunk[1] - y) * north
            share = min(ahead / (east * east + north * north + 1e-12), 1.0)
            if share > 0 and math.dist(trunk, (x + share * east, y + share * north)) < within_m:
                met.append((ahead, trunk))
        return min(met)[1] if met else None

    def meshes(self, block: Block) -> list[Geometry]:
        """A landscape's props. Far off, one plain tree stands for several."""
        if block.side_m > _LARGEST_BLOCK_M:
            return []
        is_sparse = block.side_m == _LARGEST_BLOCK_M
        x, y, height = self.trees(block, _SPACING_M * (1 + is_sparse)).T
        model = _model(self._kind, block.side_m <= _FINE_BLOCK_M)
        vertices = np.tile(model.vertices, (len(x), 1, 1))
        vertices[..., :3] *= np.outer(height, (1 + 0.5 * is_sparse,) * 2 + (1,))[:, None]
        vertices[..., :3] += np.column_stack([x, y, self._terrain.elevation(x, y)])[:, None]
        vertices[..., 8:] *= 0.85 + 0.25 * scatter(x, y, 9)[:, None, None]
        firsts = len(model.vertices) * np.arange(len(x), dtype=np.uint32)[:, None, None]
        return [Geometry(vertices.reshape(-1, 11), (model.triangles + firsts).reshape(-1, 3))]

    def _trunks_in(self, column: int, row: int) -> list[Spot]:
        trees = self.trees(Block(column * _TILE_M, row * _TILE_M, _TILE_M))
        return [(x, y) for x, y, _ in trees.tolist()]


@cache
def _model(kind: Kind, is_fine: bool) -> Geometry:
    """One metre tall."""
    trunk = _ring([(0.022, 0.35, 0.0), (0.03, -0.1, 0.0)], _BARK, _BARK, 4 if is_fine else 3)
    if kind == "broadleaf":
        pitches = np.linspace(np.pi / 2, -np.pi / 2, 6 if is_fine else 4)
        crown = [(0.31 * np.cos(p), 0.62 + 0.38 * np.sin(p), p) for p in pitches]
        tree = joined([trunk, _ring(crown, (0.45, 0.66, 0.26), _LEAVES, 8 if is_fine else 5)])
    else:
        top = (0.86, 0.92, 0.95) if kind == "snowy fir" else (0.2, 0.42, 0.25)
        tiers = [(0.09, 1.0, 0.74), (0.15, 0.86, 0.52), (0.2, 0.68, 0.32), (0.25, 0.5, 0.12)]
        if not is_fine:
            tiers, top = [(0.24, 1.0, -0.02)], tuple((np.add(top, _NEEDLES) / 2).tolist())
        cones = [
            _ring([(0.0, tip, 0.5), (radius, foot, 0.3)], top, _NEEDLES, 7 if is_fine else 4)
            for radius, tip, foot in tiers
        ]
        tree = joined([trunk] * is_fine + cones)
    tree.vertices[:, 8:] = sunlit(*(tree.vertices[:, at : at + 3].astype(float) for at in (8, 3)))
    a, b, c = tree.vertices[tree.triangles.T, :3]
    return Geometry(
        tree.vertices, tree.triangles[np.abs(np.cross(b - a, c - a)).max(axis=1) > 1e-6]
    )


def _ring(
    profile: list[tuple[float, float, float]], top: Colour, foot: Colour, around: int
) -> Geometry:
    shape = lathe(np.array(profile), around=around)
    down = shape.vertices[:, 7:8]
    shape.vertices[:, 8:] = (1 - down) * top + down * foot
    return shape
