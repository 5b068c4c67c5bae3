"""One player's ears: what reaches them, when, and on which outputs."""

from collections.abc import Callable
from pathlib import Path

from audio_node.outputs import Device, WavFile
from audio_node.placing import SOUND_M_S, for_headphones, for_speakers, from_nowhere
from audio_node.speech import speak
from courtside_core.clock import SECOND, to_ns
from courtside_core.errors import CourtsideError
from courtside_core.frames import FrameTree
from courtside_core.names import frame_of
from courtside_core.pose import Floats, Pose
from courtside_core.rig.sound import Sound
from courtside_core.sound import RATE_HZ, Clip
from courtside_core.vectors import norm

_STANDING = Pose((0.0, 0.0, 1.6))  # the head of a player whose own is not tracked


class Listener:
    """An output that fails is dropped and noted in `problems`, and the others carry on."""

    def __init__(self, player: int, sound: Sound, now_ns: Callable[[], int]) -> None:
        self.player = player
        self.device: Device | None = None
        self.wav: WavFile | None = None
        self.problems: dict[str, str] = {}
        self.unspoken = ""
        """A call waits here for the one before to end, unless a newer takes its place."""
        self._sound = sound
        self._now_ns = now_ns
        self._speaking_ns = range(0)

    def open_device(self) -> None:
        try:
            self.device = Device(self._sound, self._now_ns)
        except CourtsideError as error:
            self.problems["device"] = str(error)

    def open_wav(self, folder: Path) -> None:
        try:
            self.wav = WavFile(folder / f"player{self.player}", self._now_ns())
        except OSError as error:
            raise CourtsideError(f"cannot write a WAV in {folder}: {error.strerror}") from None

    def hear(self, clip: Clip, stamp_ns: int, frames: FrameTree) -> None:
        if clip.position is None:
            self._play(stamp_ns, from_nowhere(clip.samples))
            return
        station = frames.pose(frame_of(self.player, "station"), stamp_ns) or Pose()
        head = frames.pose(frame_of(self.player, "head"), stamp_ns) or station @ _STANDING
        place = for_headphones
        if self._sound.through == "speakers":
            head, place = Pose(head.position, station.orientation), for_speakers
        from_head = head.inverse().apply(clip.position)
        self._play(stamp_ns + to_ns(norm(from_head) / SOUND_M_S), place(clip.samples, from_head))

    def keep_up(self) -> None:
        """The slow part: speech and the file."""
        if self.unspoken and self._sound.speech and self._now_ns() not in self._speaking_ns:
            call, self.unspoken = self.unspoken, ""
            self._say(call)
        if self.device and not self.device.is_playing:
            self.problems["device"] = "no sound: the device has stopped"
        try:
            if self.wav:
                self.wav.keep_up(self._now_ns())
        except (OSError, CourtsideError) as error:
            self.wav, self.problems["wav"] = None, f"the WAV has ended: {error}"

    def close(self) -> None:
        if self.device:
            self.device.close()
        if self.wav:
            self.wav.close(self._now_ns())

    def _say(self, call: str) -> None:
        try:
            samples = speak(call, self._sound.voice)
        except CourtsideError as error:
            self.problems["speech"] = str(error)
            return
        self.problems.pop("speech", None)
        now_ns = self._now_ns()
        self._speaking_ns = range(now_ns, now_ns + len(samples) * SECOND // RATE_HZ)
        self._play(now_ns, from_nowhere(samples))

    def _play(self, due_ns: int, stereo: Floats) -> None:
        for output in (self.device, self.wav):
            if output:
                output.mixer.add(due_ns, stereo * self._sound.volume)
