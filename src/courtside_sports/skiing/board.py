"""A race's board, with each player's weight shift."""

from typing import Any

from courtside_core.names import PLAYERS
from courtside_core.state import MatchState, Snapshot
from courtside_sports.outdoors import board
from courtside_sports.skiing.skier import Stance


class Board(board.Board):
    def standing(self, world: Snapshot, match: MatchState, now_ns: int) -> dict[str, Any]:
        standing = super().standing(world, match, now_ns)
        skiers = {skier["number"]: skier for skier in standing.get("racers", [])}
        return standing | {"gauges": [_weight_shift(skiers[n]) for n in PLAYERS if n in skiers]}


def _weight_shift(skier: dict[str, Any]) -> dict[str, Any]:
    """The feet from above. The target is the quarter where the weight belongs in this turn."""
    stance, turning_s = Stance(*skier["stance"]), skier["turning_s"]
    inside = -0.5 if stance.edge > 0 else 0.5
    share = f"{skier['balanced_s'] / turning_s:.0%} good in turns" if turning_s else "No turn yet"
    return {
        "dot": (-stance.weight_left, stance.weight_forward),
        "target": None if stance.balance == "straight" else (inside, 0.5),
        "is_good": stance.balance in ("good", "straight"),
        "lines": [f"{skier['name']}'s weight: {stance.balance}", share],
    }
