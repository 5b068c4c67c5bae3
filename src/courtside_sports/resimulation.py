"""Physics and rules again, from a recording's poses and journal."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from courtside_core.activity import Rules
from courtside_core.clock import MS, tick_at_or_before
from courtside_core.frames import FrameTree, unknown_track
from courtside_core.history import Stamps
from courtside_core.names import PLAYERS, frame_of
from courtside_core.passage import Passage
from courtside_core.pose import Floats
from courtside_core.state import Event, MatchState
from courtside_sports.game import Game

_RUN_UP_NS = 50 * MS  # a world looks back a little, to measure a racquet's or a hand's speed
_GETTING_READY_NS = 5000 * MS
_NEW_MODES = ("mode", "block")
_SAME_STAMP_NS = 1000
_SAME_NUMBER = 1e-6  # another processor may round differently


class Resimulation:
    """A ball that was in play before the recording began is left out, until it is launched anew."""

    def __init__(self, game: Game) -> None:
        self.same = self.missing = self.new = self.left_out = 0
        """Recorded contacts that came again and that did not, and those that only came now."""
        self.first_difference: tuple[Event | None, Event | None] | None = None
        """The recorded contact and the new one."""
        self.recorded_match: MatchState | None = None
        self.rules: Rules | None = None
        """None while a recording that began in mid-game has given no state to resume from."""
        self._game = game
        self._world = game.world()
        self._frames = FrameTree()
        self._first_ns: int | None = None
        self._absent: set[str] = set()
        self._followed_from_ns: dict[int, int] = {}
        self._unfollowed_ns = 0  # when a ball that is left out was last launched
        self._recorded: list[Event] = []
        self._again: list[Event] = []

    def run(self, passages: Iterable[Passage]) -> Iterator[Passage]:
        """Each passage as it turns out now."""
        for passage in passages:
            self._frames = passage.frames
            self._first_ns = self._first_ns or passage.until_ns
            events: list[Event] = []
            for entry in passage.journal:
                events += self._enter(entry)
            until_ns = self._measured_until_ns(passage)
            events += self._world.advance(until_ns, self._track)
            self._compare(passage, events, until_ns)
            matches = self._judge(passage, events, until_ns)
            if passage.is_last:  # physics stopped here, and if it started again it had no balls
                self._world, self._followed_from_ns, self._first_ns = self._game.world(), {}, None
            yield passage._replace(until_ns=until_ns, events=events, contacts=[], matches=matches)

    def _enter(self, entry: Event) -> list[Event]:
        events = self._world.advance(entry.stamp_ns, self._track)
        if entry.kind == "began":
            self._absent = set(self._world.frames)
        elif entry.kind == "lost":
            self._absent.add(entry.subject)
        elif entry.kind == "found":
            self._absent.discard(entry.subject)
        elif entry.ball and not self._follows(entry.ball.id, entry.stamp_ns):
            self.rules, self._unfollowed_ns = None, entry.stamp_ns
            return events
        # What a command launched has an entry of its own.
        results = [event for event in self._world.apply(entry) if event.kind != "launch"]
        if entry.kind == "roll_call":
            results += self._attendance(entry.stamp_ns)
        return [*events, entry, *results]

    def _follows(self, ball: int, stamp_ns: int) -> bool:
        if not self._followed_from_ns:
            before = np.array([stamp_ns - _RUN_UP_NS])
            unseen = (math.isnan(self._frames.track(f, before)[0, 0]) for f in self._present())
            if stamp_ns <= (self._first_ns or 0) or any(unseen):
                return False
        self._followed_from_ns.setdefault(ball, stamp_ns)
        return True

    def _present(self) -> list[str]:
        frames = sorted(self._world.frames.keys() - self._absent)
        return [frame for frame in frames if self._frames.known_until_ns(frame) is not None]

    def _attendance(self, stamp_ns: int) -> list[Event]:
        return [Event(stamp_ns, "found", self._world.frames[f], f) for f in self._present()]

    def _measured_until_ns(self, passage: Passage) -> int:
        """A recorder may stop between an event and the poses that caused it."""
        cut_off = self._present() if passage.is_last else []
        known_ns = (self._frames.known_until_ns(frame) or 0 for frame in cut_off)
        return tick_at_or_before(min([passage.until_ns, *known_ns]))

    def _track(self, frame: str, stamps: Stamps) -> Floats:
        return unknown_track(stamps) if frame in self._absent else self._frames.track(frame, stamps)

    def _judge(
        self, passage: Passage, events: list[Event], until_ns: int
    ) -> list[tuple[int, MatchState]]:
        """The rules' commands are dropped: those that took effect are in the journal."""
        for stamp_ns, match in passage.matches:
            self.recorded_match = match if stamp_ns <= until_ns else self.recorded_match
            if self.rules is None and stamp_ns > max(self._unfollowed_ns, self._first_ns or 0):
                self.rules = resumed_rules(self._game, match, stamp_ns)
                events = [e for e in events if e.stamp_ns > stamp_ns] if self.rules else events
        states: list[tuple[int, MatchState]] = []
        for event in [*events, Event(until_ns, "")]:
            # Only a referee that has just started calls the roll, and a new mode has no past.
            is_new_mode = event.kind == "request" and event.subject in _NEW_MODES and not self.rules
            if (event.kind == "roll_call" or is_new_mode) and event.stamp_ns > self._unfollowed_ns:
                self.rules = self._game.rules()
                self.rules.advance(event.stamp_ns, self._attendance(event.stamp_ns) * is_new_mode)
            if self.rules:
                before = self.rules.state
                self.rules.advance(event.stamp_ns, [event] if event.kind else [])
                states += [(event.stamp_ns, self.rules.state)] * (self.rules.state != before)
        return states

    def _compare(self, passage: Passage, events: list[Event], until_ns: int) -> None:
        """A contact on the last tick's very end waits, as it may be the next passage's."""
        listed = [event for event in passage.events if event.kind == "contact"]
        self._recorded += listed + passage.contacts
        self._again += [event for event in events if event.kind == "contact"]
        recorded = sorted({_as_contact(e) for e in self._recorded if e.stamp_ns < until_ns})
        again = sorted(_as_contact(event) for event in self._again if event.stamp_ns < until_ns)
        for waiting in (self._recorded, self._again):
            waiting[:] = [e for e in waiting if e.stamp_ns >= until_ns and not passage.is_last]

        missing = []
        for contact in recorded:
            assert contact.ball
            if contact.stamp_ns < self._followed_from_ns.get(contact.ball.id, math.inf):
                self.left_out += 1
            elif twin := next((other for other in again if _is_same(contact, other)), None):
                again.remove(twin)
                self.same += 1
            else:
                missing.append(contact)
        self.missing += len(missing)
        self.new += len(again)
        if (missing or again) and not self.first_difference:
            self.first_difference = next(iter(missing), None), next(iter(again), None)


