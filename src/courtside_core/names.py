"""The frames, nodes and topics that more than one package must name."""

from functools import lru_cache

ARENA = "arena"
PLAYERS = (1, 2)
ACTED_SKELETON = "/playerN/body/acted"


@lru_cache(maxsize=256)
def frame_of(player: int, part: str) -> str:
    """A player's `station`, `head`, `racquet` or free `hand`."""
    return f"player{player}/{part}"


def opponent_of(player: int) -> int:
    return 3 - player


def depth_node_of(player: int, camera: str = "") -> str:
    """`camera` is one of the player's `more_cameras`."""
    return f"player{player}_depth_{camera}".removesuffix("_")
