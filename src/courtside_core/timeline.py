"""Orders everything that happens, by stamp.

A tick is committed once every frame that could affect it has been measured past it, or has been
given up. Whatever depended on when it arrived goes into the journal, with the tick at which it
took effect, so poses and journal together reproduce a game exactly.
"""

import heapq
import itertools
import math
from functools import partial
from typing import NamedTuple

import numpy as np

from courtside_core.activity import World
from courtside_core.clock import (
    LONGEST_GAP_NS,
    NEVER_NS,
    SECOND,
    tick_at_or_after,
    tick_at_or_before,
)
from courtside_core.errors import CourtsideError
from courtside_core.frames import FrameTree, unknown_track
from courtside_core.history import Stamps
from courtside_core.pose import Floats, Pose
from courtside_core.state import Event, Snapshot

MOST_WAITING_COMMANDS = 10_000
LONGEST_NOTICE_NS = 3600 * SECOND
_UNFORESEEN_REACH_M = 0.4


class Committed(NamedTuple):
    events: list[Event]
    journal: list[Event]


class Timeline:
    def __init__(self, world: World, frames: FrameTree, lateness_ns: int, start_ns: int) -> None:
        self.committed_ns = tick_at_or_before(start_ns)
        self.tracked: set[str] = set()
        self._world = world
        self._frames = frames
        # The sample that settles a tick may be stamped a whole gap after the newest one.
        self._patience_ns = lateness_ns + LONGEST_GAP_NS
        self._commands: list[tuple[int, int, Event]] = []
        self._arrivals = itertools.count()
        self._known_ns: dict[str, int] = {}
        self._oldest_ns = NEVER_NS  # of the tracked frames' newest samples

    def submit(self, command: Event) -> None:
        """Obey a command at its stamp or, if that is already committed, at the next free tick."""
        if command.stamp_ns > self.committed_ns + LONGEST_NOTICE_NS:
            raise CourtsideError(f"a {command.kind} is stamped more than an hour ahead")
        if len(self._commands) >= MOST_WAITING_COMMANDS:
            raise CourtsideError(f"more than {MOST_WAITING_COMMANDS} commands are waiting")
        tick_ns = max(tick_at_or_after(command.stamp_ns), self.committed_ns)
        heapq.heappush(self._commands, (tick_ns, next(self._arrivals), command))

    def advance(self, now_ns: int, *, may_give_up: bool = True) -> Committed:
        """Commit as much as is known."""
        done, commands = Committed([], []), self._commands
        self._take_attendance(now_ns, may_give_up, done)
        seen: dict[str, Pose | None] = {}
        while True:
            while commands and commands[0][0] <= self.committed_ns:
                self._enter(heapq.heappop(commands)[2], done)
            until_ns = min(now_ns, commands[0][0]) if commands else now_ns
            for frame in self.tracked:
                known_ns = self._known_ns[frame]
                if known_ns < until_ns:
                    if frame not in seen:
                        seen[frame] = self._frames.pose(frame, known_ns)
                    if pose := seen[frame]:
                        free_ns = self._world.unaffected_until_ns(frame, known_ns, pose.position)
                        known_ns = max(known_ns, free_ns)
                    until_ns = min(until_ns, known_ns)
            until_ns = tick_at_or_before(until_ns)
            if until_ns <= self.committed_ns:
                return done
            done.events.extend(self._world.advance(until_ns, self._track))
            self.committed_ns = until_ns
            if self.may_be_late(now_ns):
                self._take_attendance(now_ns, may_give_up, done)

    def may_be_late(self, now_ns: int) -> bool:
        """Whether a frame would be given up, if nothing had come since the last `advance`."""
        return now_ns > self._oldest_ns + self._patience_ns

    def foresee(self, stand_in: World, until_ns: int) -> tuple[Snapshot, list[Event]]:
        """The committed world carried on with predicted poses. It may yet turn out otherwise."""
        stand_in.restore(self._world.snapshot())
        events = stand_in.advance(tick_at_or_before(until_ns), partial(self._track, predict=True))
        return stand_in.snapshot(), events

    def is_eventful(self, stand_in: World, until_ns: int) -> bool:
        """Whether a ball may touch anything by then, even a racquet that swings unforeseen."""
        if self._commands and self._commands[0][0] <= until_ns:
            return True
        if not self._world.snapshot().balls:
            return False
        world, events = self.foresee(stand_in, until_ns)
        if world.bodies or any(event.ball for event in events):  # a body may carry a racquet
            return True
        return any(
            math.dist(pose.position, ball.position) < _UNFORESEEN_REACH_M
            for pose in filter(None, (self._frames.pose(f, until_ns) for f in self.tracked))
            for ball in world.balls
        )

    def _enter(self, command: Event, done: Committed) -> None:
        ball = command.ball and command.ball._replace(stamp_ns=self.committed_ns)
        command = command._replace(stamp_ns=self.committed_ns, ball=ball)
        done.journal.append(command)
        done.events.append(command)
        results = self._world.apply(command)
        done.events.extend(results)
        # A machine's ball depends on how many went before, which a late recorder cannot know.
        done.journal.extend(event for event in results if event.kind == "launch")
        if command.kind == "roll_call":
            done.events.extend(self._about("found", frame) for frame in sorted(self.tracked))

    def _take_attendance(self, now_ns: int, may_give_up: bool, done: Committed) -> None:
        changes, self._oldest_ns = [], NEVER_NS
        for frame in self._world.frames:
            known_ns = self._frames.known_until_ns(frame) or 0
            overdue = now_ns > known_ns + self._patience_ns
            if frame not in self.tracked:
                if not overdue:
                    self.tracked.add(frame)
                    changes.append(self._about("found", frame))
            elif overdue and may_give_up and tick_at_or_before(known_ns) <= self.committed_ns:
                self.tracked.remove(frame)
                changes.append(self._about("lost", frame))
            elif self._has_skipped(frame, known_ns):
                changes += [self._about("lost", frame), self._about("found", frame)]
            self._known_ns[frame] = known_ns
            if frame in self.tracked:
                self._oldest_ns = min(self._oldest_ns, known_ns)
        for change in changes:
            self._enter(change, done)

    def _has_skipped(self, frame: str, known_ns: int) -> bool:
        """It came back before it was given up, but after a gap too long to bridge."""
        before_ns = self._known_ns[frame]
        return known_ns - before_ns > LONGEST_GAP_NS and bool(
            np.isnan(self._frames.track(frame, np.array([before_ns + 1]))[0, 0])
        )

    def _about(self, kind: str, frame: str) -> Event:
        return Event(self.committed_ns, kind, self._world.frames[frame], frame)

    def _track(self, frame: str, stamps: Stamps, predict: bool = False) -> Floats:
        if frame not in self.tracked:
            return unknown_track(stamps)
        return self._frames.track(frame, stamps, predict=predict)
