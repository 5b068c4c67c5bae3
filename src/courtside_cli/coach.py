"""`courtside coach`: free play, with a node that sends the ball, moves the ghost and marks."""

import sys
from collections import deque
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from std_msgs.msg import String

from courtside_cli.lessons import find_strokes, mark_row
from courtside_cli.reports import court_lines
from courtside_cli.supervisor import Supervisor, parse_arguments
from courtside_core.clock import MS, SECOND, tick_at_or_after, to_ns
from courtside_core.errors import CourtsideError
from courtside_core.frames import FrameTree
from courtside_core.names import ARENA, frame_of
from courtside_core.passage import Passage
from courtside_core.pose import Transform
from courtside_core.state import Event
from courtside_ros import messages, tf_wire, topics, wire
from courtside_ros.arguments import resolve
from courtside_ros.graph import prepare
from courtside_ros.recording import Recording
from courtside_sports.game import Game
from courtside_study.play.coaching import Lesson, Mark
from courtside_study.play.strokes import StrokeFinder
from courtside_study.tables import write_rows

_GHOST_PERIOD_S = 1 / 120
_NOTICE_NS = 600 * MS  # the ghost takes its place this long before the ball sets out
_FOLLOW_THROUGH_NS = 250 * MS  # a stroke is marked once this much of it has been measured
_FRESH_NS = 300 * MS


class Coach(Node):
    """It sends a ball only while play is on and the pupil's racquet is tracked."""

    def __init__(self, game: Game, lesson: Lesson, player: int, interval_s: float) -> None:
        super().__init__("coach", start_parameter_services=False)
        self.count = sys.maxsize
        self.scores: list[int] = []
        self._lesson, self._player = lesson, player
        self._interval_ns = max(to_ns(interval_s), lesson.flight_ns + 2 * SECOND)
        self._frames, self._finder = FrameTree(), StrokeFinder(court_lines(game))
        for transform in game.static_transforms():
            self._frames.add(transform, static=True)
        self._frames.warm_up()
        self._events: deque[Event] = deque()
        self._phase, self._committed_ns, self._launch_ns = "", 0, 0
        self._is_awaited = self._was_lost = False
        self._sent = 0

        self._launches, self._tf, self._speech = (
            self.create_publisher(topic.type, topic.name, topic.qos)
            for topic in (topics.BALL_LAUNCH, topics.TF, topics.SPEECH)
        )
        for topic, callback, raw in (
            (topics.EVERY_TF, partial(self._on_transforms, static=False), True),
            (topics.TF_STATIC, partial(self._on_transforms, static=True), True),
            (topics.WORLD_EVENTS, self._on_events, False),
            (topics.EVERY_MATCH_STATE, self._on_match, False),
        ):
            self.create_subscription(topic.type, topic.name, callback, topic.qos, raw=raw)
        self.create_timer(_GHOST_PERIOD_S, self._tick)

    @property
    def is_done(self) -> bool:
        return self._sent >= self.count and not self._is_awaited

    def _seen_ns(self) -> int:
        return self._frames.known_until_ns(frame_of(self._player, "racquet")) or 0

    def _on_transforms(self, data: bytes, *, static: bool) -> None:
        now_ns = self.get_clock().now().nanoseconds
        self._frames.add_received(tf_wire.decode(data), now_ns, static=static)

    def _on_match(self, match: Any) -> None:
        self._phase = match.phase

    def _on_events(self, message: Any) -> None:
        self._committed_ns = messages.from_time(message.header.stamp)
        self._events.extend(map(messages.from_event, message.events))
        # Events may overtake the poses; but a racquet that is gone must not hold them for ever.
        seen_ns = max(self._seen_ns(), self._committed_ns - 2 * SECOND)
        until_ns, events = min(self._committed_ns, seen_ns) - _FOLLOW_THROUGH_NS, []
        while self._events and self._events[0].stamp_ns <= until_ns:
            events.append(self._events.popleft())
        self._was_lost |= any(
            (e.kind, e.player) == ("lost", self._player)
            and e.stamp_ns > self._launch_ns - _NOTICE_NS
            for e in events
        )
        is_over = until_ns > self._launch_ns + self._interval_ns - _NOTICE_NS - _FOLLOW_THROUGH_NS
        passage = Passage(until_ns, events, [], [], [], self._frames, is_over)
        for stroke in self._finder.read(passage):
            if self._is_awaited and stroke.player == self._player:
                self._report(stroke.outcome, self._lesson.mark(stroke))
        if self._is_awaited and is_over:
            self._report("untracked" if self._was_lost else "missed", None)

    def _report(self, outcome: str, mark: Mark | None) -> None:
        self._is_awaited = False
        write_rows(sys.stdout, [(self._sent, outcome, *mark_row(mark))])
        sys.stdout.flush()
        if mark or outcome == "missed":  # lost tracking is not the pupil's fault
            self.scores.append(mark.score if mark else 0)
        if mark:
            self._speech.publish(String(data=f"{mark.score}. {mark.advice}"))

    def _tick(self) -> None:
        now_ns = self.get_clock().now().nanoseconds
        heard_ns = min(self._seen_ns(), self._committed_ns)
        is_ready = self._phase == "free" and heard_ns > now_ns - _FRESH_NS
        is_due = now_ns >= self._launch_ns + self._interval_ns - _NOTICE_NS and not self._is_awaited
        if is_ready and is_due and not self.is_done and self._launches.get_subscription_count():
            self._launch_ns, self._is_awaited = tick_at_or_after(now_ns + _NOTICE_NS), True
            self._sent, self._was_lost = self._sent + 1, False
            self._launches.publish(
                messages.to_ball(self._lesson.ball(self._player, self._launch_ns))
            )
        if self._launch_ns:
            pose = self._lesson.ghost(self._player, now_ns - self._launch_ns)
            ghost = Transform(now_ns, ARENA, frame_of(self._player, "ghost"), pose)
            self._tf.publish(wire.encode_transforms([ghost]))


def run_coach(
    bag: Path,
    number: int,
    mirror: bool,
    words: list[str],
    player: int,
    interval_s: float,
    count: int | None,
) -> int:
    recording = Recording(bag)
    lesson = Lesson(*find_strokes(recording, [number]), mirrored=mirror)
    given = {"rig": "desktop", "mode": "free"} | parse_arguments(words)
    if given["mode"].lower() != "free":
        raise CourtsideError("a lesson is free play, so it takes no other mode")
    launch = resolve(recording.game.name, given)
    with Supervisor(prepare(launch), log_level="warn", output=sys.stderr) as supervisor:
        coach = supervisor.join(lambda: Coach(launch.game, lesson, player, interval_s))
        executor = SingleThreadedExecutor()
        coach.count = count or coach.count
        executor.add_node(coach)
        write_rows(sys.stdout, [("ball", "outcome", *Mark._fields)])
        while not (coach.is_done or supervisor.stopping.is_set()):
            executor.spin_once(timeout_sec=0.1)
            supervisor.tend()
    if scores := coach.scores:
        print(f"Mean score of {len(scores)}: {sum(scores) / len(scores):.0f}", file=sys.stderr)
    return int(supervisor.failed)
