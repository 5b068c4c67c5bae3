"""Rules for a recording that began in mid-match."""

from itertools import zip_longest

from courtside_core.activity import Rules
from courtside_core.clock import SECOND
from courtside_core.names import PLAYERS, frame_of, opponent_of
from courtside_core.state import BallState, Event, MatchState
from courtside_core.vectors import ZERO
from courtside_sports.game import Game
from courtside_sports.table_tennis.score import GAME_POINTS


def resumed_rules(game: Game, state: MatchState) -> Rules | None:
    """New rules, taken through faults until they stand at this serve. Expedite starts afresh."""
    if state.phase != "serve" or sum(state.score) + sum(state.games) > 10_000:
        return None
    rules, now_ns = game.rules(), 0
    rules.advance(now_ns, [Event(now_ns, "request", subject="mode", part="match")])
    rules.advance(now_ns, [Event(now_ns, "found", p, frame_of(p, "racquet")) for p in PLAYERS])
    games = [winner for winner in _in_turn(state.games) for _ in range(GAME_POINTS)]
    for winner in (*games, *_in_turn(state.score)):
        rules.advance(now_ns := now_ns + 5 * SECOND, [])
        server, ball = rules.state.turn, BallState(now_ns, 0, ZERO)
        obstruction = Event(now_ns, "contact", opponent_of(server), "racquet", ball=ball)
        miss = Event(now_ns, "contact", 0, "floor", ball=ball)
        fault = obstruction if winner == server else miss
        rules.advance(now_ns, [Event(now_ns, "launch", ball=ball), fault])
    rules.advance(now_ns + 5 * SECOND, [])
    return rules


def _in_turn(tally: tuple[int, ...]) -> list[int]:
    """The winners, ordered so that nobody has won before the end."""
    each = ([player] * count for player, count in zip(PLAYERS, tally, strict=True))
    return [winner for pair in zip_longest(*each) for winner in pair if winner]
