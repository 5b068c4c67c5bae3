"""What every tracker's driver gives."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from courtside_core.pose import Pose

NUMBERED_SAMPLE = np.dtype(
    [("sensor", "i8"), ("stamp_ns", "i8"), ("pose", "f8", 7), ("quality", "f8")], align=True
)
"""A `Sample` as kernels hold it. An unknown quality is NaN."""


class Sample(NamedTuple):
    sensor: str
    stamp_ns: int
    """When it was captured, on the host's clock."""
    pose: Pose
    quality: float | None = None
    """From 0, which means lost, to 1; None if the device does not say."""


class Buttons(NamedTuple):
    sensor: str
    held: int
    """A bit for each button."""
    stick: tuple[float, float] = (0.0, 0.0)
    """Rightwards and forwards, from -1 to 1."""


Clock = Callable[[], int]
Report = Sample | NDArray[np.void] | Buttons
"""An array is of `NUMBERED_SAMPLE`, from a compiled driver, and lasts until the next read."""


class Driver(Protocol):
    """Making one connects to the device, and may block. Failure is OSError or CourtsideError."""

    def fileno(self) -> int: ...

    def read(self, now: Clock) -> list[Report]:
        """What has arrived. Call it when the file is readable; it never blocks.

        The time is taken after the read. Otherwise a stall between the two would pass for a quick
        delivery, and make stamps early for as long as a `DeviceClock` takes to forget it.
        """

    def facts(self) -> dict[str, object]:
        """What the device has shown of itself."""

    def close(self) -> None: ...
