"""What tennis looks like: the stadium, the ball, the referee and the scoreboards."""

from functools import lru_cache

import numpy as np

from courtside_core.names import PLAYERS, frame_of
from courtside_core.pose import Pose
from courtside_core.scene import Item, Label, Paint, Pixels
from courtside_core.state import MatchState, Snapshot
from courtside_core.vectors import ZERO, Vec3, clamp
from courtside_sports.avatar import LOOKS
from courtside_sports.game import Game
from courtside_sports.hall import contact_shadow, facing
from courtside_sports.pictures import fade, metres, tinted, to_pixels
from courtside_sports.pointing import help_lines
from courtside_sports.tennis.layout import ENDS, FENCE_HEIGHT, FENCE_X, end_of
from courtside_sports.tennis.racket import racket
from courtside_sports.tennis.score import ENDS_CHANGED, Score
from courtside_sports.tennis.stadium import CHAIR, stadium
from courtside_sports.tennis.umpire import umpire

_YELLOW, _PALE = (0.88, 0.97, 0.2), (0.85, 0.9, 0.93)
_SLATE = Paint((0.03, 0.05, 0.07), lit=False)
_BOARD_M = 0.0, 9.4, 3.0
# By the end that it is read from, and to one side, so that the ball is not lost among its figures.
_BOARDS = {
    end: own @ facing((FENCE_X - 0.05, -4.6, FENCE_HEIGHT + 2.0), (-1.0, 0.0, 0.0))
    for end, own in ENDS.items()
}
_HELP = (
    "Point at the ball to hit it     Click or Space: serve     2: level     P: pause     Q: quit"
)


def _felt() -> Pixels:
    across, up = metres(2.0, 1.0, 64)
    felt = fade(np.abs(up - 0.5 - 0.27 * np.sin(2 * np.pi * across)) - 0.015, 0.03)
    return to_pixels(tinted(felt, _YELLOW) + tinted(1 - felt, (1.0, 1.0, 0.95)))


_BALL = Paint(_YELLOW, _felt, lit=False)


class Scene:
    def __init__(self, game: Game) -> None:
        self._settings = settings = game.settings
        self._radius_m = settings.coefficients.ball.radius_m
        self._scoreboard = lru_cache(maxsize=4)(self._write_scoreboard)
        self._help = help_lines(game, _HELP)

    def scenery(self, viewer: int) -> list[Item]:
        items = stadium(self._settings.surface)
        for player in PLAYERS:
            items += racket(frame_of(player, "racquet"), LOOKS[player].shirt)
        return items + [
            Item(f"scoreboard {end}", "panel", _BOARD_M, pose, _SLATE)
            for end, pose in _BOARDS.items()
        ]

    def action(self, world: Snapshot, match: MatchState, viewer: int) -> list[Item | Label]:
        station = world.bodies.get(frame_of(viewer, "station")) if viewer else None
        ends = [end_of(station.position[0])] if station else list(ENDS)
        things: list[Item | Label] = [umpire(world, match), *self._help.get(viewer, [])]
        things += [label for end in ends for label in self._scoreboard(match, end)]
        drawn_m = self._radius_m * self._settings.ball_scale
        for ball in world.balls:
            name, (x, y, z) = f"ball {ball.id}", ball.position
            # The larger ball still sits on the ground, and not in it.
            pose = Pose((x, y, max(z, drawn_m)), world.bodies.get(name, Pose()).orientation)
            things.append(Item(name, "sphere", (2 * drawn_m,) * 3, pose, _BALL))
            # As if it were lower: a tennis ball flies too high for a true shadow to help.
            things.append(contact_shadow(f"{name} shadow", (x, y, 0.1 * z), 0.008, 3 * drawn_m))
        return things

    def camera(self, world: Snapshot, match: MatchState) -> tuple[Vec3, Vec3]:
        """High behind a baseline in play. It cuts to the server, and to the chair after a game."""
        station = world.bodies.get(frame_of(match.turn, "station")) if match.turn else None
        if match.phase == "serve" and station:
            return station.apply((3.2, -1.6, 1.4)), station.apply((0.0, 0.0, 1.25))
        if match.phase in ("point", "over") and "Game" in match.call:
            return CHAIR.apply((3.0, 1.2, 0.9)), CHAIR.apply((0.0, 0.0, 0.7))
        x, y, _ = world.balls[0].position if world.balls else ZERO
        return (-21.0, 0.0, 7.5), (-4.0 + 0.1 * clamp(x, -12, 12), 0.2 * clamp(y, -6, 6), 1.0)

    def _write_scoreboard(self, match: MatchState, end: int) -> list[Label]:
        def label(
            name: str, text: str, y: float, z: float, widest_m: float, colour: Vec3 = _PALE
        ) -> Label:
            pose = _BOARDS[end] @ Pose((0.05, y, z))
            return Label(f"{name} {end}", text, 0.9, pose, colour, widest_m=widest_m)

        if match.mode != "match":
            return [label("call", "Tennis", 0.0, 0.0, 9.0)]
        score = Score.of(match, self._settings.best_of)
        level = match.text.removesuffix(f", {ENDS_CHANGED}").capitalize()
        call = match.call or (f"Rally {match.streak}: {level}" if match.streak > 1 else level)
        labels = [label("call", call, 0.0, -0.95, 9.0)] if call else []
        for player, z in zip(PLAYERS, (0.95, 0.05), strict=True):
            games = "  ".join(str(games[player - 1]) for games in score.sets)
            colour = _YELLOW if match.turn == player else _PALE
            labels += [
                label(f"name {player}", f"Player {player}", -2.8, z, 3.4, colour),
                label(f"games {player}", games, 0.8, z, 3.4),
                label(f"score {player}", score.shown(player), 3.6, z, 1.6, colour),
            ]
        return labels
