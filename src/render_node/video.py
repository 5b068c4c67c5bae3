"""Writes pictures to an MP4 file, each at the time that it shows."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from courtside_core.clock import MS
from courtside_core.errors import CourtsideError
from courtside_core.paths import unused
from courtside_core.scene import Pixels
from render_node.gl import Size

_LONGEST_STILL_MS = 1000
# In fragments of a second, so that the file plays even if the node is killed.
_CONTAINER = {
    "movflags": "empty_moov+default_base_moof",
    "frag_duration": "1000000",
    "flush_packets": "1",
}
_ENCODER = {"preset": "veryfast", "tune": "zerolatency", "crf": "21"}


class Video:
    def __init__(self, path: Path, size: Size) -> None:
        """Nothing is overwritten: a restarted node goes on in NAME_2.mp4."""
        self.path = unused(path.with_suffix(""), path.suffix)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self.path.open("xb", buffering=0)
        except OSError as error:
            raise CourtsideError(f"cannot write {self.path}: {error.strerror}") from None
        self._container = av.open(self._file, "w", "mp4", _CONTAINER)
        self._stream = self._container.add_stream("libx264", 30, _ENCODER)
        codec = self._stream.codec_context
        (codec.width, codec.height), codec.time_base = size, Fraction(1, 1000)
        self._last: tuple[int, int] | None = None  # a stamp, and its place in the file, in ms

    def add(self, stamp_ns: int, pixels: Pixels) -> None:
        """A replay's time may stand still or jump; the film goes on."""
        stamp_ms = stamp_ns // MS
        last_ms, at_ms = self._last or (stamp_ms - 1, -1)
        if stamp_ms == last_ms:
            return
        at_ms += stamp_ms - last_ms if 0 < stamp_ms - last_ms < _LONGEST_STILL_MS else 33
        self._last = stamp_ms, at_ms
        frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "rgb24")
        frame.pts = at_ms
        self._container.mux(self._stream.encode(frame))

    def close(self) -> None:
        with self._file, self._container:
            self._container.mux(self._stream.encode())
