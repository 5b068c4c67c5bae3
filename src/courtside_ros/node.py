"""What every Courtside node has: its game, guarded subscriptions and diagnostics."""

import statistics
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import rclpy.node
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.clock import Clock
from rclpy.clock_type import ClockType
from rclpy.event_handler import PublisherEventCallbacks
from rclpy.publisher import Publisher
from rclpy.subscription import Subscription
from rclpy.timer import Timer

from courtside_core.activity import Onlooker, Performer
from courtside_core.clock import FARTHEST_AHEAD_NS, LEAST_JUMP_NS, MS
from courtside_core.errors import CourtsideError, one_line
from courtside_ros import messages, topics, wire
from courtside_ros.arguments import Launch, described, resolve
from courtside_ros.lane import Lane
from courtside_ros.topics import Topic
from courtside_sports.game import Game

_QUIET_S = 10.0  # between two log lines about one topic's bad input


class TimeWentBack(Exception):
    """The main loop answers this with a new node."""


class Node(rclpy.node.Node):
    """A subclass builds itself in `start`, so that a failure there still leaves DDS cleanly."""

    launch: Launch
    game: Game
    live_arguments: tuple[str, ...] = ()
    """The launch arguments that may be set again, as this node's parameters."""
    follows_time_back = False
    """Unless a node says so, or only shows a replay, it starts afresh when its clock jumps back."""
    is_replaying = False
    keeps_own_clock = False
    """Every other node of a game takes its time from the host that runs physics."""
    clock_offset_ns = 0
    hurried: tuple[Subscription | Timer, ...] = ()
    _qos_events: Lane | None = None

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._ages_ns: defaultdict[str, list[int]] = defaultdict(list)
        self.counts: Counter[str] = Counter()
        """Whatever is counted here shows in /diagnostics as a rate."""
        self._refusals: dict[str, tuple[float, str]] = {}
        self._reported_s = time.monotonic()
        self._latest_ns = 0
        self._is_simulated = self.get_parameter("use_sim_time").value  # quicker than any lookup
        self.add_post_set_parameters_callback(self._note_the_clock)

    def start(self) -> None:
        about = "Show a recorded game: a bag, or /session to wait for one that is playing."
        if source := self._fixed_parameter("replay", "", about):
            from courtside_ros import replay  # which loads the bag reader

            given = {n: self._fixed_parameter(n, "", a) for n, a in replay.described().items()}
            self.launch = replay.resolve(replay.session_from(source, self), given)
            self.is_replaying = self.follows_time_back = True
        else:
            activity = self._fixed_parameter("activity", "table_tennis", "The activity to play.")
            given = {n: self._fixed_parameter(n, "", a) for n, a in described(activity).items()}
            self.launch = resolve(activity, given)
            while self.now_ns() == 0:  # simulated time, and /clock has yet to speak
                rclpy.spin_once(self, timeout_sec=0.1)
        self.game = self.launch.game
        if not (self.keeps_own_clock or self.launch.sites.is_here("physics")):
            self._join_the_timeline()
        self._diagnostics = self.publisher(topics.DIAGNOSTICS)
        # The default group would shut out the QoS events that a report polls.
        self.create_steady_timer(1.0, self._report, callback_group=ReentrantCallbackGroup())

    work: Callable[[threading.Event], None] | None = None
    """A node with a loop of its own runs it here, until the event is set. ROS spins beside it."""

    def close(self) -> None:
        """Release what `start` took. It runs even if `start` failed half way."""

    def health(self) -> tuple[list[str], dict[str, object]]:
        """What is wrong now, and any values worth showing."""
        return [], {}

    def now_ns(self) -> int:
        now_ns = self.get_clock().now().nanoseconds if self._is_simulated else time.time_ns()
        now_ns += self.clock_offset_ns
        if now_ns < self._latest_ns - LEAST_JUMP_NS and not self.follows_time_back:
            raise TimeWentBack
        self._latest_ns = max(self._latest_ns, now_ns)
        return now_ns

    def note_age(self, stage: str, age_ns: int) -> None:
        """How long after its capture something got this far. /diagnostics shows the median."""
        self._ages_ns[stage].append(age_ns)

    def create_steady_timer(
        self, period_s: float, callback: Callable[[], object], **options: Any
    ) -> Timer:
        """It goes on while a bag is paused."""
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        return self.create_timer(period_s, callback, clock=steady, **options)

    def hurry(self, *entities: Subscription | Timer) -> None:
        """During `start`, for a node that gets a message every tick: these get a thread apart."""
        self.hurried += entities
        for entity in entities:
            if entity.callback_group is self.default_callback_group:
                entity.callback_group = ReentrantCallbackGroup()  # or threads shut each other out
        # Waiting for a subscription's QoS events would wake this executor on its every message.
        events = [event for each in self.hurried for event in getattr(each, "event_handlers", ())]
        self._qos_events = Lane(self.context, events)

    @property
    def subscriptions(self) -> Iterator[Subscription]:
        return (each for each in super().subscriptions if each not in self.hurried)

    @property
    def timers(self) -> Iterator[Timer]:
        return (each for each in super().timers if each not in self.hurried)

    @property
    def waitables(self) -> Iterator[Any]:
        polled = self._qos_events.waitables if self._qos_events else ()
        return (each for each in super().waitables if each not in polled)

    def own_player(self, *, may_spectate: bool = False) -> int:
        player = self._fixed_parameter("player", "1", "The player that this node serves: 1 or 2.")
        if player not in ("1", "2") and not (may_spectate and player == "0"):
            raise CourtsideError(f"player: should be 1 or 2 (got '{player}')")
        return int(player)

    def publisher(self, topic: Topic) -> Publisher:
        # Each event handler would be one more thing for the executor to poll on every message.
        no_events = PublisherEventCallbacks(use_default_callbacks=False)
        return self.create_publisher(topic.type, topic.name, topic.qos, event_callbacks=no_events)

    def subscribe(
        self, topic: Topic, callback: Callable[[Any], None], *, raw: bool = False, **how: Any
    ) -> Subscription:
        """Bad input is refused, and the node carries on."""
        is_timed = topic.type in topics.ON_THE_TIMELINE and topic != topics.BALL_LAUNCH
        is_timed &= not self.is_replaying  # a bag may overtake its /clock when it jumps

        def guarded(data: bytes) -> None:
            try:
                if is_timed and wire.decode_stamp(data) > self.now_ns() + FARTHEST_AHEAD_NS:
                    raise CourtsideError("it is stamped in the future")
                callback(data if raw else wire.decode(data, topic.type))
            except CourtsideError as error:
                self.refuse(topic.name, str(error))

        return self.create_subscription(topic.type, topic.name, guarded, topic.qos, raw=True, **how)

    def keep_informed(self, performers: list[Performer], lock: threading.Lock) -> None:
        """Pass the world and the match to performers that another thread moves."""
        onlookers = [performer for performer in performers if isinstance(performer, Onlooker)]

        def on_ball(data: bytes) -> None:
            ball = wire.decode_ball(data)
            with lock:
                for performer in performers:
                    performer.see(ball)

        def on_match(message: Any) -> None:
            match = messages.from_match_state(message)
            with lock:
                for performer in performers:
                    performer.hear(match)

        def on_world(message: Any) -> None:
            world = messages.from_world_state(message)
            with lock:
                for onlooker in onlookers:
                    onlooker.watch(world)

        if onlookers:
            self.subscribe(topics.WORLD_STATE, on_world)
        self.subscribe(topics.BALL_STATE, on_ball, raw=True)
        self.subscribe(topics.EVERY_MATCH_STATE, on_match)

    def refuse(self, source: str, reason: str) -> None:
        self.counts["refusals"] += 1
        now_s = time.monotonic()
        if source not in self._refusals or now_s - self._refusals[source][0] > _QUIET_S:
            self._refusals[source] = now_s, f"refused input on {source}: {one_line(reason)}"
            self.get_logger().warning(self._refusals[source][1])

    def own_camera(self) -> str:
        return self._fixed_parameter("camera", "", "One of the player's more_cameras, or none.")

    def _note_the_clock(self, _: object) -> None:
        self._is_simulated = self.get_parameter("use_sim_time").value

    def _join_the_timeline(self) -> None:
        heard = threading.Event()

        def on_offset(offset: Any) -> None:
            self.clock_offset_ns = messages.from_time(offset)
            heard.set()

        self.subscribe(topics.CLOCK_OFFSET.at(self.launch.sites.host), on_offset)
        while not heard.is_set():
            rclpy.spin_once(self, timeout_sec=0.1)
        self._latest_ns = 0

    def _fixed_parameter(self, name: str, default: str, description: str) -> str:
        fixed = name not in self.live_arguments
        about = ParameterDescriptor(description=description, read_only=fixed, dynamic_typing=True)
        return str(self.declare_parameter(name, default, about).value)

    def _report(self) -> None:
        now_s = time.monotonic()
        elapsed_s, self._reported_s = now_s - self._reported_s, now_s
        if self._qos_events:
            self._qos_events.drain()
        problems, values = self.health()
        problems += [
            line for at_s, line in list(self._refusals.values()) if now_s - at_s < _QUIET_S
        ]
        for name, count in list(self.counts.items()):
            values[f"{name} per second"] = round(count / elapsed_s, 1)
            self.counts[name] -= count
        ages_ns, self._ages_ns = self._ages_ns, defaultdict(list)
        for stage, each_ns in list(ages_ns.items()):
            values[f"{stage}, ms"] = round(statistics.median(each_ns or [0]) / MS, 2)
        status = DiagnosticStatus(
            level=DiagnosticStatus.WARN if problems else DiagnosticStatus.OK,
            name=self.get_name(),
            message="; ".join(problems) or "ok",
            hardware_id="courtside",
            values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
        )
        header = messages.to_header(self.now_ns(), "")
        self._diagnostics.publish(DiagnosticArray(header=header, status=[status]))
