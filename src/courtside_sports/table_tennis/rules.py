"""Chooses the rules for the mode."""

from courtside_core import activity
from courtside_sports.game import Game
from courtside_sports.table_tennis.match import Match
from courtside_sports.table_tennis.practice import FreePlay, Practice


def make_rules(game: Game) -> activity.Rules:
    settings = game.settings
    if settings.mode == "match":
        return Match(settings.best_of, tossers(game))
    if settings.mode == "practice":
        return Practice(settings.machine.interval_s, own_balls=settings.balls == "own")
    return FreePlay()


def tossers(game: Game) -> frozenset[int]:
    """The players who toss by hand. Whoever has no free hand on TF keeps the button."""
    return frozenset(
        number
        for number, player in game.rig.players.items()
        if game.settings.serve == "toss" and (player.hand or player.seat == "external")
    )
