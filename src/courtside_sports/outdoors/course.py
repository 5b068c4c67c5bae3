"""A course: a route over some ground, with its marks. docs/outdoors.md describes the file."""

import math
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field, model_validator

from courtside_core.documents import Document, Section, fault, readable_version
from courtside_core.errors import CourtsideError
from courtside_core.pose import Floats
from courtside_core.rig.values import FilePath
from courtside_core.vectors import Vec3
from courtside_sports.outdoors.globe import Place, read_gpx
from courtside_sports.outdoors.invented import Slope, countryside
from courtside_sports.outdoors.relief import Grid, HeightMap, Survey, edition_of
from courtside_sports.outdoors.route import Route
from courtside_sports.outdoors.terrain import Elevation, Terrain

VERSION = 1
_CLEAR_OF_THE_ENDS_M = 22.0
_LEAST_GPX_STEP_M = 18.0
_Spot = tuple[float, float]


class Gates(Section):
    spacing_m: float = Field(ge=8.0, le=500.0)
    offset_m: float = Field(3.0, ge=0.0, le=30.0)
    """To the left and to the right of the route, in turn."""
    width_m: float = Field(6.0, ge=2.0, le=40.0)


class Plan(Section):
    """The file."""

    version: Annotated[int, readable_version("course", VERSION)] = VERSION
    route: Annotated[list[_Spot], Field(min_length=2)] | None = None
    heights_m: list[float] | None = None
    gpx: FilePath | None = None
    slope: Slope | None = None
    height_map: HeightMap | None = None
    survey: Survey | None = None
    start: Place | None = None
    start_on_map: _Spot | None = None
    width_m: float = Field(12.0, ge=4.0, le=200.0)
    checkpoints: int = Field(2, ge=0, le=50)
    gates: Gates | None = None

    @model_validator(mode="after")
    def _has_one_of_each(self) -> "Plan":
        if sum(each is not None for each in (self.route, self.gpx, self.slope)) != 1:
            raise fault("give one of route, gpx and slope", "route")
        if self.heights_m and len(self.heights_m) != len(self.route or ()):
            raise fault("give one for each corner of the route", "heights_m")
        grounds = [key for key in ("slope", "height_map", "survey") if getattr(self, key)]
        if len(grounds) > 1:
            raise fault(f"give either this or {grounds[0]}", grounds[1])
        if self.gpx and self.start:
            raise fault("a GPX route starts at its own first point", "start")
        if bool(self.gpx and grounds) != bool(self.start_on_map):
            raise fault("give this if, and only if, a gpx route lies on a map", "start_on_map")
        return self


class Mark(NamedTuple):
    """A line across the route."""

    along_m: float
    kind: Literal["gate", "checkpoint", "finish"]
    number: int
    left_m: float
    width_m: float


@dataclass(frozen=True, eq=False)
class Course:
    """The arena's origin is on the ground at the start."""

    name: str
    route: Route
    terrain: Terrain
    width_m: float
    marks: list[Mark]
    """In order, to the finish."""
    start: Place | None

    def above(self, along_m: float, left_m: float, height_m: float = 0.0) -> Vec3:
        """A place on the route, that far over the ground."""
        x, y, _ = self.route.at(along_m, left_m)
        return x, y, self.terrain.height(x, y) + height_m


def read_plan(path: Path) -> Plan:
    """From a course file, or straight from a GPX file. It then needs no file but its map."""
    if path.suffix.lower() == ".gpx":
        plan = Plan(gpx=path)
    else:
        document = Document(path)
        plan = document.validate(Plan, document.content)
    if plan.gpx is None:
        return plan
    latitudes, longitudes, heights_m, _ = read_gpx(plan.gpx)
    start, known = Place(latitude=latitudes[0], longitude=longitudes[0]), ~np.isnan(heights_m)
    rows = np.arange(len(known))
    heights_m = (
        np.interp(rows, rows[known], heights_m[known]) if known.any() else np.zeros(len(rows))
    )
    spots = start.metres_to(latitudes, longitudes) + (plan.start_on_map or 0.0)
    corners = _thinned(np.column_stack([spots, heights_m])).round(2)
    traced = {"route": corners[:, :2].tolist(), "heights_m": corners[:, 2].tolist(), "start": start}
    return Plan.model_validate(dict(plan) | traced | {"gpx": None, "start_on_map": None})


def lay_out(name: str, plan: Plan) -> Course:
    source = plan.height_map or plan.survey
    return _laid_out(name, plan.model_dump_json(), source and edition_of(source.file))


@lru_cache(maxsize=4)
def _laid_out(name: str, plan_json: str, _map_edition: str | None) -> Course:
    """Shared by a node's world, stand-ins and scene."""
    plan = Plan.model_validate_json(plan_json)
    corners = plan.slope.corners() if plan.slope else np.array(plan.route)
    corners = np.column_stack([corners, plan.heights_m]) if plan.heights_m else corners
    try:
        route = Route(corners - corners[0])
    except CourtsideError as error:
        raise CourtsideError(f"{name}: {error}") from None
    ground: Elevation = plan.slope.elevation if plan.slope else countryside(route)
    origin = corners[0, :2] * bool(plan.height_map or plan.survey)
    if source := plan.height_map or plan.survey:
        grid = source.grid()
        _check_on_map(route.points[:, :2] + origin, grid, f"{name}: the route leaves {source.file}")
        ground = grid.heights_at
    terrain, marks = Terrain(_seen_from(origin, ground)), _marks(plan, route.length_m)
    return Course(Path(name).stem, route, terrain, plan.width_m, marks, plan.start)


def _thinned(points: Floats) -> Floats:
    """A receiver's noise would tie knots in the route wherever its points are close."""
    kept = points[:1].tolist()
    for point in points.tolist():
        if math.dist(point[:2], kept[-1][:2]) >= _LEAST_GPX_STEP_M:
            kept.append(point)
    return np.array([*kept[: max(len(kept) - 1, 1)], points[-1]])


def _check_on_map(points: Floats, grid: Grid, complaint: str) -> None:
    low, high = grid.extent
    if (is_off := ((points < low) | (points > high)).any(axis=1)).any():
        x, y = points[is_off.argmax()]
        span = f"x from {low[0]:.0f} to {high[0]:.0f} and y from {low[1]:.0f} to {high[1]:.0f}"
        raise CourtsideError(f"{complaint} at ({x:.0f}, {y:.0f}); that has {span}")


def _seen_from(origin: Floats, ground: Elevation) -> Elevation:
    level_m = ground(origin[:1], origin[1:])[0]
    return lambda x, y: ground(x + origin[0], y + origin[1]) - level_m


def _marks(plan: Plan, length_m: float) -> list[Mark]:
    lines = np.linspace(0, length_m, plan.checkpoints + 2).tolist()[1:]
    marks = [
        Mark(along_m, "checkpoint" if along_m < length_m else "finish", number, 0.0, plan.width_m)
        for number, along_m in enumerate(lines, 1)
    ]
    if gates := plan.gates:
        places = np.arange(_CLEAR_OF_THE_ENDS_M, length_m - _CLEAR_OF_THE_ENDS_M, gates.spacing_m)
        marks += [
            Mark(along_m, "gate", number, -gates.offset_m * (-1) ** number, gates.width_m)
            for number, along_m in enumerate(places.tolist(), 1)
        ]
    return sorted(marks)
