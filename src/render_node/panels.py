"""What stands in front of a player, whatever the activity: the menu, warnings, the test picture."""

from functools import cache, lru_cache

import numpy as np

from courtside_core import menu
from courtside_core.names import frame_of
from courtside_core.pose import Pose
from courtside_core.rig.display import Screen
from courtside_core.scene import Colour, Item, Label, Paint, Pixels
from courtside_core.state import MatchState
from courtside_core.vectors import Vec3, norm
from courtside_sports.hall import facing
from courtside_sports.pictures import fade, metres, tinted, to_pixels

Things = list[Item | Label]

_SLATE, _STEEL, _AMBER = (0.05, 0.07, 0.1), (0.16, 0.21, 0.28), (1.0, 0.78, 0.25)
_PALE, _RED, _GREEN = (0.84, 0.89, 0.93), (0.72, 0.1, 0.1), (0.45, 0.92, 0.5)
_LINE_M = 0.075
_MOST_LINES = 6
_FACING_PLAYER = facing((0.0, 0.0, 0.0), (-1.0, 0.0, 0.0)).orientation


def _at(z: float, layer: int, y: float = 0.0) -> Pose:
    return Pose((menu.DISTANCE_M - 0.002 * layer, y, z), _FACING_PLAYER)


def _plate(
    name: str, width_m: float, height_m: float, pose: Pose, colour: Colour, frame: str
) -> Item:
    return Item(name, "panel", (0.0, width_m, height_m), pose, Paint(colour, lit=False), frame)


@lru_cache(maxsize=16)
def menu_panel(match: MatchState, player: int, pointed: int | None) -> Things:
    frame, width_m = frame_of(player, "station"), 2 * menu.HALF_WIDTH_M
    title, colour = match.title, (1.0, 1.0, 1.0)
    if match.winner:
        title, colour = ("You win!", _GREEN) if match.winner == player else ("You lose", _AMBER)
    lines, choices = match.text.splitlines()[:_MOST_LINES], match.choices[: menu.MOST_CHOICES]
    title_z = menu.FIRST_ROW_M + 0.19 + len(lines) * _LINE_M
    top, foot = title_z + 0.11, menu.FIRST_ROW_M - (len(choices) - 0.25) * menu.ROW_M
    things: Things = [
        _plate("menu", width_m + 0.1, top - foot, _at((top + foot) / 2, 0), _SLATE, frame),
        Label("menu title", title, 0.125, _at(title_z, 2), colour, frame, width_m),
    ]
    for row, line in enumerate(lines):
        pose = _at(title_z - 0.125 - row * _LINE_M, 2)
        things.append(Label(f"menu line {row}", line, 0.06, pose, _PALE, frame, width_m))
    for row, words in enumerate(choices):
        z, name = menu.FIRST_ROW_M - row * menu.ROW_M, f"choice {row}"
        back, ink = (_AMBER, _SLATE) if row == (pointed or 0) else (_STEEL, _PALE)
        things.append(_plate(f"{name} plate", width_m, 0.86 * menu.ROW_M, _at(z, 1), back, frame))
        things.append(Label(name, words, 0.08, _at(z, 2), ink, frame, width_m))
    return things


def cursor(spot: Vec3, player: int) -> Item:
    pose, white = _at(spot[2], 6, spot[1]), Paint((1.0, 1.0, 1.0), lit=False)
    return Item("cursor", "sphere", (0.022,) * 3, pose, white, frame_of(player, "station"))


@cache
def warning(text: str, player: int, row: int) -> Things:
    frame, z = frame_of(player, "station"), 1.98 - 0.11 * row
    return [
        _plate(f"warning {row} plate", 1.1, 0.1, _at(z, 1), _RED, frame),
        Label(f"warning {row}", text, 0.07, _at(z, 2), frame=frame, widest_m=1.05),
    ]


@lru_cache(maxsize=4)
def chat(lines: tuple[str, ...], player: int) -> Things:
    """Low down, over the near end of the table."""
    frame, things = frame_of(player, "station"), Things()
    for row, line in enumerate(reversed(lines)):
        pose = Pose((1.02, 0.0, 0.81 + 0.06 * row), _FACING_PLAYER)
        smoke = Paint(_SLATE, lit=False, opacity=0.7)
        things.append(Item(f"chat {row} plate", "panel", (0.0, 1.3, 0.058), pose, smoke, frame))
        things.append(
            Label(f"chat {row}", line, 0.048, pose @ Pose((0.002, 0, 0)), _PALE, frame, 1.26)
        )
    return things


@cache
def test_picture(name: str, screen: Screen, player: int, eye: str) -> Things:
    """On the screen's own surface, so a tape measure can check it."""
    frame, middle = frame_of(player, "station"), screen.middle
    width_m, height_m = norm(screen.rightwards), norm(screen.upwards)
    unit_m = min(width_m / 4, height_m / 3)
    bar_m = max(length for length in (0.01, 0.1, 1.0) if length < width_m * 0.9 or length == 0.01)

    def label(text: str, size: float, right: float, up: float, colour: Colour = _PALE) -> Label:
        pose = middle @ Pose((0.002, right * unit_m, up * unit_m))
        return Label(text, text, size * unit_m, pose, colour, frame, 0.9 * width_m)

    grid = Paint(_SLATE, lambda: _grid(width_m, height_m, bar_m / 10), lit=False)
    bar = middle @ Pose((0.001, 0.0, -0.85 * unit_m))
    things: Things = [
        Item("grid", "panel", (0.0, width_m, height_m), middle, grid, frame),
        _plate("bar", bar_m, 0.05 * unit_m, bar, _AMBER, frame),
        label(f"The bar is {100 * bar_m:g} cm long", 0.15, 0.0, -1.05),
        label(name, 0.2, 0.0, 1.2),
        label("The upper ball is nearer than the screen, and the lower is on it", 0.11, 0.0, -0.55),
    ]
    for ahead, up in ((0.5, 0.3), (0.0, -0.25)):
        pose, paint = middle @ Pose((ahead * unit_m, 0.0, up * unit_m)), Paint(_AMBER, gloss=0.2)
        things.append(Item(f"ball {ahead}", "sphere", (0.2 * unit_m,) * 3, pose, paint, frame))
    if eye:
        things.append(label(eye[0].upper(), 1.1, -1.2 if eye == "left" else 1.2, 0.3, (1, 1, 1)))
    return things


def _grid(width_m: float, height_m: float, step_m: float) -> Pixels:
    per_m = round(1200 / max(width_m, height_m))
    across, up = metres(width_m, height_m, per_m)
    up = up - height_m / 2
    to_line = np.minimum(*(np.abs((v + step_m / 2) % step_m - step_m / 2) for v in (across, up)))
    to_edge = np.minimum(width_m / 2 - np.abs(across), height_m / 2 - np.abs(up))
    light = 1 + 2.2 * (1 - fade(to_line * per_m, 1.5)) + 20 * (to_edge * per_m < 5)
    return to_pixels(tinted(light, _SLATE))
