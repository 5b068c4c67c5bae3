"""Copies what can still be read of a cut-off MCAP bag into a new one."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from mcap import records
from mcap.exceptions import McapError
from mcap.stream_reader import StreamReader, breakup_chunk
from zstandard import ZstdError

from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_ros import bag_limits, topics
from recorder_node.bag import Bag

_DAMAGE = McapError, ZstdError, ValueError, KeyError, RuntimeError, EOFError, struct.error


def recover(damaged: Path, folder: Path) -> tuple[Path, int]:
    """The new bag, and how many messages it has. Only Courtside's own topics are copied."""
    files = [damaged] if damaged.is_file() else sorted(filter(Path.is_file, damaged.glob("*.mcap")))
    wanted = {topic.name: topic for topic in topics.recorded(clouds_of=(1, 2))}
    bag, count, committed_ns = None, 0, 0
    for topic, message in (found for file in files for found in _readable(file)):
        if topic in wanted:
            bag = bag or Bag(folder, wanted.values())
            bag.write(topic, message.log_time, message.data)
            count += 1
            if message.log_time > committed_ns + 10 * SECOND:
                committed_ns = message.log_time
                bag.commit()
    if bag is None:
        raise CourtsideError(f"{damaged} has no MCAP file with a whole message of Courtside's")
    bag.close()
    return bag.folder, count


def _readable(path: Path) -> Iterator[tuple[str, records.Message]]:
    names: dict[int, str] = {}
    with path.open("rb") as file, suppress(*_DAMAGE):
        for record in _records_in(file):
            if isinstance(record, records.Channel):
                names[record.id] = record.topic
            elif isinstance(record, records.Message):
                yield names.get(record.channel_id, ""), record


def _records_in(file: IO[bytes]) -> Iterator[records.McapRecord]:
    """Past the damage, a length is noise."""
    reader = StreamReader(file, emit_chunks=True, record_size_limit=bag_limits.LARGEST_CHUNK_BYTES)
    for record in reader.records:
        if not isinstance(record, records.Chunk):
            yield record
            continue
        with suppress(bag_limits.TooLargeError):
            plain = bag_limits.unpack(record.compression, record.data, record.uncompressed_size)
            yield from breakup_chunk(replace(record, compression="", data=plain), validate_crc=True)
