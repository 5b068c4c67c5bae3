"""The match, behind its menu."""

from courtside_core.activity import Rules
from courtside_sports.game import Game
from courtside_sports.lobby import Lobby
from courtside_sports.tennis.match import Match

_TUTORIAL = (
    (
        "Moving",
        "A step in the room is a longer one on court.\n"
        "Stand outside your zone to run that way.\n"
        "With a mouse, you run to the ball by yourself.",
    ),
    (
        "Serving",
        "Press, and the referee tosses the ball above you.\n"
        "Hit it into the service box diagonally opposite.\n"
        "You have two serves.",
    ),
    (
        "Returning",
        "Hit the ball before it bounces twice.\n"
        "Swing through it, or point at it with a mouse.\n"
        "After a long rally, the ball stops helping you.",
    ),
    (
        "Before a serve, hold the racket",
        "Ahead at eye height to serve; to your face to calibrate.\n"
        "Out to the right to change the level.\n"
        "Out to the left, twice, to reset the match.",
    ),
)


def make_rules(game: Game) -> Rules:
    modes = {"match": lambda: Match(game.settings)}
    return Lobby("Tennis", modes, ("match",), _TUTORIAL, game.settings.mode)
