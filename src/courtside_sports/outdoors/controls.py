"""A race with a pointer. The hand only points, and the world reads the pointer back from it."""

from courtside_core.pose import Pose
from courtside_core.rig.display import Screen
from courtside_core.state import BallState, MatchState, Pointer, Posture
from courtside_core.vectors import FORWARD, Vec3, add_scaled, clamp, cross, dot, sub
from courtside_sports.game import Game
from courtside_sports.pointing import sight_through
from courtside_sports.seats import DESK_EYES, DESKTOP

_REACH_M = 0.9


class Controls:
    def __init__(self, game: Game, player: int) -> None:
        self._screen = screen_of(game, player)
        self.point(Pointer())

    def point(self, pointer: Pointer) -> None:
        self._hand = add_scaled(DESK_EYES, sight_through(self._screen, pointer), _REACH_M)

    def see(self, ball: BallState) -> None: ...

    def hear(self, match: MatchState) -> None: ...

    def posture(self, stamp_ns: int) -> Posture:
        return Posture(Pose(DESK_EYES), Pose(self._hand))


def screen_of(game: Game, player: int) -> Screen:
    return (game.rig.players[player].display or DESKTOP).front


def pointer_on(screen: Screen, eyes: Vec3, hand: Vec3) -> Pointer:
    """Where the line of sight through the hand meets the screen."""
    sight, away = sub(hand, eyes), cross(screen.upwards, screen.rightwards)
    to_corner = sub(screen.lower_left, eyes)
    on_screen = add_scaled(eyes, sight, dot(to_corner, away) / max(dot(sight, away), 1e-6))
    offset, edges = sub(on_screen, screen.lower_left), (screen.rightwards, screen.upwards)
    return Pointer(*(clamp(2 * dot(offset, e) / dot(e, e) - 1, -1.0, 1.0) for e in edges))


def has_one_screen_ahead(game: Game, player: int) -> bool:
    display, screen = game.rig.players[player].display, screen_of(game, player)
    is_alone = bool(display and len(display.screens) == 1 and not game.rig.headset_of(player))
    return is_alone and screen.middle.turn(FORWARD)[0] < -0.95
