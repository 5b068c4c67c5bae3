"""What a scene is made of. The renderer draws these, and RViz gets them as markers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from courtside_core.names import ARENA
from courtside_core.pose import Pose
from courtside_core.vectors import Vec3

Colour = tuple[float, float, float]  # sRGB, 0 to 1
Pixels = NDArray[np.uint8]  # rows from the top; RGB or RGBA
Shape = Literal["box", "sphere", "cylinder", "panel"]


@dataclass(frozen=True)
class Paint:
    colour: Colour
    """The colour without a picture, or the picture's typical colour."""
    picture: Callable[[], Pixels] | None = None
    """Called once, and only where pictures are drawn."""
    tints: bool = False
    """Whether the colour multiplies the picture."""
    lit: bool = True
    """False where the light is already in the picture."""
    gloss: float = 0.0
    opacity: float = 1.0
    """Below 1, the item is drawn last, and its picture's alpha counts too."""


@dataclass(frozen=True)
class Item:
    """A unit shape, stretched to `size`. A cylinder runs along z; a panel faces +x, with z up."""

    name: str
    shape: Shape
    size: Vec3
    pose: Pose
    paint: Paint
    frame: str = ARENA
    encloses: bool = False
    """A wall or ceiling, which a viewer outside the room should see through."""


@dataclass(frozen=True)
class Label:
    """One line of text, centred on its pose and facing +x, like a panel."""

    name: str
    text: str
    height_m: float
    pose: Pose
    colour: Colour = (1.0, 1.0, 1.0)
    frame: str = ARENA
