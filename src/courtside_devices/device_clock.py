"""Maps a device's own time stamps onto the host's clock."""

_DRIFT = 200e-6  # more than two crystals ever disagree by
_STEP_NS = 1_000_000_000


class DeviceClock:
    """Delays only ever add, so the quickest recent delivery gives the offset between the clocks."""

    def __init__(self) -> None:
        self._offset_ns: int | None = None
        self._device_ns = 0

    def observe(self, device_ns: int, no_later_than_ns: int) -> None:
        offset_ns = no_later_than_ns - device_ns
        elapsed_ns, self._device_ns = device_ns - self._device_ns, device_ns
        if self._offset_ns is not None:
            drifted_ns = self._offset_ns + round(max(0, elapsed_ns) * _DRIFT)
            has_stepped = offset_ns - drifted_ns > _STEP_NS  # one of the clocks was set
            offset_ns = offset_ns if has_stepped else min(offset_ns, drifted_ns)
        self._offset_ns = offset_ns

    def to_host_ns(self, device_ns: int) -> int:
        assert self._offset_ns is not None, "observe a stamp first"
        return device_ns + self._offset_ns
