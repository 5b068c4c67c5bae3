"""Decides which of the bodies that a tracker sees is which player."""

from collections.abc import Mapping, Sequence

import numpy as np

from courtside_core.body.merging import Merger
from courtside_core.body.skeleton import SURE, Skeleton
from courtside_core.clock import SECOND

_FURTHEST_M = {True: 0.7, False: 1.5}  # from where a player just was, or else from their station


def assigned(
    seen: Mapping[int, Sequence[Skeleton]], mergers: Mapping[int, Merger]
) -> dict[int, Skeleton]:
    """`seen` has the same bodies for each player, in that player's station. The nearest wins."""
    costs = []
    for player, bodies in seen.items():
        for index, body in enumerate(bodies):
            is_followed = abs(body.stamp_ns - mergers[player].stamp_ns) < SECOND
            expected = mergers[player].centre[:2] if is_followed else 0.0
            apart_m = np.linalg.norm(body.centre[:2] - expected)
            if apart_m < _FURTHEST_M[is_followed] and np.sum(body.confidences >= SURE) >= 4:
                costs.append((not is_followed, apart_m, player, index))
    chosen: dict[int, int] = {}
    for *_, player, index in sorted(costs):
        if player not in chosen and index not in chosen.values():
            chosen[player] = index
    return {player: seen[player][index] for player, index in chosen.items()}
