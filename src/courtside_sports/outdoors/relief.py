"""Real ground, from a height map or a survey's point cloud."""

import hashlib
import io
import os
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from PIL import Image, UnidentifiedImageError
from pydantic import Field, model_validator

from courtside_core.cache import cache_folder
from courtside_core.documents import Section, fault
from courtside_core.errors import CourtsideError, not_one_of
from courtside_core.files import parse_file
from courtside_core.pose import Floats
from courtside_core.rig.values import FilePath
from courtside_core.sheet_header import LENGTH
from courtside_core.sheets import Sheet

LARGEST_BYTES = 1_000_000_000
MOST_CELLS = 70_000_000
_HIGHEST_M = 9_000.0  # beyond it, as -9999 and -32768 are, a value marks a hole
_FULL_SCALE = {"L": 255, "I;16": 65535, "I;16B": 65535, "I": 65535}
_Cell = Annotated[float, Field(ge=0.05, le=200.0)]


class Grid(NamedTuple):
    """Heights in rows from the south. Past its edge, the ground goes on level."""

    heights: Any
    cell_m: float
    west_m: float = 0.0
    south_m: float = 0.0

    def heights_at(self, x: Floats, y: Floats) -> Floats:
        rows, columns = self.heights.shape
        column, east = np.divmod(((x - self.west_m) / self.cell_m).clip(0, columns - 1.000001), 1)
        row, north = np.divmod(((y - self.south_m) / self.cell_m).clip(0, rows - 1.000001), 1)
        column, row = column.astype(int), row.astype(int)
        low, high = (
            (1 - east) * self.heights[each, column] + east * self.heights[each, column + 1]
            for each in (row, row + 1)
        )
        return low + north * (high - low)

    @property
    def extent(self) -> Floats:
        """Its south-west and north-east corners."""
        sides = self.cell_m * (np.array(self.heights.shape[::-1]) - 1)
        return np.add([(0.0, 0.0), sides], (self.west_m, self.south_m))


class HeightMap(Section):
    """A grey picture with north at the top. Its lower left pixel is at x = y = 0."""

    file: FilePath
    cell_m: _Cell
    black_m: float = Field(0.0, ge=-_HIGHEST_M, le=_HIGHEST_M)
    white_m: float | None = Field(None, ge=-_HIGHEST_M, le=_HIGHEST_M)
    """Unset, the values are metres."""

    @model_validator(mode="after")
    def _has_both_ends(self) -> "HeightMap":
        if self.black_m and self.white_m is None:
            raise fault("this is required with black_m", "white_m")
        return self

    def grid(self) -> Grid:
        return _kept(self, partial(parse_file, self.file, LARGEST_BYTES, self._parse))

    def _parse(self, source: bytes) -> Grid:
        mode, values = _grey_values(source)
        if self.white_m is not None:
            values = self.black_m + values / _FULL_SCALE.get(mode, 1) * (
                self.white_m - self.black_m
            )
        elif mode == "L":
            raise CourtsideError("8 bits cannot hold metres; give the course black_m and white_m")
        return Grid(
            _filled(np.where(np.abs(values) <= _HIGHEST_M, values, np.nan)[::-1]), self.cell_m
        )


class Survey(Section):
    """Points in metres, with x east and y north."""

    file: FilePath
    cell_m: _Cell = 2.0

    def grid(self) -> Grid:
        return _kept(self, self._gridded)

    def _gridded(self) -> Grid:
        points = _points_in(self.file)
        points = points[np.isfinite(points).all(axis=1) & (np.abs(points[:, 2]) <= _HIGHEST_M)]
        if len(points) < 4:
            raise CourtsideError(f"{self.file}: it has fewer than 4 usable points")
        corner, span = points[:, :2].min(axis=0), np.ptp(points[:, :2], axis=0)
        columns, rows = np.round(span / self.cell_m) + 1
        if min(columns, rows) < 2 or columns * rows > MOST_CELLS:
            raise CourtsideError(
                f"{self.file}: it spans {span[0]:g} by {span[1]:g} m, which should make from "
                f"2 by 2 to {MOST_CELLS:,} cells of {self.cell_m:g} m. Are x and y in metres?"
            )
        column, row = np.round((points[:, :2] - corner) / self.cell_m).astype(int).T
        cells, shape = row * int(columns) + column, (int(rows), int(columns))
        total, count = (np.bincount(cells, w, shape[0] * shape[1]) for w in (points[:, 2], None))
        means = np.where(count > 0, total / np.maximum(count, 1), np.nan).reshape(shape)
        return Grid(_filled(means), self.cell_m, *corner.tolist())


