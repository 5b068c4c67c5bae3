"""The race, behind its menu."""

from courtside_core.activity import Rules
from courtside_sports.game import Game
from courtside_sports.outdoors.rules import race_lobby

_TUTORIAL = (
    (
        "Turning",
        "Lean, or edge the foot plates, towards the turn.\n"
        "Keep your weight forward and to the inside.\n"
        "With a mouse or the arrows, pick a line across the piste.",
    ),
    (
        "Speed",
        "Crouch to go faster, and sit back to brake.\n"
        "Push on your poles, or press, to get going.\n"
        "With a mouse or the arrows, up is faster.",
    ),
    (
        "The race",
        "Pass between the two flags of each gate.\n"
        "A missed gate adds to your time.\n"
        "If you hit a tree, you get up five seconds later.",
    ),
)


def make_rules(game: Game) -> Rules:
    return race_lobby(game, "Skiing", _TUTORIAL)
