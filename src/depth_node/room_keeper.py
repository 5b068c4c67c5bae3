"""Learns and forgets the empty room on request, and keeps it between runs."""

import hashlib
import os
import threading
import time
from pathlib import Path
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from std_srvs.srv import Trigger

from courtside_core.errors import CourtsideError
from courtside_core.rig.camera import Camera
from courtside_devices.depth.frame import Millimetres
from courtside_ros import topics
from courtside_ros.arguments import find_rig
from courtside_ros.node import Node
from depth_node.cloud import filtered
from depth_node.empty_room import FRAMES_TO_LEARN, EmptyRoom

_LONGEST_SILENCE_S = 2.0


class RoomKeeper:
    """`see` and `background_mm` may be called from a source's own thread."""

    def __init__(self, node: Node, player: int, name: str, camera: Camera) -> None:
        self._node = node
        self.path = _room_file(find_rig(node.launch.arguments.rig), player, camera)
        self.room: EmptyRoom | None = None
        self.problem = ""
        self._seen: list[Millimetres] | None = None
        self._seen_s = 0.0
        self._lock = threading.Lock()
        try:
            self.room = EmptyRoom.load(self.path) if self.path.exists() else None
        except CourtsideError as error:
            self.problem = str(error)
        learn, forget = (
            topics.depth_service(player, f"{v}_empty_room", name) for v in ("learn", "forget")
        )
        # In a group of its own, or no frame would arrive while the reply waits for them.
        node.create_service(Trigger, learn, self._learn, callback_group=ReentrantCallbackGroup())
        node.create_service(Trigger, forget, self._forget)

    @property
    def is_learning(self) -> bool:
        return self._seen is not None

    def see(self, depth_mm: Millimetres) -> None:
        with self._lock:
            if self._seen is not None and len(self._seen) < FRAMES_TO_LEARN:
                self._seen.append(filtered(depth_mm))
                self._seen_s = time.monotonic()

    def background_mm(self, shape: tuple[int, ...]) -> Millimetres | None:
        if (room := self.room) is None:
            return None
        fits = (room.height, room.width) == shape
        self.problem = "" if fits else "the empty room has another image size; learn it again"
        return room.background_mm if fits else None

    async def _learn(self, _: Any, response: Any) -> Any:
        try:
            if self.is_learning:
                raise CourtsideError("the room is being learned already")
            room = EmptyRoom.learn(await self._watch())
            room.save(self.path)
            self.room, self.problem = room, ""
            response.success, response.message = True, str(self.path)
        except CourtsideError as error:
            response.message = str(error)
        return response

    async def _watch(self) -> list[Millimetres]:
        seen: list[Millimetres] = []
        self._seen_s, self._seen = time.monotonic(), seen
        over = Future(executor=self._node.executor)

        def check() -> None:
            if len(seen) == FRAMES_TO_LEARN or time.monotonic() > self._seen_s + _LONGEST_SILENCE_S:
                over.set_result(None)

        timer = self._node.create_timer(0.1, check)
        await over
        self._node.destroy_timer(timer)
        with self._lock:
            self._seen = None
        if len(seen) < FRAMES_TO_LEARN:
            raise CourtsideError("the camera is sending no frames")
        return seen

    def _forget(self, _: Any, response: Any) -> Any:
        try:
            self.path.unlink(missing_ok=True)
            self.room, self.problem, response.success = None, "", True
        except OSError as error:
            response.message = f"cannot remove {self.path}: {error.strerror}"
        return response


def _room_file(rig: Path, player: int, camera: Camera) -> Path:
    """One for each rig file and source, so that no camera is given another's room."""
    source = camera.depth_topic, camera.cloud_topic, camera.address, camera.serial, str(camera.file)
    digest = hashlib.sha256(ascii((str(rig.resolve()), *source)).encode()).hexdigest()[:8]
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")
    return state / "courtside/empty_rooms" / f"{rig.stem}-player{player}-{digest}.json"
