"""A hole from above, with its tee at the bottom. It is one unit high, and half a unit wide."""

from functools import cache

import numpy as np

from courtside_core.pose import Floats
from courtside_core.scene import Colour, Geometry
from courtside_core.shapes import joined, sheet
from courtside_core.vectors import FORWARD, lerp, scale
from courtside_sports.golf.course import Hole, Patch
from courtside_sports.golf.turf import FAIRWAY, GREEN, ROUGH, SAND

_CORNER = np.array([0.25, 0.5])
_MARGIN_M = 55.0
_BEARINGS = np.linspace(0, 2 * np.pi, 17)


def on_map(hole: Hole, spots: Floats) -> Floats:
    """Right and up from its middle. What is off the map stays at its edge."""
    bend = hole.route.at(hole.route.length_m / 2)
    tee, pin, middle = (complex(*at[:2]) for at in (hole.tee, hole.pin, bend))
    upright = 1j * abs(pin - tee) / (pin - tee) / (hole.route.length_m + _MARGIN_M)
    places = (spots @ (1, 1j) - ((tee + pin) / 2 + middle) / 2) * upright
    return np.stack([places.real, places.imag], axis=-1).clip(-_CORNER, _CORNER)


@cache
def plan_of(hole: Hole) -> Geometry:
    along_m = np.linspace(*hole.fairway_m[::-1], 60)
    widths = zip(along_m.tolist(), hole.fairway_half_width_m(along_m).tolist(), strict=True)
    edges = [[hole.route.at(m, side * half_m)[:2] for side in (1, -1)] for m, half_m in widths]
    layers = [
        _layer(np.dstack(np.meshgrid((-1, 1), (1, -1))) * _CORNER, scale(ROUGH, 0.6), 0),
        _layer(on_map(hole, np.array(edges)), FAIRWAY, 1),
        _layer(on_map(hole, _fan(hole.tee)), FAIRWAY, 1),
        _layer(on_map(hole, _fan(hole.green)), lerp(GREEN, (1.0, 1.0, 1.0), 0.3), 2),
    ]
    return joined(layers + [_layer(on_map(hole, _fan(each)), SAND, 3) for each in hole.bunkers])


def _fan(patch: Patch) -> Floats:
    rim = (patch.outline_m(_BEARINGS) * [np.cos(_BEARINGS), np.sin(_BEARINGS)]).T
    return np.array([0 * rim, rim]) + patch[:2]


def _layer(places: Floats, colour: Colour, out_mm: int) -> Geometry:
    points = np.insert(places, 0, out_mm / 1000, axis=2)
    return sheet(points, np.array(FORWARD), np.zeros(2), colour)
