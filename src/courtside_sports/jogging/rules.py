"""The race, behind its menu."""

from courtside_core.activity import Rules
from courtside_sports.game import Game
from courtside_sports.outdoors.rules import race_lobby

_TUTORIAL = (
    (
        "Running",
        "Run on the treadmill, with your feet in the camera's view.\n"
        "You follow the route by yourself.\n"
        "With a mouse or the arrows, up is faster.",
    ),
    (
        "The race",
        "You are timed at each arch.\n"
        "Your technique is scored while you jog or run.\n"
        "Advice appears at the top of the picture.",
    ),
)


def make_rules(game: Game) -> Rules:
    return race_lobby(game, "Jogging", _TUTORIAL)
