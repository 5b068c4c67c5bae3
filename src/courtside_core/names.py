"""The TF frames that users rely on."""

ARENA = "arena"
PLAYERS = (1, 2)


def frame_of(player: int, part: str) -> str:
    """A player's `station`, `head`, `racquet` or free `hand`."""
    return f"player{player}/{part}"


def opponent_of(player: int) -> int:
    return 3 - player


def depth_node_of(player: int, camera: str = "") -> str:
    """`camera` is one of the player's `more_cameras`."""
    return f"player{player}_depth_{camera}".removesuffix("_")
