"""The transforms of one TF message, packed so that a kernel can take them all at once."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from courtside_core.clock import SECOND
from courtside_core.pose import Pose, Transform

ROW = np.dtype([("seconds", "<i4"), ("nanoseconds", "<u4"), ("pose", "<f8", 7)], align=True)
_ROW = struct.Struct("<iI7d")
_LAST_NS = 2**31 * SECOND - 1  # where ROS time ends

Links = tuple[tuple[str, str], ...]
"""The parent and child of each."""


class Batch(NamedTuple):
    links: Links
    rows: bytes
    """A `ROW` for each link."""

    @classmethod
    def of(cls, transforms: Sequence[Transform]) -> "Batch":
        rows = [
            _ROW.pack(*divmod(min(stamp_ns, _LAST_NS), SECOND), *position, *orientation)
            for stamp_ns, _, _, (position, orientation) in transforms
        ]
        return cls(tuple([transform[1:3] for transform in transforms]), b"".join(rows))

    def transforms(self) -> list[Transform]:
        return [
            Transform(row[0] * SECOND + row[1], parent, child, Pose(row[2:5], row[5:]))
            for (parent, child), row in zip(self.links, _ROW.iter_unpack(self.rows), strict=True)
        ]

    def first_stamp_ns(self) -> int:
        seconds, nanoseconds = struct.unpack_from("<iI", self.rows)
        return seconds * SECOND + nanoseconds
