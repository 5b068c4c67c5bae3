"""Terrain as meshes: fine blocks near the eye, and blocks of twice the size for each step away."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from courtside_core.pose import Floats, Pose
from courtside_core.scene import Geometry, Item
from courtside_core.shapes import joined, sheet
from courtside_core.vectors import Vec3
from courtside_sports.outdoors.sky import ground_paint, sunlit
from courtside_sports.outdoors.terrain import Terrain
from courtside_sports.outdoors.weather import Weather

_CELLS = 8
_SPLIT = 0.62  # a block is split while it is nearer than this share of its side
_TURN_RAD = math.radians(15)
_BLOCKS_KEPT = 1024


class Block(NamedTuple):
    west_m: float
    south_m: float
    side_m: float

    def distance_m(self, x: float, y: float) -> float:
        half_m = self.side_m / 2
        east_m, north_m = abs(x - self.west_m - half_m), abs(y - self.south_m - half_m)
        return math.hypot(max(east_m - half_m, 0.0), max(north_m - half_m, 0.0))

    def ahead_m(self, x: float, y: float, heading: float) -> float:
        """Of its foremost corner."""
        cos, sin = math.cos(heading), math.sin(heading)
        corner_m = self.side_m * (max(cos, 0.0) + max(sin, 0.0))
        return (self.west_m - x) * cos + (self.south_m - y) * sin + corner_m


Cover = Callable[[Floats, Floats, float], Floats]
"""The ground's colours, from its points, its normals and the spacing of the points."""
Props = Callable[[Block], list[Geometry]]
"""What stands in a block, with its light worked in. The larger the block, the farther it is."""


class Landscape:
    def __init__(
        self,
        terrain: Terrain,
        cover: Cover,
        props: Props = lambda _: [],
        reach_m: float = 2000.0,
    ) -> None:
        self._terrain, self._cover, self._props, self._reach_m = terrain, cover, props, reach_m
        self._finest_m = _CELLS * terrain.cell_m
        self._mesh = lru_cache(maxsize=_BLOCKS_KEPT)(self._make_mesh)
        self._ring = lru_cache(maxsize=32)(self._make_ring)
        self._rings = lru_cache(maxsize=4)(self._choose_rings)

    def items(self, eye: Vec3, weather: Weather, heading: float | None = None) -> list[Item]:
        """One for each size of block, the nearest first. A heading leaves out what is behind."""
        step_m, paint = self._finest_m / 4, ground_paint(weather)
        x, y = (round(each / step_m) * step_m for each in eye[:2])
        rings = self._rings(x, y, heading and round(heading / _TURN_RAD) * _TURN_RAD)
        return [
            Item(f"land {n}", ring, (1, 1, 1), Pose(), paint, encloses=True)
            for n, ring in enumerate(rings)
        ]

    def blocks(self, x: float, y: float) -> Iterator[Block]:
        """Those that are drawn for an eye above this spot. They tile the ground within reach."""
        side_m = self._finest_m * 2 ** math.floor(math.log2(self._reach_m / self._finest_m))
        waiting = [
            Block((x // side_m + east) * side_m, (y // side_m + north) * side_m, side_m)
            for east in range(-2, 3)
            for north in range(-2, 3)
        ]
        while waiting:
            west_m, south_m, side_m = block = waiting.pop()
            distance_m, half_m = block.distance_m(x, y), side_m / 2
            if side_m > self._finest_m and distance_m < _SPLIT * side_m:
                steps_m = 0.0, half_m
                waiting += [
                    Block(west_m + e, south_m + n, half_m) for e in steps_m for n in steps_m
                ]
            elif distance_m < self._reach_m:
                yield block

    def _choose_rings(self, x: float, y: float, heading: float | None) -> list[Geometry]:
        by_size = defaultdict(list)
        for block in self.blocks(x, y):
            if heading is None or block.ahead_m(x, y, heading) > -self._finest_m / 4:
                by_size[block.side_m].append(block)
        return [self._ring(tuple(sorted(by_size[side_m]))) for side_m in sorted(by_size)]

    def _make_ring(self, blocks: tuple[Block, ...]) -> Geometry:
        ring = joined([self._mesh(block) for block in blocks])
        return Geometry(ring.vertices, ring.triangles, fleeting=True)

    def _make_mesh(self, block: Block) -> Geometry:
        """With a skirt, which hides the cracks between blocks of two sizes."""
        cell_m = block.side_m / _CELLS
        steps_m = cell_m * np.arange(-1, _CELLS + 2)
        x, y = np.meshgrid(block.west_m + steps_m, block.south_m + steps_m[::-1])
        z = self._terrain.elevation(x, y)
        fall_x, fall_y = z[1:-1, :-2] - z[1:-1, 2:], z[2:, 1:-1] - z[:-2, 1:-1]
        normals = np.dstack([fall_x, fall_y, np.full_like(fall_x, 2 * cell_m)])
        normals /= np.linalg.norm(normals, axis=2, keepdims=True)
        points = np.dstack([x, y, z])[1:-1, 1:-1]
        colours = sunlit(self._cover(points, normals, cell_m), normals)

        again = np.arange(-1, _CELLS + 2).clip(0, _CELLS)
        points, normals, colours = (each[again][:, again] for each in (points, normals, colours))
        points[..., 2] -= cell_m / 2
        points[1:-1, 1:-1, 2] += cell_m / 2
        return joined([*self._props(block), sheet(points, normals, np.zeros(2), colours)])
