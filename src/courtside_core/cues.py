"""Sound and haptics cannot wait for a tick to be committed, and must not act on an event twice."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from courtside_core.clock import MS
from courtside_core.state import BallState, Event, Snapshot
from courtside_core.vectors import norm, sub

_SAME_EVENT_NS = 50 * MS  # one solid cannot be touched twice in less
_REMEMBERED = 512


class Cue(NamedTuple):
    event: Event
    impact_m_s: float = 0.0
    """How much a contact changed the ball's velocity."""


class Cues:
    """Lets each event through once, whether it is first foreseen or first committed."""

    def __init__(self) -> None:
        self._given: deque[Event] = deque(maxlen=_REMEMBERED)
        self._seen: deque[BallState] = deque(maxlen=_REMEMBERED)

    def watch(self, world: Snapshot) -> None:
        """A contact holds only the ball that leaves, so the one that arrived comes from here."""
        self._seen.extend(world.balls)

    def fresh(self, events: Iterable[Event]) -> list[Cue]:
        cues = []
        for event in events:
            if not any(_is_same(event, given) for given in reversed(self._given)):
                self._given.append(event)
                cues.append(Cue(event, self._impact_m_s(event)))
                if event.ball:
                    self._seen.append(event.ball)
        return cues

    def _impact_m_s(self, event: Event) -> float:
        if event.kind != "contact" or not (ball := event.ball):
            return 0.0
        earlier = (b for b in self._seen if b.id == ball.id and b.stamp_ns < ball.stamp_ns)
        arriving = max(earlier, key=lambda seen: seen.stamp_ns, default=None)
        return norm(sub(ball.velocity, arriving.velocity) if arriving else ball.velocity)


def _is_same(one: Event, other: Event) -> bool:
    return (
        abs(one.stamp_ns - other.stamp_ns) < _SAME_EVENT_NS
        and (one.kind, one.player, one.subject) == (other.kind, other.player, other.subject)
        and (one.ball and one.ball.id) == (other.ball and other.ball.id)
    )
