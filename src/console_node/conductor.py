"""Plays a study's blocks: sets each condition, records, and turns the referee's reports to rows."""

import json
import queue
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from std_srvs.srv import SetBool

from console_node.attention import Attention
from console_node.desk import Desk
from console_node.remote import Remote
from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_core.state import Event
from courtside_ros import messages, topics
from courtside_ros.node import Node
from courtside_study.protocol import Condition
from courtside_study.records import RECORDINGS
from courtside_study.study import Block

_LONGEST_ANSWER_S = 10.0
_LONGEST_SILENCE_S = 3.0  # physics speaks ten times a second, and takes longer than this to restart
_CHECK_PERIOD_S = 1.0
_HALT = Event(0, "request", subject="reset")

_Settings = dict[str, dict[str, Any]]  # by node and parameter


class Conductor:
    def __init__(self, node: Node, desk: Desk, attention: Attention, remote: Remote) -> None:
        self._node, self._desk, self._attention, self._remote = node, desk, attention, remote
        self._study = desk.study
        self._heard: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._stopping = threading.Event()
        self._commands = node.publisher(topics.COMMANDS)
        node.subscribe(topics.WORLD_EVENTS, self._on_events)

    def run(self, stopping: threading.Event) -> None:
        self._stopping = stopping
        if self._study.was_cut_off:
            self._tidy_up(halt=True)
        while not stopping.is_set():
            with self._desk.changed:
                block = self._desk.changed.wait_for(lambda: self._study.block, 0.25)
            if block:
                self._conduct(block)

    def _on_events(self, message: Any) -> None:
        if self._study.block:
            self._heard.put(message)
        elif any(event.kind == "trial" for event in message.events):  # its halt was never heard
            self._commands.publish(messages.to_event(_HALT))

    def _conduct(self, block: Block) -> None:
        interruption = ""
        try:
            self._play(block)
        except CourtsideError as error:
            interruption = str(error)
        if not self._stopping.is_set():
            self._tidy_up(halt=bool(interruption))
        with self._desk.changed:
            self._desk.problem = interruption and f"The block was interrupted: {interruption}"
            try:
                self._study.finish(interruption)
            except CourtsideError as error:
                self._desk.problem = str(error)

    def _play(self, block: Block) -> None:
        self._attention.watch()
        settings = self._settings(block)
        for node, values in settings.items():
            self._remote.set(node, values)
        self._record(on=False)
        bag = self._record(on=True)
        note = partial(self._note, f"{RECORDINGS}/{Path(bag).name}", self._node.now_ns())
        self._heard = queue.SimpleQueue()
        self._order(block)
        answer_due_s: float | None = time.monotonic() + _LONGEST_ANSWER_S
        check_due_s = time.monotonic() + _LONGEST_SILENCE_S  # by when diagnostics are fresh
        while not (self._stopping.is_set() or self._desk.stop_reason):
            for event in self._next_events():
                if event.kind == "roll_call":  # perhaps from a referee that knows no block
                    answer_due_s = time.monotonic() + _LONGEST_ANSWER_S
                elif (event.kind, event.subject) == ("trial", block.id):
                    note(event)
                elif (event.kind, event.subject) == ("block", block.id):
                    answer_due_s = None
                    if event.part == "stopped":
                        raise CourtsideError("play was quit, reset or changed")
                    if event.part == "done":
                        return self._check(settings)
            if answer_due_s and time.monotonic() > answer_due_s:
                raise CourtsideError("the referee is not running it")
            if time.monotonic() > check_due_s:
                self._check(settings)
                check_due_s = time.monotonic() + _CHECK_PERIOD_S
        raise CourtsideError(self._desk.stop_reason or "the console stopped")

    def _settings(self, block: Block) -> _Settings:
        settings: _Settings = {}
        for person, run in block.runs:
            name, condition = f"player{run.player}", self._study.condition(block.step, run)
            seat = self._node.game.rig.players[run.player]
            if seat.display:
                settings[f"{name}_render"] = condition.display | {
                    "quality": self._study.protocol.quality,
                    "eye_distance_m": person.eye_distance_mm / 1000,
                    "test_picture": False,
                }
            elif run.level:
                raise CourtsideError(f"the rig gives {name} no display to show a condition on")
            if seat.seat != "external":
                own = {f"{name}.{key}": value for key, value in condition.tracking.items()}
                settings.setdefault("tracker", {}).update(own)
            elif condition.tracking != Condition().tracking:
                raise CourtsideError(f"{name} is external, so its tracking cannot be impaired")
        return settings

    def _order(self, block: Block) -> None:
        person, run = block.runs[0]
        task = self._study.protocol.tasks[block.step.play]
        order = {"id": block.id, "task": task, "left_handed": person.hand == "left"}
        self._send(Event(0, "request", run.player, "block", json.dumps(order)))

    def _next_events(self) -> list[Event]:
        for _ in range(round(_LONGEST_SILENCE_S / 0.25)):
            with suppress(queue.Empty):
                return list(map(messages.from_event, self._heard.get(timeout=0.25).events))
            if self._stopping.is_set():
                return []
        raise CourtsideError("physics fell silent")

    def _check(self, settings: _Settings) -> None:
        """A script, a menu or a restart could change the condition under the player."""
        if self._attention.watch().of("recorder").get("recording to") == "nothing":
            raise CourtsideError("the recording stopped")
        for node, wanted in settings.items():
            found = self._remote.values(node)
            for name in (name for name in wanted if found.get(name) != wanted[name]):
                raise CourtsideError(f"{node}'s {name} changed to {found.get(name)}")

    def _note(self, bag: str, bag_began_ns: int, trial: Event) -> None:
        values = json.loads(trial.part)
        began_ns, ended_ns = values.pop("began_ns"), values.pop("ended_ns")
        times = {
            "bag_time_s": round((began_ns - bag_began_ns) / SECOND, 2),
            "stamp_s": round(began_ns / SECOND, 3),
            "duration_s": round((ended_ns - began_ns) / SECOND, 3),
        }
        quality = self._attention.watch().quality(trial.player, began_ns, ended_ns)
        with self._desk.changed:
            self._study.note_trial(trial.player, times | values | quality, bag)

    def _tidy_up(self, *, halt: bool) -> None:
        """As far as the other nodes allow. The next block sets everything again."""
        with suppress(CourtsideError):
            self._record(on=False)
        with suppress(CourtsideError):
            if halt:
                self._send(_HALT)
        for number, player in self._node.game.rig.players.items():
            tracking = {f"player{number}.{k}": v for k, v in Condition().tracking.items()}
            with suppress(CourtsideError):
                if player.seat != "external":
                    self._remote.set("tracker", tracking)
                if player.display:
                    self._remote.set(f"player{number}_render", Condition().display)

    def _record(self, *, on: bool) -> str:
        return self._remote.ask(topics.RECORD_SERVICE, SetBool, data=on)

    def _send(self, command: Event) -> None:
        """After a restart, physics may take seconds to be found, and would not hear till then."""
        give_up_s = time.monotonic() + _LONGEST_ANSWER_S
        while not self._commands.get_subscription_count():
            if time.monotonic() > give_up_s or self._stopping.wait(0.05):
                raise CourtsideError("physics is not listening")
        self._commands.publish(messages.to_event(command))
