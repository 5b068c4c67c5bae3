"""Maps a device's own time stamps onto the host's clock."""

from typing import Any

import numpy as np

from courtside_core.clock import MS, NEVER_NS, SECOND
from courtside_core.compiled import brief_kernel, routine, step

_DRIFT = 200e-6  # more than two crystals ever disagree by
_SURPRISE_NS = 30 * MS
_CONVINCED_NS = SECOND // 2
_SHARED_CLOCK_NS = -5 * MS, 100 * MS
_AT_FIRST = {
    "may_be_ours": False,
    "offset_ns": NEVER_NS,
    "last_offset_ns": NEVER_NS,
    "least_late_ns": NEVER_NS,
    "late_since_ns": 0,
    "host_ns": 0,
}
_STATE = np.dtype([(name, "i8") for name in _AT_FIRST], align=True)


class DeviceClock:
    """Delays only ever add, so the quickest recent delivery gives the offset between the clocks."""

    def __init__(self, *, may_be_ours: bool = False) -> None:
        """With `may_be_ours`, stamps that arrive plausibly soon are taken as they are."""
        self.state = np.array([tuple((_AT_FIRST | {"may_be_ours": may_be_ours}).values())], _STATE)

    def to_host_ns(self, device_ns: int, no_later_than_ns: int) -> int:
        return _to_host_ns(self.state, device_ns, no_later_than_ns)


@brief_kernel
def _to_host_ns(state: Any, device_ns: int, no_later_than_ns: int) -> int:
    return to_host_ns(state[0], device_ns, no_later_than_ns)


@routine
def to_host_ns(clock: Any, device_ns: int, no_later_than_ns: int) -> int:
    _observe(clock, no_later_than_ns - device_ns, no_later_than_ns)
    least_ns, most_ns = _SHARED_CLOCK_NS
    is_ours = clock.may_be_ours and least_ns < clock.offset_ns < most_ns
    return min(device_ns + (0 if is_ours else clock.offset_ns), no_later_than_ns)


@step
def _observe(clock: Any, offset_ns: int, host_ns: int) -> None:
    before_ns, clock.last_offset_ns = clock.last_offset_ns, offset_ns
    clock.offset_ns += round(min(max(0, host_ns - clock.host_ns), SECOND) * _DRIFT)
    clock.host_ns = host_ns
    surprise_ns = offset_ns - clock.offset_ns
    if before_ns == NEVER_NS or surprise_ns > 10 * SECOND:  # one of the clocks was set
        _agree(clock, offset_ns)
    elif surprise_ns < -_SURPRISE_NS:  # a corrupt stamp, unless the last one bears it out
        _agree(clock, min(clock.offset_ns, max(offset_ns, before_ns)))
    elif surprise_ns < _SURPRISE_NS:
        _agree(clock, min(clock.offset_ns, offset_ns))
    elif clock.least_late_ns == NEVER_NS:
        clock.late_since_ns, clock.least_late_ns = host_ns, offset_ns
    else:
        clock.least_late_ns = min(clock.least_late_ns, offset_ns)
        if host_ns - clock.late_since_ns > _CONVINCED_NS:
            _agree(clock, clock.least_late_ns)


@step
def _agree(clock: Any, offset_ns: int) -> None:
    clock.offset_ns, clock.least_late_ns = offset_ns, NEVER_NS
