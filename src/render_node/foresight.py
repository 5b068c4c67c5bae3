"""Carries the world forward to the moment that a frame will be seen, and hides corrections."""

import math
from dataclasses import replace

from courtside_core.activity import Tracker, World
from courtside_core.clock import MS, tick_at_or_before
from courtside_core.state import Snapshot
from courtside_core.vectors import ZERO, Vec3, add, norm, scale, sub

_BLEND_NS = 40 * MS
_LARGEST_BLEND_M = 0.5  # a greater change is a new ball, and it should simply appear


class Foresight:
    def __init__(self, stand_in: World) -> None:
        self._stand_in = stand_in
        self._known = Snapshot()
        self._shown_ns = 0
        self._offsets: dict[int, Vec3] = {}

    def world_at(self, seen_ns: int, known: Snapshot, track: Tracker) -> Snapshot:
        world = self._carried(known, seen_ns, track)
        fade = math.exp(-abs(seen_ns - self._shown_ns) / _BLEND_NS)
        offsets = {ball.id: scale(self._offsets.get(ball.id, ZERO), fade) for ball in world.balls}
        if known.balls != self._known.balls:
            expected = {b.id: b.position for b in self._carried(self._known, seen_ns, track).balls}
            for ball in world.balls:
                jump = sub(expected.get(ball.id, ball.position), ball.position)
                offset = add(offsets[ball.id], scale(jump, fade))
                offsets[ball.id] = offset if norm(jump) < _LARGEST_BLEND_M else ZERO
        self._known, self._shown_ns, self._offsets = known, seen_ns, offsets
        balls = (
            ball._replace(position=add(ball.position, offsets[ball.id])) for ball in world.balls
        )
        return replace(world, balls=tuple(balls))

    def _carried(self, known: Snapshot, until_ns: int, track: Tracker) -> Snapshot:
        self._stand_in.restore(known)
        self._stand_in.advance(tick_at_or_before(until_ns), track)
        return self._stand_in.snapshot()
