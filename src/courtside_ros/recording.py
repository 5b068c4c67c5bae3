"""Reads a game's bag, whichever recorder wrote it."""

import struct
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from rosbags.rosbag2 import Reader

from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_core.frames import FrameTree
from courtside_core.passage import Passage
from courtside_core.state import Event, MatchState
from courtside_ros import bag_limits, messages, tf_wire, topics, wire
from courtside_ros.bag_types import type_name, typestore
from courtside_ros.session import from_session
from courtside_ros.topics import Topic

_READ_AHEAD_NS = 2 * SECOND  # a busy recorder writes one topic's messages ahead of another's
_PASSAGE_NS = SECOND // 2
_SAMPLES_KEPT = 16_384
_HEARTBEAT_BYTES = 40  # an Events message with an event in it is longer
_PLAY = (
    topics.TF,
    topics.TF_STATIC,
    topics.WORLD_EVENTS,
    topics.JOURNAL,
    topics.BALL_CONTACTS,
    topics.MATCH_STATE,
)


class Recording:
    """`start_ns` and `end_ns` are the recorder's times for the first message and the last."""

    def __init__(self, path: Path) -> None:
        path = path.expanduser()
        if path.name == "metadata.yaml":
            path = path.parent
        self.path = path / "bag" if (path / "bag/metadata.yaml").exists() else path
        with self._opened(is_new=True) as reader:
            self.start_ns, self.end_ns = reader.start_time, reader.end_time
            self._held = {(each.topic, each.msgtype) for each in reader.connections}
            found = next(self._selected(reader, [topics.SESSION]), None)
        if found is None:
            names = sorted({topic for topic, _ in self._held})
            raise CourtsideError(
                f"{self.path} is no recording of Courtside: it has nothing on /session. "
                f"Its topics are: {', '.join(names[:12]) or 'none'}{', ...' * (len(names) > 12)}"
            )
        self.session: str = self._unpacked(topics.SESSION, found[2]).data
        try:
            self.game = from_session(self.session)
        except CourtsideError as error:
            raise CourtsideError(f"{self.path} cannot be read: {error}") from None

    def holds(self, topic: Topic) -> bool:
        return (topic.name, type_name(topic)) in self._held

    def require(self, *needed: Topic) -> None:
        if missing := [topic.name for topic in needed if not self.holds(topic)]:
            raise CourtsideError(
                f"{self.path} lacks {' and '.join(missing)}; "
                "record the topics that config/topics.txt lists"
            )

    def messages(
        self, wanted: Iterable[Topic], from_ns: int | None = None, until_ns: int | None = None
    ) -> Iterator[tuple[Topic, int, bytes]]:
        """In the order in which they were received, each with that time."""
        with self._opened() as reader:
            yield from self._selected(reader, wanted, from_ns, until_ns)

    def passages(self) -> Iterator[Passage]:
        """The first is what had been committed when the recording began."""
        self.require(topics.WORLD_EVENTS)
        queues = _Queues()
        for transform in self.game.static_transforms():
            queues.frames.add(transform, static=True)
        due_ns = 0
        for topic, received_ns, data in self.messages(_PLAY):
            try:
                self._take(topic, received_ns, data, queues)
            except (CourtsideError, struct.error) as error:
                raise CourtsideError(f"{self.path} is damaged on {topic.name}: {error}") from None
            if received_ns >= due_ns:
                due_ns = received_ns + _PASSAGE_NS
                yield from queues.passages(received_ns - _READ_AHEAD_NS)
        yield from queues.passages(None)

    def _selected(
        self, reader: Reader, wanted: Iterable[Topic], *span_ns: int | None
    ) -> Iterator[tuple[Topic, int, bytes]]:
        by_name = {topic.name: topic for topic in wanted if self.holds(topic)}
        if connections := [each for each in reader.connections if each.topic in by_name]:
            for on, received_ns, data in bag_limits.messages_in(reader, connections, *span_ns):
                yield by_name[on.topic], received_ns, data

    def _take(self, topic: Topic, received_ns: int, data: bytes, queues: "_Queues") -> None:
        if topic in (topics.TF, topics.TF_STATIC):
            with suppress(CourtsideError):  # physics refused it too
                batch = tf_wire.decode(data)
                now_ns = max(received_ns, queues.committed_ns)  # the recorder's clock may be slow
                queues.frames.add_received(batch, now_ns, static=topic != topics.TF)
        elif topic == topics.WORLD_EVENTS:
            listed = self._unpacked(topic, data).events if len(data) > _HEARTBEAT_BYTES else []
            events = [messages.from_event(event) for event in listed]
            queues.commit(received_ns, wire.decode_stamp(data), events)
        elif topic == topics.JOURNAL:
            entry = messages.from_event(self._unpacked(topic, data))
            queues.journal.append((entry.stamp_ns, entry))
        elif topic == topics.BALL_CONTACTS:
            contact = messages.from_contact(self._unpacked(topic, data))
            queues.contacts.append((contact.stamp_ns, contact))
        else:
            stamp_ns, match = wire.decode_stamp(data), self._unpacked(topic, data)
            queues.matches.append((stamp_ns, (stamp_ns, messages.from_match_state(match))))

    def _unpacked(self, topic: Topic, data: bytes) -> Any:
        try:
            return typestore().deserialize_cdr(data, type_name(topic))
        except Exception:  # its generated code raises whatever the bytes lead to
            raise CourtsideError(f"a message on {topic.name} is malformed") from None

    @contextmanager
    def _opened(self, *, is_new: bool = False) -> Iterator[Reader]:
        path = self.path
        if not path.exists():
            raise CourtsideError(f"there is no bag at {path}")
        cut_off = f"To keep what is whole of an MCAP bag, run: courtside recover '{path}'"
        if path.is_dir() and not (path / "metadata.yaml").exists():
            if any(path.glob("*.mcap")) or any(path.glob("*.db3")):
                raise CourtsideError(f"{path} was cut off: it has no metadata.yaml. {cut_off}")
            raise CourtsideError(f"{path} is no rosbag2: it has no metadata.yaml")
        if not (path.is_dir() or (path.is_file() and path.suffix in (".mcap", ".db3"))):
            raise CourtsideError(f"{path} is no rosbag2; give a bag's folder, or an MCAP file")
        try:
            if is_new and path.is_dir():
                bag_limits.check_folder(path)
            with Reader(path) as reader:
                if is_new:
                    bag_limits.check_index(reader)
                yield reader
        except bag_limits.TooLargeError as error:
            raise CourtsideError(f"{path} has {error}") from None
        except OSError as error:
            raise CourtsideError(f"cannot read {path}: {error.strerror}") from None
        except Exception as error:  # from rosbags, SQLite or zstd, by where the damage lies
            reason = str(error).rstrip(".")
            raise CourtsideError(f"{path} is truncated or damaged ({reason}). {cut_off}") from None


