"""Reads the Point Cloud Library's PCD files: ascii, binary and binary_compressed."""

import io
import struct
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from courtside_core.compiled import kernel
from courtside_core.errors import CourtsideError
from courtside_devices.depth.frame import check_size

LARGEST_BYTES = 256_000_000  # as a file, and unpacked
_MOST_HEADER_LINES = 100
_TYPES = {"F4", "F8", "I1", "I2", "I4", "I8", "U1", "U2", "U4", "U8"}


def parse_pcd(data: bytes) -> NDArray[np.void]:
    """Rows and columns of records."""
    file = io.BytesIO(data)
    header = _read_header(file)
    record, width, height = _layout(header)
    size = record.itemsize * width * height
    encoding, body = " ".join(header["DATA"]).lower(), file.read()
    if encoding == "ascii":
        points = _from_text(body, record)
    elif encoding == "binary":
        points = np.frombuffer(body, record, min(size, len(body)) // record.itemsize)
    elif encoding == "binary_compressed":
        points = _from_compressed(body, record, width * height)
    else:
        raise CourtsideError(
            f"DATA should be ascii, binary or binary_compressed, not {encoding!r:.40}"
        )
    if len(points) != width * height:
        raise CourtsideError(f"it holds {len(points)} points, not {width} x {height}")
    return points.reshape(height, width)


def _read_header(file: io.BytesIO) -> dict[str, list[str]]:
    header = {}
    for _ in range(_MOST_HEADER_LINES):
        key, *values = file.readline(4096).decode("utf-8-sig", "replace").split() or [""]
        header[key.upper()] = values
        if "DATA" in header:
            return header
    raise CourtsideError("it is not a PCD file: its header has no DATA line")


def _layout(header: dict[str, list[str]]) -> tuple[np.dtype[np.void], int, int]:
    for key in ("FIELDS", "SIZE", "TYPE", "WIDTH", "HEIGHT"):
        if not header.get(key):
            raise CourtsideError(f"its header has no {key}")
    # PCL names all its padding "_".
    names = [f"_{n}" if name == "_" else name.lower() for n, name in enumerate(header["FIELDS"])]
    try:
        (width,), (height,) = map(int, header["WIDTH"]), map(int, header["HEIGHT"])
        counts = [int(count) for count in header.get("COUNT", ["1"] * len(names))]
        types = [k.upper() + size for k, size in zip(header["TYPE"], header["SIZE"], strict=True)]
        if not (_TYPES.issuperset(types) and all(0 < count < 10_000 for count in counts)):
            raise ValueError
        fields = zip(names, types, counts, strict=True)
        record = np.dtype([(n, "<" + t.lower(), (c,) if c > 1 else ()) for n, t, c in fields])
    except ValueError:
        raise CourtsideError(
            "its header needs a whole WIDTH and HEIGHT, and a valid SIZE, TYPE and COUNT for "
            "each of its FIELDS"
        ) from None
    check_size(width, height)
    if record.itemsize * width * height > LARGEST_BYTES:
        raise CourtsideError(f"its points take more than the limit of {LARGEST_BYTES} bytes")
    return record, width, height


def _from_text(body: bytes, record: np.dtype[np.void]) -> NDArray[np.void]:
    names = record.names or ()
    as_text = np.dtype([(name, np.float64, record[name].shape) for name in names])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of no rows, which the caller reports
        try:
            numbers = np.loadtxt(io.BytesIO(body), as_text, ndmin=1)
        except ValueError as error:
            raise CourtsideError(f"in its points, {str(error).split(';')[0]}") from None
        points = numbers.astype(record)
        for name in {"rgb", "rgba"}.intersection(names):
            # A colour that is declared a float is printed as one by some, by PCL as its bits.
            packed: Any = numbers[name]
            if record[name] == np.float32 and ((packed % 1 == 0) & (packed >= 0)).all():
                points[name] = packed.astype(np.uint32).view(np.float32)
    return points


def _from_compressed(body: bytes, record: np.dtype[np.void], count: int) -> NDArray[np.void]:
    """Two sizes, then LZF. Unpacked, it has all of the first field, then all of the next."""
    packed_size, size = struct.unpack("<II", body[:8].ljust(8, b"\0"))
    planes = np.empty(count * record.itemsize, np.uint8)
    packed = np.frombuffer(body[8 : 8 + packed_size], np.uint8)
    if not size == len(planes) == _unpack_lzf(packed, planes):
        raise CourtsideError("its compressed points are damaged or cut short")
    points, start = np.empty(count, record), 0
    for name in record.names or ():
        points[name] = np.frombuffer(planes, record[name], count, start)
        start += count * record[name].itemsize
    return points


@kernel
def _unpack_lzf(packed: NDArray[np.uint8], plain: NDArray[np.uint8]) -> int:
    """The number of bytes written, or -1 for a step that would leave either array."""
    read = written = 0
    while read + 1 < len(packed):
        control: Any = np.int64(packed[read])
        read += 1
        if control < 32:
            length = control + 1
            if read + length > len(packed) or written + length > len(plain):
                return -1
            for index in range(length):
                plain[written + index] = packed[read + index]
            read += length
        else:
            length = (control >> 5) + 2
            if length == 9:
                length += packed[read]
                read += 1
            if read == len(packed):
                return -1
            earlier = written - ((control & 31) << 8) - packed[read] - 1
            read += 1
            if earlier < 0 or written + length > len(plain):
                return -1
            for index in range(length):
                plain[written + index] = plain[earlier + index]
        written += length
    return written
