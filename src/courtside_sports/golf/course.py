"""A golf course: its holes, its ground, and every lie. docs/golf.md describes the file."""

import math
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field, model_validator

from courtside_core.documents import Document, Section, fault, readable_version
from courtside_core.errors import CourtsideError
from courtside_core.pose import Floats
from courtside_core.vectors import Vec3
from courtside_sports.outdoors.globe import Place
from courtside_sports.outdoors.noise import swell
from courtside_sports.outdoors.relief import HeightMap, Survey
from courtside_sports.outdoors.route import Route
from courtside_sports.outdoors.terrain import Elevation, Terrain
from courtside_sports.outdoors.weather import Spot
from courtside_sports.pictures import fade

VERSION = 1
MOST_HOLES = 18
FRINGE_M = 1.5  # round a green, where the grass is a fairway's
Lie = Literal["green", "fairway", "rough", "sand", "out of bounds"]
_Coordinate = Annotated[float, Field(ge=-8000.0, le=8000.0)]
_Spot = tuple[_Coordinate, _Coordinate]
_TEE_RADIUS_M, _FAIRWAY_FROM = 6.0, 0.14  # the second is a share of the hole's length
_GREEN_SLOPE, _BUNKER_DEPTH_M = 0.018, 0.35


class BunkerPlan(Section):
    at: _Spot
    radius_m: float = Field(5.0, ge=1.0, le=40.0)


class HolePlan(Section):
    par: int = Field(ge=3, le=6)
    line: list[_Spot] = Field(min_length=2, max_length=20)
    """From the tee, by the bends, to the pin."""
    fairway_width_m: float = Field(32.0, ge=8.0, le=100.0)
    bounds_m: float = Field(38.0, ge=10.0, le=200.0)
    green_radius_m: float = Field(13.0, ge=4.0, le=40.0)
    bunkers: list[BunkerPlan] = Field([], max_length=20)

    @model_validator(mode="after")
    def _fits(self) -> "HolePlan":
        if not 50 <= sum(map(math.dist, self.line, self.line[1:])) <= 1000:
            raise fault("a hole should be from 50 to 1,000 m long", "line")
        if self.bounds_m < max(self.fairway_width_m / 2, self.green_radius_m):
            raise fault("the fairway and the green must lie within this", "bounds_m")
        return self


class Plan(Section):
    """The file."""

    version: Annotated[int, readable_version("course", VERSION)] = VERSION
    holes: list[HolePlan] = Field(min_length=1, max_length=MOST_HOLES)
    start: Place | None = None
    """Where x = y = 0 is on Earth."""
    height_map: HeightMap | None = None
    survey: Survey | None = None

    @model_validator(mode="after")
    def _has_one_ground(self) -> "Plan":
        if self.height_map and self.survey:
            raise fault("give either this or height_map", "survey")
        return self


class Patch(NamedTuple):
    """Roughly round, with an outline that its place fixes."""

    x: float
    y: float
    radius_m: float

    def outline_m(self, bearings: Floats) -> Floats:
        turn = self.x + 2 * self.y
        lobes = 0.13 * np.sin(2 * bearings + turn) + 0.07 * np.sin(3 * bearings - turn)
        return self.radius_m * (1 + lobes)

    def depth_m(self, x: Floats, y: Floats) -> Floats:
        """How far inside; negative outside."""
        east, north = x - self.x, y - self.y
        return self.outline_m(np.arctan2(north, east)) - np.hypot(east, north)


