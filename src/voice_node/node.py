"""voice_node: a player's microphone in; `said` commands out. No sound leaves it."""

import queue
import threading
from contextlib import suppress
from typing import Any

from courtside_core.errors import CourtsideError
from courtside_core.state import Event
from courtside_devices.utterances import RATE_HZ
from courtside_devices.voice import Recogniser
from courtside_ros import messages, topics
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node

_MOST_WAITING = 100  # blocks of sound


class VoiceNode(Node):
    _stream: Any = None

    def start(self) -> None:
        super().start()
        self._player = self.own_player()
        microphone = self.game.rig.players[self._player].microphone
        if microphone is None:
            raise CourtsideError(f"the rig gives player{self._player} no microphone")
        self._recogniser = Recogniser(self.game.words)
        self._commands = self.publisher(topics.COMMANDS)
        self._blocks: queue.Queue[bytes] = queue.Queue(_MOST_WAITING)
        self._last_word = ""
        self._stream = self._open(microphone.device)

    def work(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            with suppress(queue.Empty):
                for word in self._recogniser.hear(self._blocks.get(timeout=0.1)):
                    self._commands.publish(messages.to_event(Event(0, "said", self._player, word)))
                    self._last_word = word

    def close(self) -> None:
        if self._stream:
            self._stream.close()

    def health(self) -> tuple[list[str], dict[str, object]]:
        problems = [] if self._stream.active else ["the microphone has stopped"]
        return problems, {"last command": self._last_word}

    def _open(self, device: str | None) -> Any:
        try:
            import sounddevice  # which loads PortAudio, and looks for devices
        except OSError:
            raise CourtsideError("a microphone needs PortAudio; install libportaudio2") from None
        try:
            stream = sounddevice.RawInputStream(RATE_HZ, 0, device, 1, "int16", callback=self._keep)
            stream.start()
        except (sounddevice.PortAudioError, ValueError) as error:
            inputs = "; ".join(
                d["name"] for d in sounddevice.query_devices() if d["max_input_channels"]
            )
            reason = f"{error}. The inputs are: {inputs}" if inputs else "there is none"
            raise CourtsideError(
                f"cannot open player{self._player}'s microphone: {reason}"
            ) from None
        return stream

    def _keep(self, block: Any, *_: Any) -> None:
        with suppress(queue.Full):
            self._blocks.put_nowait(bytes(block))


def main() -> None:
    run_node(VoiceNode, "voice")
