"""Joins scenery that is drawn alike, because each draw call costs Python more than its pixels."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from courtside_core.pose import Pose
from courtside_core.scene import Item, Paint
from courtside_core.shapes import in_its_frame, joined


def batched(items: Iterable[Item]) -> list[Item]:
    """Small things come first, to spare the pixels behind them."""
    groups: dict[tuple[str, Paint], list[Item]] = defaultdict(list)
    see_through = []
    for item in sorted(items, key=lambda item: (item.encloses, sorted(item.size)[1])):
        if item.paint.opacity < 1:
            see_through.append(item)
        else:
            tints = item.paint.tint != (1.0, 1.0, 1.0) and bool(item.paint.picture)
            groups[item.frame, replace(item.paint, colour=(1.0, 1.0, 1.0), tints=tints)] += [item]
    return see_through + [
        Item(like[0].name, joined(list(map(in_its_frame, like))), (1, 1, 1), Pose(), paint, frame)
        for (frame, paint), like in groups.items()
    ]
