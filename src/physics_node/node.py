"""physics_node: stamped inputs in; committed events and provisional state out."""

import math
import os
from functools import partial
from typing import Any

from courtside.msg import Events
from sensor_msgs.msg import JoyFeedback
from std_msgs.msg import String

from courtside_core.clock import MS, SECOND
from courtside_core.compiled import compiling
from courtside_core.errors import CourtsideError
from courtside_core.names import ARENA, PLAYERS
from courtside_core.perception import Perception
from courtside_core.pose import Transform
from courtside_core.state import BallState, Event, Snapshot
from courtside_core.timeline import Committed, Timeline
from courtside_ros import messages, topics, wire
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node
from courtside_ros.session import to_session
from physics_node.haptics import Haptics
from physics_node.poses import Poses

STATE_PERIOD_NS = SECOND // 30
_HEARTBEAT_NS = 100 * MS
_IDLE_STEP_NS = 12 * MS  # a little over a tracker's period, so it only runs when /tf is silent
_STALL_NS = 60 * MS
_OLDEST_PRESS_NS = 60 * SECOND
_SESSION_PERIOD_S = 2.0  # repeated, because a bag that is played from an offset skips the first


class PhysicsNode(Node):
    def start(self) -> None:
        super().start()
        game = self.game
        with compiling():
            self._world, self._stand_in = game.world(), game.world()
            self._poses = Poses(self, self._on_pose)
        self._frames = self._poses.frames
        self._stepped_ns = self._patient_until_ns = self._alert_until_ns = self.now_ns()
        self._state_due_ns = self._heartbeat_due_ns = self._worst_lag_ns = 0
        self._framed_ns = self._shown_ns = 0
        lateness_ns = round(game.rig.lateness_limit_ms * MS)
        self._timeline = Timeline(self._world, self._frames, lateness_ns, self._stepped_ns)
        self._foreseen: list[Event] = []
        self._held_buttons: dict[int, set[int]] = {player: set() for player in PLAYERS}
        self._perception = game.rig.perception and Perception(game.rig.perception, game.random(3))
        self._haptics = Haptics(game.sounds())

        self._states = self.publisher(topics.BALL_STATE)
        self._bodies = self.publisher(topics.WORLD_STATE)
        self._tf = self.publisher(topics.TF)
        self._contacts = self.publisher(topics.BALL_CONTACTS)
        self._events = self.publisher(topics.WORLD_EVENTS)
        self._journal = self.publisher(topics.JOURNAL)
        self._paths = self.publisher(topics.BALL_PATH)
        self._pulses = {player: self.publisher(topics.HAPTICS.of(player)) for player in PLAYERS}
        self._perceived = self._perception and self.publisher(topics.BALL_PERCEIVED)
        self.publisher(topics.TF_STATIC).publish(wire.encode_transforms(game.static_transforms()))
        sessions = self.publisher(topics.SESSION)
        announce = partial(sessions.publish, String(data=to_session(game, self.launch.given)))
        announce()
        self.create_steady_timer(_SESSION_PERIOD_S, announce)
        self._journal.publish(messages.to_event(Event(self._timeline.committed_ns, "began")))
        self.subscribe(topics.BALL_LAUNCH, self._on_launch)
        self.subscribe(topics.COMMANDS, self._on_command)
        for player in PLAYERS:
            self.subscribe(topics.JOY.of(player), partial(self._on_joy, player))
        self._idle = self.create_timer(_IDLE_STEP_NS / SECOND, self._catch_up)
        self.hurry(*self.subscriptions, self._idle)

    def health(self) -> tuple[list[str], dict[str, object]]:
        missing = sorted(self._world.frames.keys() - self._timeline.tracked)
        lag_ms = round((self._stepped_ns - self._timeline.committed_ns) / MS, 1)
        worst_ms, self._worst_lag_ns = round(self._worst_lag_ns / MS, 1), 0
        facts: dict[str, object] = {"commit lag, ms": lag_ms, "worst commit lag, ms": worst_ms}
        return [f"{frame} is not on TF" for frame in missing], facts

    def _on_launch(self, message: Any) -> None:
        ball, frame = messages.from_ball(message), message.header.frame_id or ARENA
        arena_from_frame = self._frames.pose(frame, ball.stamp_ns or self.now_ns())
        if arena_from_frame is None:
            raise CourtsideError(f"the frame '{frame}' is not connected to '{ARENA}'")
        self._submit(Event(ball.stamp_ns, "launch", ball=ball.moved(arena_from_frame).checked()))

    def _on_command(self, message: Any) -> None:
        if message.player > len(PLAYERS):
            raise CourtsideError("a command's player must be 0, 1 or 2")
        self._submit(messages.from_event(message))

    def _on_joy(self, player: int, joy: Any) -> None:
        stamp_ns = messages.from_time(joy.header.stamp)
        if stamp_ns and abs(stamp_ns - self.now_ns()) > _OLDEST_PRESS_NS:
            raise CourtsideError("the buttons are stamped over a minute from now")
        if not (set(joy.buttons) <= {0, 1} and all(map(math.isfinite, joy.axes))):
            raise CourtsideError("buttons must be 0 or 1, and axes finite")
        held = {button for button, is_down in enumerate(joy.buttons[:32]) if is_down}
        pressed, self._held_buttons[player] = held - self._held_buttons[player], held
        for button in sorted(pressed):
            self._submit(Event(0, "press", player, str(button)))

    def _submit(self, command: Event) -> None:
        self._catch_up()  # or "the next free tick" could lie a whole idle step in the past
        self._timeline.submit(command)
        self._catch_up()

    def _on_pose(self) -> None:
        """Looking for more costs as much as a step, so it waits until a frame seems late."""
        if self._timeline.may_be_late(self.now_ns() + _IDLE_STEP_NS):
            self._catch_up()
        else:
            self._step(is_caught_up=True)

    def _catch_up(self) -> None:
        self._step(is_caught_up=self._poses.catch_up())

    def _step(self, *, is_caught_up: bool) -> None:
        now_ns = self.now_ns()
        # After a stall of the whole process, the samples that look late are still on their way in.
        if now_ns - self._stepped_ns > _STALL_NS or not is_caught_up:
            self._patient_until_ns = now_ns + 2 * _STALL_NS
        self._stepped_ns = now_ns
        self._worst_lag_ns = max(self._worst_lag_ns, now_ns - self._timeline.committed_ns)
        done = self._timeline.advance(now_ns, may_give_up=now_ns > self._patient_until_ns)
        self._publish_state(now_ns, done.events)
        self._publish_committed(now_ns, done)
        if self._perception and self._perceived:
            for ball in self._perception.noticed_by(now_ns):
                self._perceived.publish(wire.encode_ball(ball))
        self._plan_next_step(now_ns)

    def _plan_next_step(self, now_ns: int) -> None:
        """On every pose while a ball may be about to touch something, and else with the state."""
        wait_ns = _IDLE_STEP_NS
        if now_ns >= self._alert_until_ns:
            if self._perception or self._timeline.is_eventful(self._stand_in, self._state_due_ns):
                self._alert_until_ns = self._state_due_ns
            else:
                self._poses.rest()
                wait_ns = max(self._state_due_ns - self.now_ns(), MS)
        self._idle.timer_period_ns = wait_ns
        self._idle.reset()

    def _publish_state(self, now_ns: int, committed: list[Event]) -> None:
        told = self._publish_outcomes(committed)
        world, foreseen = self._timeline.foresee(self._stand_in, now_ns)
        changed = _balls_in(committed + self._foreseen + foreseen)
        self._foreseen = foreseen
        is_due = now_ns >= self._state_due_ns
        told -= _balls_in(foreseen)
        self._publish_balls(
            [b for b in world.balls if (is_due or b.id in changed) and b.id not in told]
        )
        for player, intensity in self._haptics.changes(now_ns, committed + foreseen, world).items():
            pulse = JoyFeedback(type=JoyFeedback.TYPE_RUMBLE, intensity=intensity)
            self._pulses[player].publish(pulse)
        if is_due:
            self._state_due_ns = now_ns + STATE_PERIOD_NS - now_ns % STATE_PERIOD_NS
            if world.bodies:
                self._bodies.publish(messages.to_world_state(now_ns, world))
            self._publish_frames(world)
        for ball in world.balls:
            if ball.id in changed and not ball.held_by and self._paths.get_subscription_count():
                path = self._world.forecast(ball).tolist()
                self._paths.publish(wire.encode_path(ball.stamp_ns, path))

    def _publish_outcomes(self, committed: list[Event]) -> set[int]:
        """A stroke's ball need not wait for the look ahead, unless a later state has gone out."""
        if not (changed := _balls_in(committed)):
            return set()
        removed = [event.ball for event in committed if event.ball and event.ball.removed]
        balls = self._world.snapshot().balls
        news = [ball for ball in balls if ball.id in changed and ball.stamp_ns > self._shown_ns]
        self._publish_balls(removed + news)
        return {ball.id for ball in news}

    def _publish_frames(self, world: Snapshot) -> None:
        bodies = [(name, pose) for name, pose in world.bodies.items() if name.startswith("world/")]
        if bodies and world.stamp_ns > self._framed_ns:
            self._framed_ns = world.stamp_ns
            links = [Transform(world.stamp_ns, ARENA, *body) for body in bodies]
            self._tf.publish(wire.encode_transforms(links))

    def _publish_balls(self, balls: list[BallState]) -> None:
        for ball in balls:
            self._states.publish(wire.encode_ball(ball))
        if balls:
            os.sched_yield()  # a renderer may have woken on this core
        for ball in balls:
            self._shown_ns = max(self._shown_ns, ball.stamp_ns)
            self.counts["ball states"] += 1
            if self._perception:
                self._perception.show(ball)

    def _publish_committed(self, now_ns: int, done: Committed) -> None:
        for event in done.events:
            if event.kind == "contact" and event.ball:
                self._contacts.publish(messages.to_contact(event, event.ball))
        for entry in done.journal:
            self._journal.publish(messages.to_event(entry))
        if done.events or now_ns >= self._heartbeat_due_ns:
            self._heartbeat_due_ns = now_ns + _HEARTBEAT_NS
            header = messages.to_header(self._timeline.committed_ns)
            events = [messages.to_event(event) for event in done.events]
            self._events.publish(Events(header=header, events=events))


def _balls_in(events: list[Event]) -> set[int]:
    return {event.ball.id for event in events if event.ball}


def main() -> None:
    run_node(PhysicsNode, "physics")
