"""For an activity that is seen in a real camera's picture, and not through a tracked screen."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from courtside_core.pinhole import Pinhole
from courtside_core.pose import Pose
from courtside_core.rig.camera import Marker
from courtside_core.scene import Item, Pixels


class Augmented(NamedTuple):
    """Such an activity has one as `AUGMENTED`. It is the room in which bots are filmed."""

    arena_from_optical: Pose
    lens: Pinhole
    marker: Marker
    furniture: Callable[[], list[Item]]
    """Boxes and panels."""


class CameraView(NamedTuple):
    """Colour and depth on the same pixels, with no distortion."""

    arena_from_optical: Pose
    lens: Pinhole
    colour: Pixels
    depth_mm: NDArray[np.uint16]
    """0 where nothing real is known to be."""
    stamp_ns: int = 0
