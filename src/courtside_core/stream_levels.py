"""Chooses how much of a person's stream a link can carry, from what arrives over it."""

from collections import deque
from statistics import median

from courtside_core.clock import MS, SECOND

LEVELS = ("off", "low", "medium", "high")  # while off, an odd small frame tests the link
_MOST_LOSS, _CLEAN_LOSS = 0.5, 0.25  # of frames, each of which is many packets
_LOSS_FRAMES = 30
_MOST_QUEUE_NS, _CLEAN_QUEUE_NS = 40 * MS, 20 * MS
_GROWTH = 4  # about how many times more bytes a second the next level needs
_FIRST_WAIT_NS, _LONGEST_WAIT_NS = 2 * SECOND, 64 * SECOND
_DRAINING_NS, _SILENCE_NS = 2 * SECOND, 2 * SECOND


class Reception:
    def __init__(self) -> None:
        self.level = "low"
        self.loss = self.bytes_per_s = 0.0
        self.queue_ns = 0
        self._frames: list[tuple[int, int]] = []  # each one's delay and size, since the last review
        self._least_delays_ns: deque[int] = deque(maxlen=600)
        self._number = self._reviewed_ns = self._heard_ns = self._fall_ns = self._rise_ns = 0
        self._wait_ns, self._is_slow = _FIRST_WAIT_NS, False
        self._choked = 0, 0.0  # until when, and at what throughput

    def add(self, number: int, delay_ns: int, size: int) -> None:
        missed, self._number = number - self._number - 1, number
        kept = 1 - 1 / _LOSS_FRAMES
        if 0 < missed < _LOSS_FRAMES:  # more is a cut, or a sender that started before us
            self.loss = 1 - (1 - self.loss) * kept**missed
        self.loss *= kept
        self._frames.append((delay_ns, size))

    def review(self, now_ns: int) -> str:
        """Call it twice a second. It steps down at once, and up ever more warily."""
        elapsed_ns, self._reviewed_ns = now_ns - self._reviewed_ns, now_ns
        frames, self._frames = self._frames, []
        self.bytes_per_s = sum(size for _, size in frames) * SECOND / max(1, elapsed_ns)
        if frames:
            delays_ns = [delay_ns for delay_ns, _ in frames]
            self._least_delays_ns.append(min(delays_ns))
            self.queue_ns = round(median(delays_ns)) - min(self._least_delays_ns)
            self._heard_ns = now_ns
            self._choose(now_ns)
        elif now_ns - self._heard_ns > _SILENCE_NS and self.level != "off":
            # A cut says nothing about what the link can carry, and nor does the rush after it.
            self.level, self._fall_ns = "low", now_ns + 2 * _DRAINING_NS
        return self.level

    def _choose(self, now_ns: int) -> None:
        # Twice running, or a moment's stall of either computer would count.
        was_slow, self._is_slow = self._is_slow, self.queue_ns > _MOST_QUEUE_NS
        index, is_queueing = LEVELS.index(self.level), was_slow and self._is_slow
        if is_queueing or self.loss > _MOST_LOSS:
            if index and now_ns >= self._fall_ns:
                self._wait_ns = min(2 * self._wait_ns, _LONGEST_WAIT_NS)
                self._fall_ns, self._rise_ns = now_ns + _DRAINING_NS, now_ns + self._wait_ns
                self.level, self.loss = LEVELS[index - 1], self.loss / 2
                if is_queueing:
                    self._choked = now_ns + _LONGEST_WAIT_NS, self.bytes_per_s
            return
        until_ns, capacity = self._choked
        has_room = now_ns > until_ns or _GROWTH * self.bytes_per_s < capacity
        is_clean = self.loss < _CLEAN_LOSS and self.queue_ns < _CLEAN_QUEUE_NS
        if is_clean and has_room and now_ns >= self._rise_ns and self.level != LEVELS[-1]:
            self.level, self._rise_ns = LEVELS[index + 1], now_ns + _FIRST_WAIT_NS
        elif self.level == LEVELS[-1] and now_ns > self._rise_ns + _LONGEST_WAIT_NS:
            self._wait_ns = _FIRST_WAIT_NS
