"""A user who takes the nearest thing and works it: a crank is turned, and the rest is carried."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from courtside_core.state import Posture
from courtside_core.vectors import (
    UP,
    Vec3,
    add,
    add_scaled,
    from_rotation_vector,
    lerp,
    rotate,
    scale,
    sub,
)
from courtside_sports.game import Game
from courtside_sports.workbench.worker import Worker

_SAMPLES_PER_S = 120
_WIDEST_REACH_M = 0.55  # to either side of its station
Script = Iterator[Posture]
Path = Callable[[float], Vec3]  # where a hand is, as the share of a move goes from 0 to 1


class Bot(Worker):
    def __init__(self, game: Game, player: int) -> None:
        super().__init__(game, player)
        self._working: list[int] = []
        self._script = self._work()

    def posture(self, stamp_ns: int) -> Posture:
        return next(self._script)

    def _work(self) -> Script:
        while True:
            yield from self._wait(1.0)
            if self._match.phase == "working" and self._has("right hand"):
                yield from self._handle(self._choice())

    def _choice(self) -> dict[int, int]:
        """For each hand, a handle of the nearest body."""
        places, handles = self._handles(), self._mechanism.handles
        within_reach = [n for n, (_, y, _) in places.items() if abs(y) < _WIDEST_REACH_M]
        if not within_reach:
            return {}
        body = handles[min(within_reach, key=lambda n: math.hypot(*places[n][:2]))].body
        chosen = sorted((n for n in places if handles[n].body == body), key=lambda n: places[n][1])
        return {0: chosen[-1], 1: chosen[0]} if len(chosen) > 1 else {1: chosen[0]}

    def _handle(self, choice: dict[int, int]) -> Script:
        self._working = list(choice)
        for back_m, seconds in ((0.22, 1.0), (0.0, 0.8)):
            places = self._handles()
            yield from self._go(
                {h: self._before(places[n], h, back_m) for h, n in choice.items()}, seconds
            )
        yield from self._press()
        if self._has("right grip"):
            hinge = self._mechanism.hinge(self._mechanism.handles[choice[1]].body)
            path = partial(self._turning, *hinge) if hinge else self._carrying
            yield from self._move({hand: partial(path, self._hands[hand]) for hand in choice}, 7.0)
            yield from self._press()
        yield from self._go({h: self._before(self._hands[h], h, 0.22) for h in choice}, 0.7)
        self._working = []

    def _before(self, handle: Vec3, hand: int, back_m: float) -> Vec3:
        """Hands come from behind and above; two come from the sides as well."""
        outwards = (len(self._working) - 1) * (-0.7 if hand else 0.7)
        return add_scaled(handle, (-0.9, outwards, 0.4), back_m)

    def _turning(self, pivot: Vec3, axis: Vec3, start: Vec3, share: float) -> Vec3:
        pivot, axis = self._station_from_arena.apply(pivot), self._station_from_arena.turn(axis)
        turn = from_rotation_vector(scale(axis, 2 * math.tau * share))
        return add(pivot, rotate(turn, sub(start, pivot)))

    @staticmethod
    def _carrying(start: Vec3, share: float) -> Vec3:
        """Up, to each side, and back."""
        aside = 0.0, -0.14 * math.sin(math.tau * share) * math.sin(math.pi * share), 0.0
        return add_scaled(add(start, aside), UP, 0.35 * math.sin(math.pi * share))

    def _press(self) -> Script:
        yield from self._wait(0.4)
        yield from self._wait(0.15, pressing=True)
        yield from self._wait(1.0)

    def _go(self, places: dict[int, Vec3], seconds: float) -> Script:
        paths: dict[int, Path] = {h: partial(lerp, self._hands[h], to) for h, to in places.items()}
        return self._move(paths, seconds)

    def _move(self, paths: dict[int, Path], seconds: float) -> Script:
        samples = round(seconds * _SAMPLES_PER_S)
        for sample in range(1, samples + 1):
            for hand, path in paths.items():
                self._hands[hand] = path((1 - math.cos(math.pi * sample / samples)) / 2)
            yield self._posture(self._working)

    def _wait(self, seconds: float, *, pressing: bool = False) -> Script:
        for _ in range(round(seconds * _SAMPLES_PER_S)):
            yield self._posture(self._working, pressing)