class Hole:
    def __init__(self, plan: HolePlan) -> None:
        self.par, self.bounds_m, self.route = plan.par, plan.bounds_m, Route(np.array(plan.line))
        self.tee, self.pin = Patch(*plan.line[0], _TEE_RADIUS_M), plan.line[-1]
        x, y, _ = self.route.at(self.route.length_m - 0.15 * plan.green_radius_m, 1.0)
        self.green = Patch(x, y, plan.green_radius_m)
        self.bunkers = [Patch(*bunker.at, bunker.radius_m) for bunker in plan.bunkers]
        self._half_width_m = plan.fairway_width_m / 2
        length_m = self.route.length_m
        self.fairway_m = length_m * (_FAIRWAY_FROM if plan.par > 3 else 0.55), length_m

    def fairway_half_width_m(self, along_m: Floats) -> Floats:
        """It swells and narrows, and is round at both ends."""
        first_m, last_m = self.fairway_m
        from_end = (np.minimum(along_m - first_m, last_m - along_m) / self._half_width_m).clip(0, 1)
        swelling = 0.88 + 0.12 * np.sin(along_m / 27)
        return self._half_width_m * swelling * np.sqrt(from_end * (2 - from_end))

    def place_of(self, spot: Spot) -> tuple[float, float]:
        """Along the line of play, and to its left."""
        return self.route.snap(spot, 0.0, self.route.length_m)

    def lie(self, spot: Spot) -> Lie:
        x, y = np.array(spot)
        if any(bunker.depth_m(x, y) > 0 for bunker in self.bunkers):
            return "sand"
        if (inside_m := self.green.depth_m(x, y)) > -FRINGE_M:
            return "green" if inside_m > 0 else "fairway"
        along_m, left_m = self.place_of(spot)
        if abs(left_m) < self.fairway_half_width_m(np.array(along_m)) or self.tee.depth_m(x, y) > 0:
            return "fairway"
        beyond_m = max(-along_m, along_m - self.route.length_m, 0.0)
        return "rough" if math.hypot(beyond_m, left_m) <= self.bounds_m else "out of bounds"


class Course:
    def __init__(self, plan: Plan) -> None:
        self.holes, self.start = list(map(Hole, plan.holes)), plan.start
        ground: Elevation = self._parkland
        if source := plan.height_map or plan.survey:
            grid = source.grid()
            points = np.vstack([hole.route.points for hole in self.holes])
            if (points < grid.extent[0]).any() or (points > grid.extent[1]).any():
                (west, south), (east, north) = grid.extent
                span = f"x from {west:.0f} to {east:.0f} and y from {south:.0f} to {north:.0f}"
                raise CourtsideError(f"a hole leaves {source.file}, which has {span}")
            ground = grid.heights_at
        self.terrain = Terrain(ground, cell_m=1.0)

    def on_ground(self, spot: Spot, lift_m: float = 0.0) -> Vec3:
        return spot[0], spot[1], self.terrain.height(*spot) + lift_m

    def _parkland(self, x: Floats, y: Floats) -> Floats:
        """Rolling, with hills far off. A tee is level, a green tilts, and a bunker is a hollow."""
        heights = _rolling(x, y)
        for hole in self.holes:
            for patch, slope in ((hole.tee, 0.0), (hole.green, _GREEN_SLOPE)):
                if _is_near(patch, x, y):
                    east, north = x - patch.x, y - patch.y
                    tilt = slope * (east * math.cos(patch.x) + north * math.sin(patch.x))
                    ripple = 3 * slope * swell(x, y, 9.0, 23)
                    top = _rolling(np.array(patch.x), np.array(patch.y)) + 0.6 + tilt + ripple
                    heights += fade(patch.depth_m(x, y) + 16, 15.0) * (top - heights)
            for bunker in filter(lambda patch: _is_near(patch, x, y), hole.bunkers):
                heights -= _BUNKER_DEPTH_M * fade(bunker.depth_m(x, y), 2.5)
        return heights


def _rolling(x: Floats, y: Floats) -> Floats:
    hills = fade(np.hypot(x, y) - 600, 900.0) * 110 * (0.8 + swell(x, y, 620.0, 22, octaves=2))
    return 2.6 * swell(x, y, 130.0, 21) + hills - 0.012 * np.minimum(np.hypot(x, y), 250)


def _is_near(patch: Patch, x: Floats, y: Floats) -> bool:
    return bool((np.hypot(x - patch.x, y - patch.y) < 1.2 * patch.radius_m + 16).any())


def in_metres(distance_m: float) -> str:
    return f"{distance_m:.{int(distance_m < 10)}f} m"


def load_course(path: Path) -> Course:
    return _loaded(path, path.stat().st_mtime_ns if path.exists() else 0)


@lru_cache(maxsize=4)
def _loaded(path: Path, _modified_ns: int) -> Course:
    document = Document(path)
    plan = document.validate(Plan, document.content)
    try:
        return Course(plan)
    except CourtsideError as error:
        raise CourtsideError(f"{path}: {error}") from None
