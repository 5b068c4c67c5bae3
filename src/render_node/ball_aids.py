"""What helps an eye to read a ball: its spin, its trail, and where it will land."""

import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from courtside_core.activity import World
from courtside_core.clock import MS, SECOND
from courtside_core.pose import Pose
from courtside_core.scene import Geometry, Item, Paint, Pixels
from courtside_core.shapes import sheet
from courtside_core.state import BallState
from courtside_core.vectors import NO_TURN, UP, Quat, Vec3, norm, sub, turned
from courtside_sports.hall import FLAT
from courtside_sports.pictures import fade, metres, white_with_alpha

# A real spin would strobe, so fast ones are slowed; their axis and sense stay true.
_FASTEST_SHOWN_RAD_S = 30.0
_TRAIL_NS = 220 * MS
_FASTEST_BALL_M_S = 100.0


def _streak() -> Pixels:
    across, up = metres(2.0, 1.0, 16)
    return white_with_alpha(up * fade(1 - np.abs(across), 0.7))


def _ring() -> Pixels:
    across, up = metres(2.0, 2.0, 48)
    return white_with_alpha(1 - fade(np.abs(np.hypot(across, up - 1) - 0.75) - 0.12, 0.1))


_TRAIL = Paint((1.0, 0.9, 0.7), _streak, tints=True, lit=False, opacity=0.55)
_MARK = Paint((1.0, 0.9, 0.35), _ring, tints=True, lit=False, opacity=0.9)


@dataclass
class _Memory:
    orientation: Quat = NO_TURN
    path: deque[tuple[int, Vec3]] = field(default_factory=deque)  # newest first


class BallAids:
    def __init__(self, world: World) -> None:
        self._world = world
        self._balls: dict[int, _Memory] = {}

    def follow(self, balls: tuple[BallState, ...], seen_ns: int) -> dict[str, Pose]:
        """Each ball's pose, as the body `ball N`."""
        self._balls = {ball.id: self._balls.get(ball.id) or _Memory() for ball in balls}
        for ball in balls:
            memory, spin_rad_s = self._balls[ball.id], norm(ball.spin)
            last_ns, last = memory.path[0] if memory.path else (seen_ns, ball.position)
            elapsed_s = (seen_ns - last_ns) / SECOND
            shown = _FASTEST_SHOWN_RAD_S / math.hypot(_FASTEST_SHOWN_RAD_S, spin_rad_s)
            memory.orientation = turned(memory.orientation, ball.spin, shown * elapsed_s)
            if math.dist(last, ball.position) > 0.1 + _FASTEST_BALL_M_S * max(0.0, elapsed_s):
                memory.path.clear()
            while memory.path and memory.path[0][0] >= seen_ns:
                memory.path.popleft()
            memory.path.appendleft((seen_ns, ball.position))
            while memory.path[-1][0] < seen_ns - _TRAIL_NS:
                memory.path.pop()
        return {f"ball {b.id}": Pose(b.position, self._balls[b.id].orientation) for b in balls}

    def trail(self, ball: BallState, across_m: float, eye: Vec3) -> list[Item]:
        """A ribbon that faces the eye, and narrows and fades with age."""
        stamps_ns, positions = map(np.array, zip(*self._balls[ball.id].path, strict=True))
        if len(positions) < 2:
            return []
        ages = (stamps_ns[0] - stamps_ns)[:, None] / _TRAIL_NS
        left = np.cross(np.gradient(positions, axis=0), positions - eye)
        left *= (
            0.45 * across_m * (1 - 0.6 * ages) / np.linalg.norm(left, axis=1)[:, None].clip(1e-9)
        )
        edges = np.stack([positions + left, positions - left], axis=1) - ball.position
        places = np.dstack(np.broadcast_arrays([0.0, 1.0], ages))
        ribbon = sheet(edges, np.array(UP), places, (1.0, 1.0, 1.0))
        both_ways = np.vstack([ribbon.triangles, ribbon.triangles[:, ::-1]])
        shape = Geometry(ribbon.vertices, both_ways, fleeting=True)
        return [Item(f"ball {ball.id} trail", shape, (1, 1, 1), Pose(ball.position), _TRAIL)]

    def landing_mark(self, ball: BallState, across_m: float) -> list[Item]:
        if ball.held_by:
            return []
        path = self._world.forecast(ball)[:, 1:]
        climbs = np.diff(path[:, 2])
        bounces = np.flatnonzero((climbs[:-1] < 0) & (climbs[1:] > 0))
        if not len(bounces):
            return []
        spot = sub(tuple(path[bounces[0] + 1].tolist()), (0.0, 0.0, 0.45 * across_m))
        size = (0.0, 3.5 * across_m, 3.5 * across_m)
        return [Item(f"ball {ball.id} landing", "panel", size, Pose(spot, FLAT), _MARK)]
