"""Plates and text, on a player's front screen. Places are from its middle."""

from courtside_core.names import frame_of
from courtside_core.pose import Pose
from courtside_core.rig.display import Screen
from courtside_core.scene import Colour, Item, Label, Paint
from courtside_core.vectors import norm

WHITE, AMBER = (1.0, 1.0, 1.0), (1.0, 0.8, 0.25)
Things = list[Item | Label]

_SLATE = Paint((0.09, 0.13, 0.19), lit=False)
MARGIN, LINE = 0.02, 0.036  # like all sizes here, in heights of the screen
COLUMN = 0.27


class Readout:
    def __init__(self, screen: Screen, player: int) -> None:
        self._middle, self._frame = screen.middle, frame_of(player, "station")
        self._height_m = norm(screen.upwards)
        self._right = norm(screen.rightwards) / self._height_m / 2 - MARGIN

    def banner(self, name: str, text: str, up: float, size: float, colour: Colour) -> Things:
        width = min(size * (0.45 * len(text) + 0.8), 2 * (self._right - COLUMN - 0.01))
        return [
            self._plate(name, 0.0, up, width, 1.1 * size),
            self._label(name, text, 0.0, up, size, width, colour),
        ]

    def _column(
        self, name: str, lines: list[tuple[str, float]], right: float, top: float
    ) -> Things:
        height = LINE * sum(size for _, size in lines) + 0.02
        things: Things = [self._plate(name, right, top - height / 2, COLUMN, height)] * bool(lines)
        for row, (text, size) in enumerate(lines):
            up, top = top - 0.01 - LINE * size / 2, top - LINE * size
            things.append(self._label(f"{name} {row}", text, right, up, LINE * size, COLUMN, WHITE))
        return things

    def _plate(self, name: str, right: float, up: float, width: float, height: float) -> Item:
        size = 0.0, width * self._height_m, height * self._height_m
        return Item(f"{name} plate", "panel", size, self._at(right, up, 0), _SLATE, self._frame)

    def _label(
        self,
        name: str,
        text: str,
        right: float,
        up: float,
        size: float,
        width: float,
        colour: Colour,
    ) -> Label:
        pose, widest_m = self._at(right, up, 2), 0.94 * width * self._height_m
        return Label(name, text, size * self._height_m, pose, colour, self._frame, widest_m)

    def _at(self, right: float, up: float, layer: int) -> Pose:
        spot = self._middle.apply((0.002 * layer, right * self._height_m, up * self._height_m))
        return Pose(spot, self._middle.orientation)
