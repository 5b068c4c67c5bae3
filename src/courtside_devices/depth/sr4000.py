"""The SwissRanger SR4000's frames, and the .dat files that hold one each."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from courtside_core.errors import CourtsideError
from courtside_devices.depth.frame import DepthFrame, from_coordinates, shaded

ROWS, COLUMNS = 144, 176
LARGEST_DAT_BYTES = 8_000_000
_NEAREST_M = 0.3
_LEAST_AMPLITUDE, _SATURATED_AMPLITUDE = 100, 65_000
_LEAST_CONFIDENCE = 0.25
_BLOCKS = ("z", "x", "y", "amplitude", "confidence")


class Sr4000Frame(NamedTuple):
    """As the camera gives it: metres, with x left, y up and z forward."""

    x: NDArray[Any]
    y: NDArray[Any]
    z: NDArray[Any]
    amplitude: NDArray[Any]
    """Already multiplied by the square of the distance."""
    confidence: NDArray[Any]
    """From 0 to 1."""

    def as_depth_frame(self) -> DepthFrame:
        """A surface beyond the camera's range wraps round to a near one, but a very faint one."""
        is_lit = (self.amplitude >= _LEAST_AMPLITUDE) & (self.amplitude <= _SATURATED_AMPLITUDE)
        confidence = np.minimum(self.confidence, _local_mean(self.confidence))
        is_sound = is_lit & (confidence >= _LEAST_CONFIDENCE) & (self.z >= _NEAREST_M)
        z = np.where(is_sound, self.z, np.nan)
        return from_coordinates(-self.x, -self.y, z)._replace(colour=shaded(self.amplitude))


def _local_mean(plane: NDArray[Any], size: int = 5) -> NDArray[Any]:
    """Noise alone gives a few pixels of a wrapped surface a fair confidence, but not a patch."""
    padded = np.pad(plane, size // 2, "edge")
    down = np.sum([padded[shift : shift + ROWS] for shift in range(size)], axis=0)
    return np.sum([down[:, shift : shift + COLUMNS] for shift in range(size)], axis=0) / size**2


def parse_dat(data: bytes) -> Sr4000Frame:
    """Writers word the headings differently, so only the order of the blocks counts."""
    blocks: list[list[NDArray[np.float64]]] = []
    is_after_heading = True
    for number, line in enumerate(data.decode("utf-8-sig", "replace").splitlines(), 1):
        if line.lstrip().startswith("%"):
            is_after_heading = True
        elif words := line.split():
            if is_after_heading and len(blocks) == len(_BLOCKS):
                break
            if is_after_heading:
                blocks.append([])
            is_after_heading = False
            blocks[-1].append(_row(words, number))
    for name, rows in zip(_BLOCKS, [*blocks, *[[]] * 4], strict=False):
        is_optional = name == "confidence" and len(rows) <= 1  # one row is the time stamp
        if len(rows) != ROWS and not is_optional:
            raise CourtsideError(
                f"its {name} block has {len(rows)} rows, not {ROWS}; "
                "each block follows a heading that starts with %"
            )
    z, x, y, amplitude, *rest = (np.array(rows) for rows in blocks if len(rows) == ROWS)
    confidence = rest[0] / (7 if rest[0].max() <= 7 else 65535) if rest else np.ones_like(z)
    return Sr4000Frame(x, y, z, amplitude, confidence)


def _row(words: list[str], line: int) -> NDArray[np.float64]:
    try:
        row = np.array(words, np.float64)
    except ValueError as error:
        raise CourtsideError(f"line {line}: {error!s:.80}") from None
    if len(row) != COLUMNS:
        raise CourtsideError(f"line {line} has {len(row)} values, not {COLUMNS}")
    return row
