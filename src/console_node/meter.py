"""How well one frame has been tracked lately: how late its poses come, and when none did."""

import statistics
from collections import deque
from itertools import pairwise, takewhile

from courtside_core.clock import MS

GAP_NS = 50 * MS  # a longer wait between two poses is a loss of tracking
_SAMPLES_KEPT = 100_000


class Meter:
    def __init__(self) -> None:
        self._samples: deque[tuple[int, int]] = deque(maxlen=_SAMPLES_KEPT)

    def note(self, stamp_ns: int, arrived_ns: int) -> None:
        if not self._samples or stamp_ns > self._samples[-1][0]:
            self._samples.append((stamp_ns, arrived_ns))

    def latency_ms(self, began_ns: int, ended_ns: int) -> float | None:
        """The median time from capture to arrival."""
        ages = [arrived - stamp for stamp, arrived in self._since(began_ns) if stamp <= ended_ns]
        return round(statistics.median(ages) / MS, 1) if ages else None

    def lost_ms(self, began_ns: int, ended_ns: int, now_ns: int) -> int:
        """Poses that are late, and still coming, are not lost."""
        count = len(self._since(began_ns)) + 1
        stamps = [self._samples[-n][0] for n in range(min(count, len(self._samples)), 0, -1)]
        if not stamps or stamps[0] > began_ns:
            stamps.insert(0, began_ns)
        if not self._samples or now_ns - self._samples[-1][1] > GAP_NS:
            stamps.append(ended_ns)
        gaps = ((a, b) for a, b in pairwise(stamps) if b - a > GAP_NS)
        return round(sum(max(0, min(b, ended_ns) - max(a, began_ns)) for a, b in gaps) / MS)

    def _since(self, began_ns: int) -> list[tuple[int, int]]:
        return list(takewhile(lambda sample: sample[0] >= began_ns, reversed(self._samples)))
