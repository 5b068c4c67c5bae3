"""Where frames come from, and the sources that need no ROS driver."""

import itertools
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rcl_interfaces.msg import FloatingPointRange, ParameterDescriptor

from courtside_core.errors import CourtsideError
from courtside_core.rig.camera import INTEGRATION_TIMES_MS, Camera
from courtside_devices.depth.files import files_matching, read_frame
from courtside_devices.depth.frame import DepthFrame
from courtside_devices.depth.mesa import Sr4000
from courtside_ros.node import Node

SILENCE_S = 1.0  # after this long, an input counts as dead
_RETRY_S = 0.25


class Capture(NamedTuple):
    stamp_ns: int
    frame_id: str
    decode: Callable[[], DepthFrame]
    """Called only if someone wants the frame."""


class Source:
    def __init__(self, node: Node, camera: Camera, deliver: Callable[[Capture], None]) -> None:
        self._node, self._camera, self._deliver = node, camera, deliver
        self._failure = ""
        self._open()

    def _open(self) -> None:
        """Raises for what only a change to the rig or the installation can put right."""

    def run(self, stopping: threading.Event) -> None:
        """In a thread of its own, until the event is set."""
        stopping.wait()

    def problems(self) -> list[str]:
        return [self._failure] if self._failure else []

    def _hand_over(self, stamp_ns: int, decode: Callable[[], DepthFrame]) -> None:
        self._failure = ""
        self._deliver(Capture(stamp_ns, self._camera.frame or "", decode))


class Sr4000Source(Source):
    def _open(self) -> None:
        self._device, self._failure = Sr4000(self._camera), "no frame from the SR4000 yet"
        shortest, longest = INTEGRATION_TIMES_MS
        about = ParameterDescriptor(
            description="How long the SR4000 gathers light for each of a frame's four samples, in "
            "milliseconds. Longer is less noisy, but slower and more blurred.",
            floating_point_range=[FloatingPointRange(from_value=shortest, to_value=longest)],
        )
        self._node.declare_parameter("integration_time_ms", self._camera.integration_time_ms, about)

    def run(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            began_ns = self._node.now_ns()
            try:
                frame = self._device.acquire(self._node.get_parameter("integration_time_ms").value)
            except CourtsideError as error:
                self._failure = str(error)
                stopping.wait(_RETRY_S)
            else:
                self._hand_over((began_ns + self._node.now_ns()) // 2, frame.as_depth_frame)
        self._device.close()


class FileSource(Source):
    """Plays its files in a loop."""

    def _open(self) -> None:
        camera = self._camera
        assert camera.file
        depths = files_matching(camera.file)
        colours = files_matching(camera.colour_file) if camera.colour_file else []
        if colours and len(colours) != len(depths):
            raise CourtsideError(
                f"file matches {len(depths)} files, but colour_file matches {len(colours)}"
            )
        self._files = list(itertools.zip_longest(depths, colours))
        self._first = read_frame(*self._files[0], camera.lens)

    def run(self, stopping: threading.Event) -> None:
        due_s = time.monotonic()
        for index, (depth, colour) in itertools.cycle(enumerate(self._files)):
            due_s = max(due_s + 1 / self._camera.rate_hz, time.monotonic())
            if stopping.wait(due_s - time.monotonic()):
                return
            later = partial(read_frame, depth, colour, self._camera.lens)
            self._hand_over(self._node.now_ns(), later if index else lambda: self._first)
