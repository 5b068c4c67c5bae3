"""Keeps a small bag from unpacking to a huge one. rosbags and mcap believe every length."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import lz4.frame
import yaml
import zstandard
from rosbags.rosbag2 import Reader, storage_mcap

from courtside_core.errors import CourtsideError
from courtside_core.files import parse_file

LARGEST_METADATA_BYTES, LARGEST_CHUNK_BYTES = 10_000_000, 1_000_000_000
MOST_GROWTH = 100  # of a file that is compressed whole, and so is unpacked to disk
_PIECE_BYTES = 1 << 20
_UNPACKERS: dict[str, Callable[[Any], Any]] = {
    "": lambda file: file,
    "lz4": lz4.frame.open,
    "zstd": lambda file: zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True),
}


class TooLargeError(CourtsideError):
    pass


def unpack(compression: str, packed: bytes, stated_bytes: int | None = None) -> bytes:
    """A chunk or a message. It stops where it passes the size that the bag states for it."""
    if (stated_bytes or 0) > LARGEST_CHUNK_BYTES:
        raise _too_large_a_chunk()
    largest_bytes = LARGEST_CHUNK_BYTES if stated_bytes is None else stated_bytes
    return b"".join(_pieces(compression, io.BytesIO(packed), largest_bytes))


# An unindexed file is unpacked while it is opened, so no check from outside comes soon enough.
storage_mcap.DECOMPRESSORS.update({name: partial(unpack, name) for name in ("lz4", "zstd")})


def check_folder(folder: Path) -> None:
    """Before rosbags opens it."""
    metadata = yaml.safe_load(parse_file(folder / "metadata.yaml", LARGEST_METADATA_BYTES, bytes))
    about = metadata["rosbag2_bagfile_information"]
    names = [Path(name).name for name in about["relative_file_paths"]]
    if len(set(names)) < len(names):
        raise CourtsideError("its metadata.yaml lists a file twice")
    for path in (folder / name for name in names):
        if not path.is_file():
            raise CourtsideError(f"{path.name} is missing, or is not a file")
        if str(about.get("compression_mode")).lower() == "file":
            largest_bytes = LARGEST_CHUNK_BYTES + MOST_GROWTH * path.stat().st_size
            with path.open("rb") as file:
                sum(map(len, _pieces("zstd", file, largest_bytes)))


def check_index(reader: Reader) -> None:
    """Chunks that overlap in time are in memory together. SQLite has no chunks."""
    for file in getattr(reader.storage, "storages", [reader.storage]):
        chunks = getattr(file, "chunks", [])
        if chunks and sum(chunk.compressed_size for chunk in chunks) > file.path.stat().st_size:
            raise CourtsideError("its index lists more than the file holds")
        starts = [(chunk.message_start_time, 0, chunk.uncompressed_size) for chunk in chunks]
        ends = [
            (max(c.message_start_time, c.message_end_time), 1, -c.uncompressed_size) for c in chunks
        ]
        held_bytes = accumulate(change for _, _, change in sorted(starts + ends))
        if max(held_bytes, default=0) > LARGEST_CHUNK_BYTES:
            raise _too_large_a_chunk()


def messages_in(reader: Reader, *selection: Any) -> Iterator[tuple[Any, int, bytes]]:
    """As `reader.messages`, which would unpack a compressed message to any size."""
    if reader.compression_mode != "message":
        return reader.messages(*selection)
    reader.storage.metadata = reader.storage.metadata._replace(compression_mode=None)
    return ((on, at_ns, unpack("zstd", data)) for on, at_ns, data in reader.messages(*selection))


def _pieces(compression: str, file: Any, largest_bytes: int) -> Iterator[bytes]:
    stream, count_bytes = _UNPACKERS[compression](file), 0
    while piece := stream.read(_PIECE_BYTES):
        if (count_bytes := count_bytes + len(piece)) > largest_bytes:
            raise TooLargeError(
                f"a part that unpacks to more than the {largest_bytes} bytes allowed"
            )
        yield piece


def _too_large_a_chunk() -> TooLargeError:
    return TooLargeError(
        f"chunks that unpack to more than the limit of {LARGEST_CHUNK_BYTES} bytes"
    )