def edition_of(path: Path) -> str:
    """It changes when the file does."""
    try:
        facts = path.stat()
    except OSError as error:
        raise CourtsideError(f"cannot read {path}: {error.strerror}") from None
    return f"{facts.st_size}_{facts.st_mtime_ns}"


def _grey_values(source: bytes) -> tuple[str, Any]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of a large picture, which is refused below
            picture = Image.open(io.BytesIO(source), formats=["PNG", "TIFF", "PPM"])
            if min(picture.size) < 2 or picture.width * picture.height > MOST_CELLS:
                raise CourtsideError(f"it should have from 2 by 2 to {MOST_CELLS:,} pixels")
            if picture.mode in (*_FULL_SCALE, "F"):
                return picture.mode, np.asarray(picture, np.float32)
            colours = np.asarray(picture.convert("RGB"))
    except UnidentifiedImageError:
        raise CourtsideError("it is not a PNG, TIFF or PGM picture") from None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise CourtsideError(f"the picture is damaged or too large: {error}") from None
    if np.ptp(colours, axis=2).any():
        raise CourtsideError("it is in colour, and a height map is grey")
    return "L", colours[..., 0].astype(np.float32)


def _points_in(path: Path) -> Floats:
    kind = path.suffix.lower()
    if kind in (".csv", ".tsv", ".txt", ".xlsx"):
        sheet = Sheet(path, dict.fromkeys("xyz", LENGTH))
        return np.column_stack([sheet.numbers(axis, blanks=axis == "z") for axis in "xyz"])
    if kind not in (".las", ".ply", ".xyz"):
        kinds = ".csv", ".las", ".ply", ".tsv", ".txt", ".xlsx", ".xyz"
        raise CourtsideError(f"{path}: unknown kind of survey. {not_one_of(kind, kinds)}")
    return parse_file(path, LARGEST_BYTES, partial(_parse_points, kind[1:]))


def _parse_points(kind: str, source: bytes) -> Floats:
    try:
        if kind == "las":
            import laspy

            header = laspy.LasHeader.read_from(io.BytesIO(source))
            room_bytes = len(source) - header.offset_to_point_data
            if header.point_count * header.point_format.size > room_bytes:
                raise ValueError(f"it has no room for its {header.point_count:,} points")
            cloud = laspy.read(source)
            is_ground = np.asarray(cloud.classification) == 2
            return cloud.xyz[is_ground] if is_ground.any() else cloud.xyz
        if kind == "ply":
            import trimesh

            return np.asarray(trimesh.exchange.ply.load_ply(io.BytesIO(source))["vertices"], float)
        return np.loadtxt(io.BytesIO(source), usecols=range(3), ndmin=2, encoding="utf-8-sig")
    except Exception as error:  # each library raises whatever the bytes lead it to
        raise CourtsideError(f"it is not a whole {kind.upper()} file: {error!s:.120}") from None


def _filled(heights: Any) -> Any:
    """Each hole takes its height from a coarser copy, in which it is smaller."""
    is_known = ~np.isnan(heights)
    if is_known.all():
        return heights
    if not is_known.any():
        raise CourtsideError("it holds no height within 9,000 m of sea level")
    rows, columns = heights.shape
    parts = np.pad([np.nan_to_num(heights), is_known], ((0, 0), (0, rows % 2), (0, columns % 2)))
    total, count = parts.reshape(2, -1, 2, parts.shape[2] // 2, 2).sum(axis=(2, 4))
    coarse = _filled(np.where(count > 0, total / np.maximum(count, 1), np.nan))
    guess = Image.fromarray(coarse.astype(np.float32)).resize(
        parts.shape[:0:-1], Image.Resampling.BILINEAR
    )
    return np.where(is_known, heights, np.asarray(guess)[:rows, :columns])


def _kept(source: HeightMap | Survey, make: Callable[[], Grid]) -> Grid:
    """Made once, and then mapped by each node, which reads only the blocks that it visits."""
    folder = cache_folder("terrain/" + hashlib.sha256(repr(source).encode()).hexdigest()[:24])
    if not (path := folder / f"{edition_of(source.file)}.npy").exists():
        for outdated in (old for old in folder.iterdir() if not old.name.startswith(path.stem)):
            outdated.unlink(missing_ok=True)
        heights, _, *corner = make()
        kept = np.zeros((), [("corner", "f8", 2), ("heights", "f4", heights.shape)])
        kept["corner"], kept["heights"] = corner, heights
        np.save(unfinished := path.with_suffix(f".{os.getpid()}.npy"), kept)
        unfinished.replace(path)
    kept = np.asarray(np.load(path, mmap_mode="r"))
    return Grid(kept["heights"], source.cell_m, *kept["corner"].tolist())
