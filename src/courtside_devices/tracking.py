"""What every tracker's driver gives."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

from courtside_core.pose import Pose


class Sample(NamedTuple):
    sensor: str
    stamp_ns: int
    """When it was captured, on the host's clock."""
    pose: Pose
    quality: float | None = None
    """From 0, which means lost, to 1; None if the device does not say."""


as_sample: Callable[[tuple[str, int, Pose, float | None]], Sample] = partial(tuple.__new__, Sample)


class Buttons(NamedTuple):
    sensor: str
    held: int
    """A bit for each button."""
    stick: tuple[float, float] = (0.0, 0.0)
    """Rightwards and forwards, from -1 to 1."""


Report = Sample | Buttons


class Driver(Protocol):
    """Making one connects to the device, and may block. Failure is OSError or CourtsideError."""

    def fileno(self) -> int: ...

    def read(self, now_ns: int) -> list[Report]:
        """What has arrived. Call it when the file is readable; it never blocks."""

    def facts(self) -> dict[str, object]:
        """What the device has shown of itself."""

    def close(self) -> None: ...
