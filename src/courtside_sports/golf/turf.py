"""What a course looks like: mown shapes laid on the rough, and woods beyond the bounds."""

from functools import cache

import numpy as np

from courtside_core.pose import Floats, Pose
from courtside_core.scene import Colour, Geometry, Item
from courtside_core.shapes import joined, sheet
from courtside_core.vectors import Vec3
from courtside_sports.golf.course import FRINGE_M, Course, Hole, Patch
from courtside_sports.golf.props import markers
from courtside_sports.outdoors.landscape import Landscape
from courtside_sports.outdoors.noise import swell
from courtside_sports.outdoors.sky import ground_paint, sunlit
from courtside_sports.outdoors.terrain import Terrain
from courtside_sports.outdoors.trees import Woods
from courtside_sports.outdoors.weather import Weather
from courtside_sports.pictures import fade, tinted

ROUGH, FAIRWAY, GREEN = (0.25, 0.45, 0.15), (0.4, 0.64, 0.22), (0.47, 0.74, 0.31)
SAND, _FRINGE, _FOREST = (0.93, 0.86, 0.67), (0.33, 0.57, 0.19), (0.14, 0.3, 0.15)
_STRIPE_M, _RIM_M, _IN_SIGHT_M = 8.0, 3.5, 110.0
_STEEPER = 2.5  # than life, in its shading, so that a green's slope can be read
_SUNK_M = 0.45  # the coarse ground dips under each mown shape, or it would show through
_BEARINGS = np.linspace(0, 2 * np.pi, 41)


