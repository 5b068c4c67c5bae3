"""recorder_node: subscribes only while it records."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from std_srvs.srv import SetBool

from courtside_core.errors import CourtsideError
from courtside_core.names import depth_node_of
from courtside_ros import topics
from courtside_ros.arguments import new_recording_folder
from courtside_ros.main_loop import run_node
from courtside_ros.node import Node
from recorder_node.bag import COMMIT_PERIOD_S, Bag


class RecorderNode(Node):
    _bag: Bag | None = None

    def start(self) -> None:
        super().start()
        self._listening: list[Any] = []
        self._failure = ""
        if self.launch.arguments.record:
            self._open()
        self.create_service(SetBool, topics.RECORD_SERVICE, self._on_request)
        self.create_steady_timer(COMMIT_PERIOD_S, partial(self._safely, Bag.commit))

    def close(self) -> None:
        self._safely(Bag.close)
        self._stop()

    def health(self) -> tuple[list[str], dict[str, object]]:
        problems = [self._failure] if self._failure else []
        return problems, {"recording to": self._bag.folder if self._bag else "nothing"}

    def _on_request(self, request: Any, response: Any) -> Any:
        try:
            bag = self._bag or (self._open() if request.data else None)
            if not request.data:
                self.close()
            response.success = not (bag and self._failure)
            response.message = (self._failure or str(bag.folder)) if bag else "not recording"
        except CourtsideError as error:
            response.success, response.message = False, str(error)
        return response

    def _open(self) -> Bag:
        arguments, players = self.launch.arguments, self.game.rig.players
        folder = (
            Path(arguments.record or new_recording_folder(arguments.study)).expanduser().absolute()
        )
        filmed = (
            n
            for n, player in players.items()
            if player.camera and self.launch.sites.is_here(depth_node_of(n))
        )
        wanted = topics.recorded(
            clouds_of=[n for n in filmed if players[n].seat == "bot" or arguments.record_people]
        )
        try:
            self._bag, self._failure = Bag(folder, wanted), ""
        except OSError as error:
            raise CourtsideError(f"cannot record to {folder}: {error.strerror}") from None
        self._listening = [
            self.subscribe(t, partial(self._write, t.name), raw=True) for t in wanted
        ]
        self.get_logger().info(f"recording to {self._bag.folder}")
        return self._bag

    def _stop(self) -> None:
        bag, self._bag = self._bag, None
        while bag and self._listening:
            self.destroy_subscription(self._listening.pop())

    def _write(self, topic: str, data: bytes) -> None:
        now_ns = self.now_ns()
        self._safely(lambda bag: bag.write(topic, now_ns, data))
        self.counts["messages"] += 1

    def _safely(self, action: Callable[[Bag], None]) -> None:
        try:
            if self._bag:
                action(self._bag)
        except OSError as error:
            assert self._bag
            self._failure = f"recording stopped: {error.strerror}. {self._bag.folder} is kept"
            self._stop()
            self.get_logger().error(self._failure)


def main() -> None:
    run_node(RecorderNode, "recorder")
