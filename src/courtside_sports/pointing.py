"""What play with a pointer needs in any sport: its line of sight, and a line of help."""

from courtside_core.names import frame_of
from courtside_core.pose import Pose
from courtside_core.rig.display import Screen
from courtside_core.scene import Item, Label, Paint
from courtside_core.state import Pointer
from courtside_core.vectors import Vec3, add_scaled, clamp, cross, lerp, norm, sub, unit
from courtside_sports.game import Game
from courtside_sports.seats import DESK_EYES


def sight_through(screen: Screen, pointer: Pointer) -> Vec3:
    """The direction from the eyes, in the station's frame."""
    on_screen = screen.lower_left
    for edge, share in zip((screen.rightwards, screen.upwards), pointer, strict=True):
        on_screen = add_scaled(on_screen, edge, (clamp(share, -1.0, 1.0) + 1) / 2)
    return unit(sub(on_screen, DESK_EYES))


def help_lines(game: Game, text: str) -> dict[int, list[Item | Label]]:
    """For each player with a mouse, along the foot of their screen."""
    players = game.rig.players.items()
    return {n: _help_line(game, n, text) for n, player in players if player.seat == "mouse"}


def _help_line(game: Game, player: int, text: str) -> list[Item | Label]:
    display = game.rig.players[player].display
    assert display is not None
    screen, station = display.front, frame_of(player, "station")
    height_m, outwards = (
        0.036 * norm(screen.upwards),
        unit(cross(screen.rightwards, screen.upwards)),
    )
    foot = add_scaled(lerp(screen.lower_left, screen.lower_right, 0.5), screen.upwards, 0.026)
    strip = Pose.from_axes(add_scaled(foot, outwards, -0.003), outwards, screen.upwards)
    size, smoke = (
        (0.0, 1.1 * norm(screen.rightwards), 1.6 * height_m),
        Paint((0, 0, 0), opacity=0.6),
    )
    return [
        Item("help strip", "panel", size, strip, smoke, station),
        Label(
            "help",
            text,
            height_m,
            Pose(foot, strip.orientation),
            frame=station,
            widest_m=0.96 * norm(screen.rightwards),
        ),
    ]
