"""The modes, behind their menu."""

from collections.abc import Callable
from functools import partial

from courtside_core.activity import Rules
from courtside_sports.game import Game
from courtside_sports.lobby import Lobby
from courtside_sports.table_tennis.match import Match
from courtside_sports.table_tennis.practice import FreePlay, Practice
from courtside_sports.table_tennis.trials import make_block

MODES: dict[str, Callable[[Game], Rules]] = {
    "match": lambda game: Match(game.settings.best_of, tossers(game)),
    "practice": lambda game: Practice(
        game.settings.machine.interval_s, own_balls=game.settings.balls == "own"
    ),
    "free": lambda game: FreePlay(),
}
_TUTORIAL = (
    (
        "Your racquet",
        "The racquet in the picture follows yours.\n"
        "With a mouse, it follows the pointer.\n"
        "If it fades, bring it back into the tracker's view.",
    ),
    (
        "Serving",
        "When the pale ball is at your end, press to toss.\n"
        "With no button, hold the racquet still.\n"
        "Hit it as it falls, to bounce once on each side.",
    ),
    (
        "Returning",
        "Let the ball bounce once. Its shadow shows where.\n"
        "Swing through it, or point at it with a mouse.\n"
        "Brush upwards for topspin, downwards for backspin.",
    ),
    (
        "Scoring",
        "A game goes to 11, by two clear points.\n"
        "The serve changes every two points.\n"
        "To pause: P, button 1, or hold the racquet high.",
    ),
)


def make_rules(game: Game) -> Rules:
    modes = {name: partial(make, game) for name, make in MODES.items()}
    offered = "match", "practice"
    return Lobby("Table tennis", modes, offered, _TUTORIAL, game.settings.mode, make_block)


def tossers(game: Game) -> frozenset[int]:
    """The players who toss by hand. Whoever has no free hand on TF keeps the button."""
    return frozenset(
        number
        for number, player in game.rig.players.items()
        if game.settings.serve == "toss" and (player.hand or player.seat == "external")
    )
