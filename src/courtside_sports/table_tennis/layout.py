"""Where things are, in metres in the arena frame."""

from courtside_core.activity import CourtLines
from courtside_core.pose import Pose
from courtside_core.vectors import ZERO

HALF_LENGTH = 1.37
HALF_WIDTH = 0.7625
TABLE_HEIGHT = 0.76
TABLE_THICKNESS = 0.025
NET_HEIGHT = 0.1525
NET_HALF_WIDTH = HALF_WIDTH + 0.1525
POST_WIDTH = 0.02
BLADE_RADIUS = 0.078
BLADE_THICKNESS = 0.01

# A player's own frame is the arena's, turned so that the player stands at -x. Each is its own
# inverse.
OWN_FRAME = {1: Pose(), 2: Pose(ZERO, (0.0, 0.0, 1.0, 0.0))}
STATIONS = {player: own @ Pose((-HALF_LENGTH - 1.0, 0.0, 0.0)) for player, own in OWN_FRAME.items()}
LANDMARKS = {"table": Pose((0.0, 0.0, TABLE_HEIGHT))}
LINES = CourtLines("table", HALF_LENGTH, HALF_WIDTH)
TOSS_FROM = (-HALF_LENGTH - 0.13, 0.0, TABLE_HEIGHT + 0.2)  # in the server's own frame


def side_of(x: float) -> int:
    """The player whose half of the arena this is."""
    return 1 if x < 0 else 2
