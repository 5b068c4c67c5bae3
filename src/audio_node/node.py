"""audio_node: foresees contacts as a renderer does, so that each is heard when it is seen."""

import threading
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from audio_node.listener import Listener
from courtside_core.clock import MS, SECOND, JumpWatch, tick_at_or_before
from courtside_core.compiled import compiling
from courtside_core.cues import Cues
from courtside_core.names import frame_of
from courtside_core.rig.sound import Sound
from courtside_core.sound import Clip
from courtside_core.state import Event, MatchState
from courtside_ros import messages, topics
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node
from courtside_ros.tf_listener import TfListener
from courtside_ros.world_view import WorldView

_STEP_NS = 10 * MS
_SLOW_STEP_S = 0.05


class AudioNode(Node):
    follows_time_back = True

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._listeners: list[Listener] = []

    def start(self) -> None:
        super().start()
        with compiling():
            self._stand_in, self._frames = self.game.world(), TfListener(self).frames
        self._sounds, self._cues = self.game.sounds(), Cues()
        self._time = JumpWatch()
        self._match: MatchState | None = None
        self._logged: list[str] = []
        self._open_outputs()
        delays_ns = (each.device.delay_ns for each in self._listeners if each.device)
        self._ahead_ns = max(delays_ns, default=0) + _STEP_NS
        self._view = WorldView(self)
        self.subscribe(topics.WORLD_EVENTS, self._on_events)
        self.subscribe(topics.EVERY_MATCH_STATE, self._on_match)
        self.subscribe(topics.SPEECH, lambda words: self._say(words.data))
        self.hurry(*self.subscriptions, self.create_timer(_STEP_NS / SECOND, self._look_ahead))

    def work(self, stopping: threading.Event) -> None:
        while not stopping.wait(_SLOW_STEP_S):
            for listener in self._listeners:
                listener.keep_up()

    def close(self) -> None:
        for listener in self._listeners:
            listener.close()

    def health(self) -> tuple[list[str], dict[str, object]]:
        problems: list[str] = []
        values: dict[str, object] = {}
        for listener in self._listeners:
            name = f"player{listener.player}"
            problems += [f"{name}: {problem}" for problem in list(listener.problems.values())]
            if device := listener.device:
                values[f"{name} output delay, ms"] = round(device.delay_ns / MS, 1)
                values[f"{name} gaps"] = device.gaps
            if wav := listener.wav:
                values |= {f"{name} wav": wav.path, f"{name} wav start, ns": wav.start_ns}
        for problem in set(problems).difference(self._logged):
            self.get_logger().warning(problem)
        self._logged = problems
        return problems, values

    def _open_outputs(self) -> None:
        aloud, folder = self.launch.sound_outputs, self.launch.arguments.wav
        for number, player in self.game.rig.players.items():
            if number in aloud or folder:
                self._listeners.append(Listener(number, player.sound or Sound(), self.now_ns))
            if number in aloud:
                self._listeners[-1].open_device()
            if folder:
                self._listeners[-1].open_wav(Path(folder).expanduser().absolute())

    def _look_ahead(self) -> None:
        now_ns = self.now_ns()
        if self._time.went_back(now_ns):
            self._cues = Cues()
        self._stand_in.restore(self._view.snapshot(now_ns))
        track = partial(self._frames.track, predict=True)
        self._play(self._stand_in.advance(tick_at_or_before(now_ns + self._ahead_ns), track))
        self._cues.watch(self._stand_in.snapshot())

    def _on_events(self, message: Any) -> None:
        self._play([messages.from_event(event) for event in message.events])

    def _play(self, events: Iterable[Event]) -> None:
        for cue in self._cues.fresh(events):
            for listener in self._listeners:
                if clip := self._sounds.clip(cue, listener.player):
                    listener.hear(
                        self._as_on_tf(clip, listener.player), cue.event.stamp_ns, self._frames
                    )
                    self.counts["sounds"] += 1

    def _as_on_tf(self, clip: Clip, player: int) -> Clip:
        """If the world has moved a station, TF still has the head where the station was placed."""
        moved = self._view.snapshot(self.now_ns()).bodies.get(frame_of(player, "station"))
        if moved is None or clip.position is None:
            return clip
        placed_from_moved = self.game.arena_from_station(player) @ moved.inverse()
        return clip._replace(position=placed_from_moved.apply(clip.position))

    def _on_match(self, message: Any) -> None:
        """The first state is the latched one, and may be long past."""
        before, self._match = self._match, messages.from_match_state(message)
        if before:
            self._say(self._sounds.announcement(before, self._match))

    def _say(self, call: str) -> None:
        if call.strip():
            for listener in self._listeners:
                listener.unspoken = self.game.rig.with_names(call)


def main() -> None:
    run_node(AudioNode, "audio")
