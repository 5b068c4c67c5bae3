"""Time is whole nanoseconds, and the world moves on a fixed grid of ticks."""

MS = 1_000_000
SECOND = 1_000_000_000
TICK_NS = MS
TICK_S = TICK_NS / SECOND
NEVER_NS = 2**62
LONGEST_GAP_NS = 120 * MS  # across a longer gap, the path between two samples is unknown
FARTHEST_AHEAD_NS = 2 * SECOND  # one stamp from the far future would shut out all that follow
LEAST_JUMP_NS = 500 * MS  # a smaller step back is a clock being corrected, and is waited out


def to_ns(seconds: float) -> int:
    return round(seconds * SECOND)


def tick_at_or_before(stamp_ns: int) -> int:
    return stamp_ns // TICK_NS * TICK_NS


def tick_at_or_after(stamp_ns: int) -> int:
    return -(-stamp_ns // TICK_NS) * TICK_NS


class JumpWatch:
    """Notices a bag that loops or seeks, or a simulator that is reset."""

    def __init__(self) -> None:
        self._last_ns = 0

    def went_back(self, now_ns: int) -> bool:
        """Since the last call."""
        before_ns, self._last_ns = self._last_ns, now_ns
        return now_ns < before_ns - LEAST_JUMP_NS
