"""An MCAP file that is whole, with its index, after every `commit`.

MCAP's own writers leave a file unreadable until it is closed. Here each commit lays new chunks over
the old ending and writes a new one, so a recorder that is killed has nothing left to do.
"""

import os
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import zstandard
from mcap import records
from mcap.data_stream import RecordBuilder

MAGIC = b"\x89MCAP0\r\n"
_BULKY_BYTES = 16_384  # clouds get chunks of their own, which a reader of poses can skip


class McapFile:
    def __init__(
        self, path: Path, schemas: list[records.Schema], channels: list[records.Channel]
    ) -> None:
        self.counts: Counter[int] = Counter()
        """Of committed messages, by channel."""
        self.first_ns = self.last_ns = 0
        self.waiting_bytes = 0
        self._waiting: dict[bool, list[records.Message]] = defaultdict(list)
        self._schemas, self._channels = schemas, channels
        self._definitions = _packed([*schemas, *channels])
        self._index = bytearray()
        self._chunks = self._data_end = self._size = 0
        self._file = path.open("xb", buffering=0)
        self._append(MAGIC + _packed([records.Header("ros2", "courtside")]) + self._definitions)

    def add(self, channel: int, received_ns: int, data: bytes) -> None:
        message = records.Message(channel, received_ns, data, received_ns, 0)
        self._waiting[len(data) > _BULKY_BYTES].append(message)
        self.waiting_bytes += len(data)

    def commit(self) -> None:
        """After an error the file stays as the last commit left it, and can only be closed."""
        data = bytearray()
        for messages in self._waiting.values():
            data += self._chunk(messages, self._data_end + len(data))
        self._waiting.clear()
        self.waiting_bytes = 0
        self._append(bytes(data))

    def close(self) -> None:
        self._file.close()

    def _chunk(self, messages: list[records.Message], offset: int) -> bytes:
        content, places = RecordBuilder(), defaultdict(list)
        for message in messages:
            places[message.channel_id].append((message.log_time, content.count))
            message.write(content)
        plain = content.end()
        first_ns, last_ns = min(m.log_time for m in messages), max(m.log_time for m in messages)
        self.first_ns = min(self.first_ns, first_ns) if self._chunks else first_ns
        self.last_ns = max(self.last_ns, last_ns)
        self.counts.update(message.channel_id for message in messages)
        self._chunks += 1

        compressed = zstandard.compress(plain, 1)
        chunk = _packed(
            [records.Chunk("zstd", compressed, last_ns, first_ns, zlib.crc32(plain), len(plain))]
        )
        indexes, offsets = b"", {}
        for channel, found in places.items():
            offsets[channel] = offset + len(chunk) + len(indexes)
            indexes += _packed([records.MessageIndex(channel, found)])
        entry = records.ChunkIndex(
            chunk_length=len(chunk),
            chunk_start_offset=offset,
            compression="zstd",
            compressed_size=len(compressed),
            message_end_time=last_ns,
            message_index_length=len(indexes),
            message_index_offsets=offsets,
            message_start_time=first_ns,
            uncompressed_size=len(plain),
        )
        self._index += _packed([entry])
        return chunk + indexes

    def _append(self, data: bytes) -> None:
        data_end = _packed([records.DataEnd(0)])
        statistics = records.Statistics(
            attachment_count=0,
            channel_count=len(self._channels),
            channel_message_counts=self.counts,
            chunk_count=self._chunks,
            message_count=self.counts.total(),
            message_end_time=self.last_ns,
            message_start_time=self.first_ns,
            metadata_count=0,
            schema_count=len(self._schemas),
        )
        footer = records.Footer(self._data_end + len(data) + len(data_end), 0, 0)
        ending = data_end, self._definitions, self._index, _packed([statistics, footer]), MAGIC
        new, old_ending = memoryview(b"".join([data, *ending])), self._size - self._data_end
        try:
            # The part that needs more disk goes first, while the old ending can still be kept.
            self._write_at(self._size, new[old_ending:])
        except OSError:
            self._file.truncate(self._size)
            raise
        self._write_at(self._data_end, new[:old_ending])
        self._size = self._data_end + len(new)
        self._data_end += len(data)

    def _write_at(self, offset: int, data: memoryview) -> None:
        while data:
            written = os.pwrite(self._file.fileno(), data, offset)
            offset, data = offset + written, data[written:]


def _packed(parts: Iterable[records.McapRecord]) -> bytes:
    builder = RecordBuilder()
    for record in parts:
        record.write(builder)
    return bytes(builder.end())
