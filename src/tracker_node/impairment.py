"""Makes good tracking worse on purpose, for experiments and for testing what depends on it."""

from collections import deque
from dataclasses import dataclass, field

import numpy as np

from courtside_core.clock import MS, NEVER_NS
from courtside_core.pose import Transform

PARAMETERS = {
    "delay_ms": ("Holds every pose back for this long.", (0.0, 1000.0)),
    "hide_delay": ("Stamps held poses as new, so that prediction cannot make up for it.", None),
    "dropout_percent": ("The share of the time in which no pose is published.", (0.0, 100.0)),
    "dropout_ms": ("How long one dropout lasts.", (10.0, 5000.0)),
}


@dataclass
class Impairment:
    random: np.random.Generator
    delay_ms: float = 0.0
    hide_delay: bool = False
    dropout_percent: float = 0.0
    dropout_ms: float = 200.0
    _held: deque[tuple[int, list[Transform]]] = field(default_factory=deque)
    _slot_ends_ns: int = 0
    _is_out: bool = False

    @property
    def next_release_ns(self) -> int:
        return self._held[0][0] + round(self.delay_ms * MS) if self._held else NEVER_NS

    @property
    def is_idle(self) -> bool:
        return not (self.delay_ms or self.dropout_percent or self._held)

    def take(self, now_ns: int, transforms: list[Transform]) -> None:
        """Time is cut into slots of one dropout's length, and each is lost by chance."""
        if now_ns >= self._slot_ends_ns:
            self._slot_ends_ns = now_ns + round(self.dropout_ms * MS)
            self._is_out = self.dropout_percent > 0 and (
                self.random.uniform(0, 100) < self.dropout_percent
            )
        if transforms and not self._is_out:
            self._held.append((now_ns, transforms))

    def release(self, now_ns: int) -> list[Transform]:
        released: list[Transform] = []
        while self.next_release_ns <= now_ns:
            released += self._held.popleft()[1]
        if shift_ns := round(self.delay_ms * MS) * self.hide_delay:
            return [each._replace(stamp_ns=each.stamp_ns + shift_ns) for each in released]
        return released

    def problems(self) -> list[str]:
        injected = {"ms of delay": self.delay_ms, "% dropout": self.dropout_percent}
        return [f"{size:g} {what} is being injected" for what, size in injected.items() if size]
