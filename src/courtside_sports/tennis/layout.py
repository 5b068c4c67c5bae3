"""Where things are, in metres in the arena frame."""

from courtside_core.activity import CourtLines
from courtside_core.pose import Pose
from courtside_core.vectors import ZERO

HALF_LENGTH = 11.885
HALF_WIDTH = 4.115
DOUBLES_HALF_WIDTH = 5.485
SERVICE_LINE = 6.4
NET_HALF_WIDTH = HALF_WIDTH + 0.914
NET_HEIGHT, POST_HEIGHT, POST_WIDTH = 0.914, 1.07, 0.08
FENCE_X, FENCE_Y, FENCE_HEIGHT = HALF_LENGTH + 6.4, DOUBLES_HALF_WIDTH + 3.66, 2.2
HEAD_RADIUS, HEAD_THICKNESS = 0.145, 0.02  # a racket's head, as a disc of 102 square inches
GRIP = (0.0, 0.0, -0.47)  # the wrist, in the racket's frame

# An end's own frame is the arena's, turned so that the end is at -x. Each is its own inverse.
ENDS = {1: Pose(), 2: Pose(ZERO, (0.0, 0.0, 1.0, 0.0))}
BEHIND_BASELINE = -HALF_LENGTH - 0.9
STATIONS = {player: end @ Pose((BEHIND_BASELINE, 0.0, 0.0)) for player, end in ENDS.items()}
LANDMARKS: dict[str, Pose] = {}
LINES = CourtLines("court", HALF_LENGTH, HALF_WIDTH)


def end_of(x: float) -> int:
    return 1 if x < 0 else 2


def net_height(y: float) -> float:
    """The cord runs straight from the centre strap to each post."""
    return NET_HEIGHT + (POST_HEIGHT - NET_HEIGHT) * min(abs(y) / NET_HALF_WIDTH, 1.0)
