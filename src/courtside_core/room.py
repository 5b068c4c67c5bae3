"""The real room's surfaces, as blocks that stand on the floor. They travel in a `room` command."""

from collections.abc import Iterable
from typing import NamedTuple

from courtside_core.vectors import Vec3

MOST_BLOCKS = 96
_FARTHEST_MM = 100_000


class Block(NamedTuple):
    """In the arena, in whole millimetres."""

    least_x: int
    least_y: int
    most_x: int
    most_y: int
    top: int

    @property
    def centre_m(self) -> Vec3:
        x, y = self.least_x + self.most_x, self.least_y + self.most_y
        return x / 2000, y / 2000, self.top / 2000

    @property
    def size_m(self) -> Vec3:
        x, y = self.most_x - self.least_x, self.most_y - self.least_y
        return x / 1000, y / 1000, self.top / 1000


def to_words(room: Iterable[Block]) -> str:
    return ",".join(" ".join(map(str, block)) for block in room)


def from_words(words: str) -> list[Block] | None:
    """None unless they are what `to_words` gives."""
    rows = words.split(",", MOST_BLOCKS) if words else []
    try:
        room = [Block(*map(int, row.split(" ", 4))) for row in rows]
    except (TypeError, ValueError):
        return None
    are_sound = (max(map(abs, b)) < _FARTHEST_MM and min(b.size_m) > 0 for b in room)
    return room if len(room) <= MOST_BLOCKS and all(are_sound) else None
