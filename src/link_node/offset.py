"""How far another host's clock is ahead of ours, from pings that it stamps and returns."""

from collections import deque

from courtside_core.clock import MS

_WINDOW, _FEWEST = 100, 10
_MOST_SLEW_NS = MS // 10  # for each ping, so that stamps stay smooth
_STEP_NS = 50 * MS  # a larger error means that a clock was set


class ClockOffset:
    def __init__(self) -> None:
        self.offset_ns: int | None = None
        self._outwards: deque[int] = deque(maxlen=_WINDOW)
        self._homewards: deque[int] = deque(maxlen=_WINDOW)

    @property
    def round_trip_ns(self) -> int:
        return min(self._outwards, default=0) + min(self._homewards, default=0)

    def add(self, sent_ns: int, theirs_ns: int, received_ns: int) -> None:
        """Queues only ever add delay, so the quickest trip each way is the truest."""
        self._outwards.append(theirs_ns - sent_ns)
        self._homewards.append(received_ns - theirs_ns)
        if self.round_trip_ns < -MS:  # those trips were timed by different settings of a clock
            self._outwards.clear()
            self._homewards.clear()
        if len(self._outwards) < _FEWEST:
            return
        measured_ns = (min(self._outwards) - min(self._homewards)) // 2
        if self.offset_ns is None or abs(measured_ns - self.offset_ns) > _STEP_NS:
            self.offset_ns = measured_ns
        else:
            self.offset_ns += max(-_MOST_SLEW_NS, min(measured_ns - self.offset_ns, _MOST_SLEW_NS))
