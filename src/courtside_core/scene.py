"""What a scene is made of. The renderer draws these, and RViz gets them as markers."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from courtside_core.names import ARENA
from courtside_core.pose import Pose
from courtside_core.vectors import Vec3

Colour = tuple[float, float, float]  # sRGB, 0 to 1
Pixels = NDArray[np.uint8]  # rows from the top; RGB or RGBA
Shape = Literal["box", "sphere", "cylinder", "panel"]


@dataclass(frozen=True, eq=False)
class Geometry:
    vertices: NDArray[np.float32]
    """Rows of a position, a normal, a place in the picture from its top left, and a colour."""
    triangles: NDArray[np.uint32]
    """Rows of three vertices, anticlockwise from outside."""
    fleeting: bool = False
    """Made for one frame, and so not worth antialiasing."""


class Haze(NamedTuple):
    colour: Colour = (0.0, 0.0, 0.0)
    sight_m: float = math.inf
    """The distance at which 1/e of a thing's own colour is left."""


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
    is_soft: bool = False
    """Whether the picture has no detail fine enough to shimmer, which makes it cheaper to draw."""
    is_live: bool = False
    """Whether the item will have another picture soon, as a video does."""
    haze: Haze = Haze()  # noqa: RUF009 (a tuple)

    @property
    def tint(self) -> Colour:
        return self.colour if self.tints or not self.picture else (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class Item:
    """A shape, stretched by `size`. A cylinder runs along z; a panel faces +x, with z up."""

    name: str
    shape: Shape | Geometry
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
    widest_m: float = math.inf
    """Longer text shrinks to fit."""
