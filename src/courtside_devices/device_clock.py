"""Maps a device's own time stamps onto the host's clock."""

from courtside_core.clock import MS, NEVER_NS, SECOND

_DRIFT = 200e-6  # more than two crystals ever disagree by
_SURPRISE_NS = 30 * MS
_CONVINCED_NS = SECOND // 2
_SHARED_CLOCK_NS = -5 * MS, 100 * MS


class DeviceClock:
    """Delays only ever add, so the quickest recent delivery gives the offset between the clocks."""

    def __init__(self, *, may_be_ours: bool = False) -> None:
        """With `may_be_ours`, stamps that arrive plausibly soon are taken as they are."""
        self._may_be_ours = may_be_ours
        self._offset_ns = NEVER_NS
        self._host_ns = self._late_since_ns = 0
        self._last_offset_ns = self._least_late_ns = NEVER_NS

    def to_host_ns(self, device_ns: int, no_later_than_ns: int) -> int:
        self._observe(no_later_than_ns - device_ns, no_later_than_ns)
        is_ours = self._may_be_ours and _SHARED_CLOCK_NS[0] < self._offset_ns < _SHARED_CLOCK_NS[1]
        return min(device_ns + (0 if is_ours else self._offset_ns), no_later_than_ns)

    def _observe(self, offset_ns: int, host_ns: int) -> None:
        before_ns, self._last_offset_ns = self._last_offset_ns, offset_ns
        self._offset_ns += round(min(max(0, host_ns - self._host_ns), SECOND) * _DRIFT)
        self._host_ns = host_ns
        surprise_ns = offset_ns - self._offset_ns
        if before_ns == NEVER_NS or surprise_ns > 10 * SECOND:  # one of the clocks was set
            self._agree(offset_ns)
        elif surprise_ns < -_SURPRISE_NS:  # a corrupt stamp, unless the last one bears it out
            self._agree(min(self._offset_ns, max(offset_ns, before_ns)))
        elif surprise_ns < _SURPRISE_NS:
            self._agree(min(self._offset_ns, offset_ns))
        elif self._least_late_ns == NEVER_NS:
            self._late_since_ns, self._least_late_ns = host_ns, offset_ns
        else:
            self._least_late_ns = min(self._least_late_ns, offset_ns)
            if host_ns - self._late_since_ns > _CONVINCED_NS:
                self._agree(self._least_late_ns)

    def _agree(self, offset_ns: int) -> None:
        self._offset_ns, self._least_late_ns = offset_ns, NEVER_NS
