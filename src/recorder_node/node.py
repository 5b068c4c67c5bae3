"""recorder_node: subscribes only while it records."""

from functools import partial
from pathlib import Path
from typing import Any

from std_srvs.srv import SetBool

from courtside_core.errors import CourtsideError
from courtside_ros import topics
from courtside_ros.arguments import new_recording_folder
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node
from courtside_ros.topics import Topic
from recorder_node.bag import Bag

_ALWAYS = (
    topics.TF._replace(qos=topics.reliable(1000)),
    topics.TF_STATIC,
    topics.BALL_STATE,
    topics.BALL_LAUNCH,
    topics.BALL_CONTACTS,
    topics.WORLD_STATE,
    topics.WORLD_EVENTS,
    topics.JOURNAL,
    topics.MATCH_STATE,
    topics.DIAGNOSTICS,
)


class RecorderNode(Node):
    _bag: Bag | None = None

    def start(self) -> None:
        super().start()
        self._listening: list[Any] = []
        self._failure = ""
        if self.launch.arguments.record:
            self._open()
        self.create_service(SetBool, topics.RECORD_SERVICE, self._on_request)

    def close(self) -> None:
        if bag := self._stop():
            bag.close()

    def health(self) -> tuple[list[str], dict[str, object]]:
        problems = [self._failure] if self._failure else []
        return problems, {"recording to": self._bag.folder if self._bag else "nothing"}

    def _on_request(self, request: Any, response: Any) -> Any:
        try:
            bag = self._bag or (self._open() if request.data else None)
            if not request.data:
                self.close()
            response.success, response.message = True, str(bag.folder) if bag else "not recording"
        except (CourtsideError, OSError) as error:
            response.success, response.message = False, str(error)
        return response

    def _wanted(self) -> list[Topic]:
        wanted = [*_ALWAYS, topics.BALL_PERCEIVED] if self.game.rig.perception else [*_ALWAYS]
        for number, player in self.game.rig.players.items():
            wanted.append(topics.JOY.of(number))
            if player.camera and (player.seat == "bot" or self.launch.arguments.record_people):
                wanted.append(topics.POINTS.of(number))
        return wanted

    def _open(self) -> Bag:
        given = self.launch.arguments
        folder = Path(given.record or new_recording_folder(given.study)).expanduser().absolute()
        wanted = self._wanted()
        try:
            self._bag, self._failure = Bag(folder, wanted), ""
        except OSError as error:
            raise CourtsideError(f"cannot record to {folder}: {error.strerror}") from None
        self._listening = [
            self.subscribe(t, partial(self._write, t.name), raw=True) for t in wanted
        ]
        self.get_logger().info(f"recording to {self._bag.folder}")
        return self._bag

    def _stop(self) -> Bag | None:
        bag, self._bag = self._bag, None
        while bag and self._listening:
            self.destroy_subscription(self._listening.pop())
        return bag

    def _write(self, topic: str, data: bytes) -> None:
        try:
            if self._bag:
                self._bag.write(topic, self.now_ns(), data)
                self.counts["messages"] += 1
        except OSError as error:
            self._stop()
            self._failure = f"recording stopped: {error.strerror}"
            self.get_logger().error(self._failure)


def main() -> None:
    run_node(RecorderNode, "recorder")