def resumed_rules(game: Game, state: MatchState, stamp_ns: int) -> Rules | None:
    """Rules that stand at a recorded serve. No other state says enough."""
    if state.phase != "serve" or game.rules().refusal("mode", state.mode):
        return None
    rules, before_ns = game.rules(), stamp_ns - _GETTING_READY_NS
    present = [Event(before_ns, "found", n, frame_of(n, "racquet")) for n in PLAYERS]
    rules.advance(stamp_ns, [*present, state.as_request(before_ns)])
    return rules if (rules.state.phase, rules.state.score) == (state.phase, state.score) else None


def _as_contact(event: Event) -> Event:
    """/ball/contacts does not say whose ball it is."""
    return event._replace(ball=event.ball and event.ball._replace(owner=0))


def _is_same(one: Event, other: Event) -> bool:
    assert one.ball and other.ball
    return (
        abs(one.stamp_ns - other.stamp_ns) <= _SAME_STAMP_NS
        and (one.player, one.subject, one.part) == (other.player, other.subject, other.part)
        and one.ball.id == other.ball.id
        and math.dist(one.ball.position, other.ball.position) <= _SAME_NUMBER
        and math.dist(one.ball.velocity, other.ball.velocity) <= _SAME_NUMBER
        and math.dist(one.ball.spin, other.ball.spin) <= 100 * _SAME_NUMBER
    )
