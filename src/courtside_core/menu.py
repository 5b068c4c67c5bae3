"""Where the menu stands in each player's station, and how a racquet points at it."""

from courtside_core.vectors import Vec3, lerp

DISTANCE_M = 1.45
HALF_WIDTH_M = 0.62
FIRST_ROW_M, ROW_M = 1.21, 0.115  # the height of the first choice, and the step down to the next
MOST_CHOICES = 4
STANDING_EYES: Vec3 = (0.0, 0.0, 1.6)  # of a player whose head is not tracked


def pointed_spot(eyes: Vec3, blade: Vec3) -> Vec3 | None:
    """Where the line of sight through the blade meets the menu's plane."""
    if blade[0] - eyes[0] < 0.05 or eyes[0] > DISTANCE_M:
        return None
    return lerp(eyes, blade, (DISTANCE_M - eyes[0]) / (blade[0] - eyes[0]))


def pointed_choice(eyes: Vec3, blade: Vec3, choices: int) -> int | None:
    spot = pointed_spot(eyes, blade)
    if spot is None or abs(spot[1]) > HALF_WIDTH_M:
        return None
    row = round((FIRST_ROW_M - spot[2]) / ROW_M)
    return row if 0 <= row < choices else None
