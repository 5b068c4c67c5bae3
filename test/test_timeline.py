"""What happens depends on stamps, and not on when or in what order messages arrive."""

import math
import random
from functools import cache

import pytest

from courtside_core.clock import MS, SECOND
from courtside_core.frames import FrameTree, unknown_track
from courtside_core.pose import Pose, Transform
from courtside_core.state import BallState, Event
from courtside_core.timeline import Timeline
from courtside_sports.game import Game

LIMIT_NS = 200 * MS
END_NS = 4 * SECOND
GAME = Game.load(mode="free")


def publishers():
    """Three that each keep their own order: two joints of player 1's arm, and player 2's wand."""

    def samples(parent, child, rate_hz, pose_at):
        stamps = range(SECOND // 7, END_NS + SECOND, SECOND // rate_hz)
        return [Transform(t, parent, child, pose_at(2 * math.pi * t / SECOND)) for t in stamps]

    return [
        samples("arena", "slide", 50, lambda a: Pose((-1.5 + 0.3 * math.sin(a), 0.0, 1.0))),
        samples(
            "slide",
            "player1/racquet",
            333,
            lambda a: Pose.from_rpy_deg((0, 0, 0), (0, 25 * math.cos(3 * a), 0)),
        ),
        samples(
            "arena", "player2/racquet", 120, lambda a: Pose((1.5 + 0.2 * math.cos(2 * a), 0.0, 1.0))
        ),
    ]


def launches():
    for number in range(12):
        side, stamp_ns = (-1) ** number, SECOND + number * 170 * MS + 123
        ball = BallState(
            stamp_ns, number, (side * 1.0, 0.0, 1.0), (side * 9.0, 0.0, 0.2), (0.0, 80.0, 9.0)
        )
        yield Event(stamp_ns, "launch", ball=ball)


def play(delay_ns):
    """`delay_ns(publisher, stamp)` says how late each sample is."""
    arrivals = []
    for index, samples in enumerate(publishers()):
        arrival_ns = 0
        for sample in samples:
            arrival_ns = max(arrival_ns, sample.stamp_ns + delay_ns(index, sample.stamp_ns))
            arrivals.append((arrival_ns, sample))
    frames = FrameTree()
    timeline = Timeline(GAME.world(), frames, LIMIT_NS, 0)
    for launch in launches():
        timeline.submit(launch)
    events, journal = [], []
    for arrival_ns, sample in sorted(arrivals):
        frames.add(sample)
        done = timeline.advance(arrival_ns)
        events += done.events
        journal += done.journal
    return contacts(events), journal


def contacts(events):
    return [event for event in events if event.kind == "contact" and event.stamp_ns < END_NS]


@cache
def prompt():
    found = play(lambda *_: 0)[0]
    assert sum(event.subject == "racquet" for event in found) >= 10
    return found


@pytest.mark.parametrize("seed", range(6))
def test_delayed_bursty_and_reordered_input_gives_identical_contacts(seed):
    rng = random.Random(seed)
    burst_ns = [rng.randrange(1, LIMIT_NS) for _ in range(3)]
    kinds = [
        lambda index, stamp_ns: burst_ns[index],
        lambda index, stamp_ns: -stamp_ns % burst_ns[index],
        lambda index, stamp_ns: rng.randrange(LIMIT_NS),
    ]
    assert play(kinds[seed % 3])[0] == prompt()


def test_beyond_the_limit_a_racquet_is_given_up_and_the_journal_still_reproduces_the_game():
    live, journal = play(
        lambda index, stamp_ns: SECOND * (index == 2 and stamp_ns // (100 * MS) == 14)
    )
    assert [entry.kind for entry in journal if entry.player == 2] == ["found", "lost", "found"]
    assert live != prompt()

    frames, world, tracked, replayed = FrameTree(), GAME.world(), set(), []
    for sample in (sample for samples in publishers() for sample in samples):
        frames.add(sample)
    for entry in [*journal, Event(END_NS, "end")]:
        replayed += world.advance(
            entry.stamp_ns,
            lambda name, at: frames.track(name, at) if name in tracked else unknown_track(at),
        )
        world.apply(entry)
        if entry.kind in ("found", "lost"):
            tracked.symmetric_difference_update({entry.subject})
    assert contacts(replayed) == live


def held_still(position, until_ns):
    frames = FrameTree()
    for stamp_ns in range(0, until_ns + 1, 10 * MS):
        frames.add(Transform(stamp_ns, "arena", "player1/racquet", Pose(position)))
    timeline = Timeline(GAME.world(), frames, LIMIT_NS, until_ns)
    timeline.submit(Event(0, "launch", ball=BallState(0, 0, (-1.4, 0.0, 1.0), (-5.0, 0.0, 0.0))))
    return timeline


def test_a_stroke_is_foreseen_at_once_but_committed_only_when_measured():
    timeline = held_still((-1.5, 0.0, 1.0), SECOND)
    assert not contacts(timeline.advance(SECOND + 30 * MS).events)
    assert timeline.committed_ns == SECOND
    world, foreseen = timeline.foresee(GAME.world(), SECOND + 30 * MS)
    assert [event.subject for event in foreseen] == ["racquet"]
    assert world.balls[0].velocity[0] > 0


def test_neither_an_absent_racquet_nor_a_distant_one_holds_time_back():
    timeline = held_still((3.0, 0.0, 1.0), SECOND)
    timeline.advance(SECOND + 12 * MS)
    assert timeline.committed_ns == SECOND + 12 * MS


@pytest.mark.parametrize(("gap_ms", "changes"), [(110, []), (140, ["lost", "found"])])
def test_a_gap_too_long_to_bridge_is_a_loss_even_if_it_ends_in_time(gap_ms, changes):
    frames = FrameTree()
    timeline, events = Timeline(GAME.world(), frames, LIMIT_NS, SECOND), []
    for at_ms in (1000, 1010, 1010 + gap_ms, 1020 + gap_ms):
        frames.add(Transform(at_ms * MS, "arena", "player1/racquet", Pose()))
        events += timeline.advance(at_ms * MS).events
    assert [event.kind for event in events] == ["found", *changes]