class _Queues:
    """Each topic's messages, until the recording has been read far enough past them."""

    def __init__(self) -> None:
        self.frames = FrameTree(_SAMPLES_KEPT)
        self.journal: deque[tuple[int, Event]] = deque()
        self.contacts: deque[tuple[int, Event]] = deque()
        self.matches: deque[tuple[int, tuple[int, MatchState]]] = deque()
        self._commits: deque[tuple[int, tuple[int, list[Event]]]] = deque()
        self.committed_ns = 0
        self._has_begun = False

    def commit(self, received_ns: int, until_ns: int, events: list[Event]) -> None:
        if until_ns < self.committed_ns - SECOND:
            raise CourtsideError("time goes back, so it holds more than one game")
        self.committed_ns = until_ns
        self._commits.append((received_ns, (until_ns, events)))

    def passages(self, received_by_ns: int | None) -> Iterator[Passage]:
        """None means that the recording has ended."""
        events: list[Event] = []
        while self._is_ready(received_by_ns):
            until_ns, committed = self._commits.popleft()[1]
            events += committed
            ends_a_run = not self._commits or any(
                entry.kind == "began" and until_ns < stamp_ns <= self._commits[0][1][0]
                for stamp_ns, entry in self.journal
            )
            if ends_a_run or not self._has_begun or not self._is_ready(received_by_ns):
                queued = self.journal, self.contacts, self.matches
                journal, contacts, matches = (_taken(queue, until_ns) for queue in queued)
                yield Passage(until_ns, events, journal, contacts, matches, self.frames, ends_a_run)
                events, self._has_begun = [], True

    def _is_ready(self, received_by_ns: int | None) -> bool:
        if received_by_ns is None:
            return bool(self._commits)
        return len(self._commits) > 1 and self._commits[0][0] <= received_by_ns


def _taken(queue: deque[tuple[int, Any]], until_ns: int) -> list[Any]:
    taken = []
    while queue and queue[0][0] <= until_ns:
        taken.append(queue.popleft()[1])
    return taken
