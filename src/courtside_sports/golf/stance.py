"""Where the ball is in each player's station."""

from courtside_core.pose import Pose
from courtside_core.vectors import ZERO
from courtside_sports.game import Game

AT_THE_FEET, _IN_VIEW, ONLOOKING = (0.3, -0.6, 0.0), (3.8, 0.0, 0.0), (-4.8, -0.9, 0.0)
_LOOKING_UP_DEG = 8.0


def tilt_of(game: Game, player: int) -> Pose:
    """The level in a station. A desk's view looks down, and would lose a ball in flight."""
    is_at_a_desk = game.rig.players[player].seat == "mouse"
    return Pose.from_rpy_deg(ZERO, (0.0, _LOOKING_UP_DEG * is_at_a_desk, 0.0))


def station_from_ball(game: Game, player: int) -> Pose:
    """At the player's feet or, with a mouse, ahead and in view."""
    is_at_a_desk = game.rig.players[player].seat == "mouse"
    return tilt_of(game, player) @ Pose(_IN_VIEW if is_at_a_desk else AT_THE_FEET)
