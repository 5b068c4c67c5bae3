"""What table tennis looks like: the hall, the balls, the scoreboard and the help."""

from functools import lru_cache

from courtside_core.names import PLAYERS, frame_of, opponent_of
from courtside_core.pose import Pose
from courtside_core.scene import Colour, Item, Label, Paint
from courtside_core.state import MatchState, Snapshot
from courtside_core.vectors import ZERO, Vec3, clamp
from courtside_sports.game import Game
from courtside_sports.hall import contact_shadow, hall, wall_pose
from courtside_sports.pointing import help_lines
from courtside_sports.table_tennis import furniture
from courtside_sports.table_tennis.layout import (
    HALF_LENGTH,
    HALF_WIDTH,
    OWN_FRAME,
    TABLE_HEIGHT,
    TOSS_FROM,
)

_BALL = Paint(furniture.ORANGE, furniture.ball_markings, gloss=0.25)
_SLATE = Paint((0.04, 0.05, 0.07), lit=False)
_AMBER, _PALE = (1.0, 0.82, 0.3), (0.8, 0.86, 0.9)
_BOARDS = {1: wall_pose((-1.0, 0.0, 0.0)), 2: wall_pose((1.0, 0.0, 0.0))}  # that each player faces
_BOARD_CENTRE = Pose((0.03, 0.0, 2.27))
_HELP = (
    "Point at the ball to hit it     Click or Space: serve     P: pause     Q: quit     Esc: close"
)


class Scene:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._ball_m = 2 * game.settings.coefficients.ball.radius_m
        self._scoreboard = lru_cache(maxsize=4)(self._write_scoreboard)
        self._help = help_lines(game, _HELP)

    def scenery(self, viewer: int) -> list[Item]:
        items = hall((HALF_LENGTH, HALF_WIDTH)) + furniture.table() + furniture.net()
        for player in PLAYERS:
            board, name = _BOARDS[player] @ _BOARD_CENTRE, f"scoreboard {player}"
            # Without stereo, the racquet under the pointer would hide the ball.
            opacity = 0.55 if player == viewer and player in self._help else 1.0
            items += furniture.racquet(frame_of(player, "racquet"), opacity)
            if player == viewer:
                items += furniture.racquet(frame_of(player, "ghost"), 0.35)
            items.append(Item(name, "panel", (0.0, 2.3, 0.66), board, _SLATE))
        return items

    def action(self, world: Snapshot, match: MatchState, viewer: int) -> list[Item | Label]:
        things: list[Item | Label] = [*self._scoreboard(match, viewer), *self._help.get(viewer, [])]
        for ball in world.balls:
            if not viewer or ball.owner in (0, viewer):
                name = f"ball {ball.id}"
                pose = world.bodies.get(name) or Pose(ball.position)
                things.append(Item(name, "sphere", (self._ball_m,) * 3, pose, _BALL))
                things.append(_shadow(name, ball.position, self._ball_m))
        for frame in (frame_of(player, "racquet") for player in PLAYERS):
            if frame in world.bodies:
                things.append(_shadow(frame, world.bodies[frame].position, 0.12))
        if (
            (match.mode, match.phase) == ("match", "serve")
            and match.turn in PLAYERS
            and not world.balls
        ):
            spot, ghost = (
                OWN_FRAME[match.turn] @ Pose(TOSS_FROM),
                Paint(furniture.ORANGE, opacity=0.45),
            )
            things.append(Item("toss", "sphere", (self._ball_m,) * 3, spot, ghost))
        return things

    def camera(self, world: Snapshot, match: MatchState) -> tuple[Vec3, Vec3]:
        """From a high corner, turning a little after the ball."""
        x, y, _ = world.balls[0].position if world.balls else ZERO
        target = -0.45 + 0.12 * clamp(x, -2.0, 2.0), 0.25 + 0.1 * clamp(y, -1.0, 1.0), 1.17
        return (-2.97, -1.9, 2.25), target

    def _write_scoreboard(self, match: MatchState, viewer: int) -> list[Label]:
        """The viewer's own score is on the left."""
        near = viewer or PLAYERS[0]
        board = _BOARDS[near] @ _BOARD_CENTRE

        def label(
            name: str, text: str, height_m: float, y: float, z: float, colour: Colour
        ) -> Label:
            return Label(
                name,
                text,
                height_m,
                board @ Pose((0.005, y, z)),
                colour,
                widest_m=2.2 if y == 0 else 0.56,
            )

        call = f"Rally {match.streak}" if match.phase == "rally" and match.streak else match.call
        labels = [label("call", call, 0.14, 0.0, -0.22, _PALE)] if call else []
        if match.mode in ("free", "menu", "tutorial"):
            return labels
        for side, player in ((-1, near), (1, opponent_of(near))):
            colour = _AMBER if match.turn == player else _PALE
            is_you = player == viewer and not self._game.rig.players[player].name
            name = "You" if is_you else f"Player {player}"
            points = str(match.score[player - 1])
            labels.append(label(f"name {player}", name, 0.17, 0.83 * side, 0.14, colour))
            labels.append(label(f"score {player}", points, 0.42, 0.25 * side, 0.1, (1.0, 1.0, 1.0)))
            if self._game.settings.best_of > 1:
                games = f"Games: {match.games[player - 1]}"
                labels.append(label(f"games {player}", games, 0.11, 0.83 * side, -0.02, _PALE))
        return labels


def _shadow(name: str, position: Vec3, across_m: float) -> Item:
    x, y, z = position
    is_over_table = abs(x) < HALF_LENGTH and abs(y) < HALF_WIDTH and z > TABLE_HEIGHT
    return contact_shadow(f"{name} shadow", position, TABLE_HEIGHT * is_over_table, across_m)