class Turf:
    def __init__(self, course: Course) -> None:
        self._course = course
        under = Terrain(self._sunk)
        woods = Woods(under, self._wooded, "broadleaf"), Woods(under, self._firs, "fir", seed=1)
        self._landscape = Landscape(
            under, self._cover, lambda block: [m for each in woods for m in each.meshes(block)]
        )
        self._mown = cache(self._mow)

    def items(self, played: Hole, eye: Vec3, weather: Weather, heading: float | None) -> list[Item]:
        """Another hole than the one in play is mown only when the eye is near it."""
        paint, mown = ground_paint(weather), []
        for number, hole in enumerate(self._course.holes):
            away_m = np.abs(hole.route.points[::20] - eye[:2]).max(axis=1).min()
            if hole is played or away_m < _IN_SIGHT_M:
                mown.append(
                    Item(
                        f"hole {number}", self._mown(hole), (1, 1, 1), Pose(), paint, encloses=True
                    )
                )
        return mown + self._landscape.items(eye, weather, heading)

    def _outside_m(self, x: Floats, y: Floats) -> Floats:
        """Beyond the nearest hole's bounds."""
        holes = self._course.holes
        return np.min(
            [h.route.distance_m(x, y, h.bounds_m + 60) - h.bounds_m for h in holes], axis=0
        )

    def _wooded(self, x: Floats, y: Floats) -> Floats:
        outside_m = self._outside_m(x, y)
        return (outside_m > 1) * (0.55 - 0.55 * fade(outside_m, 45.0) + 0.3 * swell(x, y, 70.0, 5))

    def _firs(self, x: Floats, y: Floats) -> Floats:
        return (self._outside_m(x, y) > 6) * 0.4 * (swell(x, y, 90.0, 6) - 0.2)

    def _cover(self, points: Floats, normals: Floats, spacing_m: float) -> Floats:
        x, y, _ = np.moveaxis(points, 2, 0)
        wild = fade(self._outside_m(x, y), 60.0) * (0.65 + 0.35 * swell(x, y, 160.0, 7, octaves=3))
        return _rough_at(x, y) * (1 - wild[..., None]) + tinted(wild, _FOREST)

    def _sunk(self, x: Floats, y: Floats) -> Floats:
        inside_m = np.full(np.shape(x), -1.0)
        for hole in self._course.holes if np.size(x) else ():
            if (apart_m := hole.route.distance_m(x, y, hole.bounds_m + 1)).min() <= hole.bounds_m:
                depths = [
                    patch.depth_m(x, y) + 1 for patch in (hole.tee, hole.green, *hole.bunkers)
                ]
                from_tee_m = np.hypot(x - hole.tee.x, y - hole.tee.y)  # nearly the distance along
                depths.append(0.75 * hole.fairway_half_width_m(from_tee_m) - apart_m)
                inside_m = np.max([inside_m, *depths], axis=0)
        return self._course.terrain.elevation(x, y) - 0.04 - _SUNK_M * fade(inside_m, 2.0)

    def _mow(self, hole: Hole) -> Geometry:
        """Each shape has a rim of rough, which hides the dip beneath it."""
        shapes = [self._patch(hole.green, GREEN, FRINGE_M), self._patch(hole.tee, FAIRWAY, 0.3)]
        shapes += [self._patch(bunker, SAND, 0.3) for bunker in hole.bunkers]
        return joined([*shapes, self._fairway(hole), markers(self._course, hole)])

    def _patch(self, patch: Patch, colour: Colour, fringe_m: float) -> Geometry:
        rings = round(patch.radius_m / 1.3) + 1
        shares = np.append(np.linspace(0, 1, rings), [1.0] * 3)[:, None]
        beyond_m = np.append(np.zeros(rings), [0.05, fringe_m, fringe_m + 1.5])[:, None]
        radii_m = shares * patch.outline_m(_BEARINGS) + beyond_m
        x, y = patch.x + radii_m * np.cos(_BEARINGS), patch.y + radii_m * np.sin(_BEARINGS)
        colours = tinted(1 + 0.035 * swell(x, y, 2.0, 8), colour)
        colours[rings:-1], colours[-1] = _FRINGE, _rough_at(x[-1], y[-1])
        return self._laid(x, y, colours, np.where(beyond_m > fringe_m, -0.05, 0.0))

    def _fairway(self, hole: Hole) -> Geometry:
        """Each stripe's edge is two rows, so that it is sharp."""
        first_m, last_m = hole.fairway_m
        edges_m = np.arange(first_m, last_m, _STRIPE_M)
        ends_m = np.array([-_RIM_M, 0.3, 1.0, 2.2, 5.0])
        along_m = np.sort(
            [*edges_m, *edges_m + 0.02, *edges_m + _STRIPE_M / 2, *first_m + ends_m, last_m]
        )[::-1]
        half_m = hole.fairway_half_width_m(along_m)[:, None]
        across = np.linspace(1, -1, 9)
        lefts_m = np.hstack(
            [half_m + _RIM_M, half_m + 0.3, half_m * across, -half_m - 0.3, -half_m - _RIM_M]
        )
        spots = [
            [hole.route.at(m, left)[:2] for left in row]
            for m, row in zip(along_m.tolist(), lefts_m.tolist(), strict=True)
        ]
        x, y = np.moveaxis(np.array(spots), 2, 0)
        stripes = (along_m - first_m - 0.01) // _STRIPE_M % 2
        colours = tinted(0.95 + 0.1 * stripes[:, None] + 0.03 * swell(x, y, 9.0, 8), FAIRWAY)
        colours[:, [1, -2]] = _FRINGE
        for rim in (np.s_[:, [0, -1]], np.s_[-1]):
            colours[rim] = _rough_at(x[rim], y[rim])
        patches = hole.green, *hole.bunkers
        under = np.max([fade(patch.depth_m(x, y) + 1.5, 2.0) for patch in patches], axis=0)
        return self._laid(x, y, colours, -0.02 - 0.5 * under)

    def _laid(self, x: Floats, y: Floats, colours: Floats, lift_m: Floats) -> Geometry:
        height = self._course.terrain.elevation
        z = height(x, y)
        falls = z - height(x + 0.5, y), z - height(x, y + 0.5)
        normals = np.dstack([*falls, np.full_like(z, 0.5 / _STEEPER)])
        normals /= np.linalg.norm(normals, axis=2, keepdims=True)
        return sheet(np.dstack([x, y, z + lift_m]), normals, np.zeros(2), sunlit(colours, normals))


def _rough_at(x: Floats, y: Floats) -> Floats:
    return tinted(1 + 0.13 * swell(x, y, 14.0, 9, octaves=3), ROUGH)
