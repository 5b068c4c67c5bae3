"""Chooses how much of a person's stream a link can carry, from what arrives over it."""

from collections import deque
from statistics import median

from courtside_core.clock import MS, SECOND

LEVELS = ("off", "low", "medium", "high")  # while off, an odd small frame tests the link
_MOST_LOSS, _CLEAN_LOSS = 0.4, 0.25  # of frames, each of which is many packets
_MOST_QUEUE_NS, _CLEAN_QUEUE_NS = 40 * MS, 20 * MS
_GROWTH = 4  # about how many more bytes a second the next level needs
_FIRST_WAIT_NS, _LONGEST_WAIT_NS = 2 * SECOND, 64 * SECOND
_FEWEST_FRAMES = 10


class Reception:
    def __init__(self) -> None:
        self.level = "low"
        self.loss = self.bytes_per_s = 0.0
        self.queue_ns = 0
        self._frames: list[tuple[int, int]] = []  # each one's delay and size, since the last review
        self._least_delays_ns: deque[int] = deque(maxlen=300)
        self._numbers = 0, 0  # the last that was reviewed, and the newest
        self._reviewed_ns = self._rise_ns = 0
        self._wait_ns = _FIRST_WAIT_NS
        self._choked: tuple[int, float] = 0, 0.0  # until when, and at what throughput

    def add(self, number: int, delay_ns: int, size: int) -> None:
        reviewed, newest = self._numbers
        if not newest < number < newest + 1000:  # the sender has started again
            reviewed = number - 1 - len(self._frames)
        self._numbers = reviewed, number
        self._frames.append((delay_ns, size))

    def review(self, now_ns: int) -> str:
        """Call it a few times a second. It steps down at once, and up ever more warily."""
        elapsed_ns, (reviewed, newest) = now_ns - self._reviewed_ns, self._numbers
        if newest - reviewed < _FEWEST_FRAMES and 0 <= elapsed_ns < 2 * SECOND:
            return self.level
        delays_ns, sizes = zip(*self._frames, strict=True) if self._frames else ((), ())
        if delays_ns:
            self._least_delays_ns.append(min(delays_ns))
            self.queue_ns = round(median(delays_ns)) - min(self._least_delays_ns)
        self.loss = 1 - len(sizes) / (newest - reviewed) if sizes else 1.0
        self.bytes_per_s = sum(sizes) * SECOND / max(1, elapsed_ns)
        self._frames, self._numbers, self._reviewed_ns = [], (newest, newest), now_ns
        if newest:
            self._choose(now_ns)
        return self.level

    def _choose(self, now_ns: int) -> None:
        index, is_queueing = LEVELS.index(self.level), self.queue_ns > _MOST_QUEUE_NS
        if self.loss > _MOST_LOSS or is_queueing:
            if index and self.bytes_per_s:  # a cut says nothing about what the link can carry
                self._wait_ns = min(2 * self._wait_ns, _LONGEST_WAIT_NS)
                if is_queueing:
                    self._choked = now_ns + _LONGEST_WAIT_NS, self.bytes_per_s
            self.level, self._rise_ns = LEVELS[max(0, index - 1)], now_ns + self._wait_ns
            return
        until_ns, capacity = self._choked
        has_room = now_ns > until_ns or (index > 0 and _GROWTH * self.bytes_per_s < capacity)
        is_clean = self.loss < _CLEAN_LOSS and self.queue_ns < _CLEAN_QUEUE_NS
        if is_clean and has_room and now_ns >= self._rise_ns and self.level != LEVELS[-1]:
            self.level, self._rise_ns = LEVELS[index + 1], now_ns + _FIRST_WAIT_NS
