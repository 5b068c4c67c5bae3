"""The kernel's Python face: a ball's coefficients and surroundings, packed once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from courtside_core.ball import kernel
from courtside_core.ball.flight import flight_record
from courtside_core.ball.impact import material_records
from courtside_core.ball.model import Air, Ball, Blade, Box
from courtside_core.clock import TICK_NS, TICK_S, to_ns
from courtside_core.pose import Floats
from courtside_core.vectors import ZERO, Vec3, lerp, scale, sub

NO_BLADES = np.empty((0, 0, 7))
NO_PATH = np.empty((0, 9))


class Hit(NamedTuple):
    """A contact, with the ball as it leaves."""

    after_ns: int
    solid: int
    """Counts through the court's boxes, then its blades."""
    side: int
    normal: Vec3
    position: Vec3
    velocity: Vec3
    spin: Vec3


class Court:
    def __init__(
        self, ball: Ball, air: Air, boxes: Sequence[Box] = (), blades: Sequence[Blade] = ()
    ) -> None:
        if len(boxes) + len(blades) > kernel.MOST_SOLIDS:
            raise ValueError(f"a court holds at most {kernel.MOST_SOLIDS} solids")
        self.boxes = tuple(boxes)
        self.radius_m = ball.radius_m
        self.flight = flight_record(ball, air)
        shapes = [
            lerp(box.low, box.high, 0.5) + scale(sub(box.high, box.low), 0.5) for box in boxes
        ]
        shapes += [(*ZERO, b.thickness_m / 2, b.radius_m, b.radius_m) for b in blades]
        surfaces = [box.surface for box in boxes for _ in range(3)]
        surfaces += [side for blade in blades for side in (blade.front, blade.back, blade.rim)]
        self._all = (
            np.array(shapes, float).reshape(-1, 6),
            material_records(surfaces).reshape(-1, 3),
        )
        self.fixed = self._all[0][: len(boxes)], self._all[1][: len(boxes)]

    def launch(self, position: Vec3, velocity: Vec3, spin: Vec3) -> Floats:
        """A new ball, as the row that `advance` moves."""
        ball = np.empty(kernel.BALL_WIDTH)
        ball[:9] = (*position, *velocity, *spin)
        kernel.launch(self.flight, ball)
        return ball

    def advance(
        self, ball: Floats, ticks: int, blades: Floats = NO_BLADES, path: Floats = NO_PATH
    ) -> list[Hit]:
        """See `kernel.advance`. Give the poses of all of the court's blades, or of none."""
        hits = np.empty((kernel.MOST_SOLIDS + ticks // 8, kernel.HIT_WIDTH))
        solids = self._all if len(blades) else self.fixed
        found = kernel.advance(self.flight, solids, blades, ball, ticks, TICK_S, hits, path)
        return list(map(_hit, hits[:found].tolist())) if found else []

    def trace(
        self, position: Vec3, velocity: Vec3, spin: Vec3, ticks: int
    ) -> tuple[Floats, list[Hit]]:
        """Position, velocity and spin at each tick from the start, and the contacts on the way."""
        ball = self.launch(position, velocity, spin)
        path = np.empty((ticks + 1, 9))
        path[0] = ball[:9]
        return path, self.advance(ball, ticks, path=path[1:])


def unpack(row: Sequence[float]) -> tuple[Vec3, Vec3, Vec3]:
    """Position, velocity and spin, from the row of a ball, a hit or a path."""
    return (row[0], row[1], row[2]), (row[3], row[4], row[5]), (row[6], row[7], row[8])


def _hit(row: list[float]) -> Hit:
    x, y, z, tick, into_s, solid, side = row[kernel.NORMAL :]
    return Hit(int(tick) * TICK_NS + to_ns(into_s), int(solid), int(side), (x, y, z), *unpack(row))
