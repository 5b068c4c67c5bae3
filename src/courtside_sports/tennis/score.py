"""Points, games, sets, the server and the ends, by the ITF's rules 5 to 7, 10, 14 and 17."""

from dataclasses import dataclass, replace

from courtside_core.names import PLAYERS, opponent_of
from courtside_core.state import MatchState

ENDS_CHANGED = "ends changed"
_NUMERALS, _WORDS = ("0", "15", "30", "40"), ("Love", "Fifteen", "Thirty", "Forty")

Pair = tuple[int, int]


@dataclass(frozen=True)
class Score:
    best_of: int = 3
    points: Pair = (0, 0)
    sets: tuple[Pair, ...] = ((0, 0),)
    """The games of each set. The last is being played, unless the match is won."""
    ends_changed: bool = False

    @classmethod
    def of(cls, match: MatchState, best_of: int) -> "Score":
        points, games = (match.score[0], match.score[1]), (*match.sets, *match.games)
        sets = tuple(zip(games[::2], games[1::2], strict=True))
        return cls(best_of, points, sets, ENDS_CHANGED in match.text)

    @property
    def is_tie_break(self) -> bool:
        return self.sets[-1] == (6, 6)

    @property
    def winner(self) -> int:
        won = [_set_winner(games) for games in self.sets]
        return next((player for player in PLAYERS if 2 * won.count(player) > self.best_of), 0)

    @property
    def server(self) -> int:
        changes = sum(map(sum, self.sets)) + self.is_tie_break * (sum(self.points) + 1) // 2
        return PLAYERS[changes % 2]

    @property
    def side(self) -> int:
        """The sign of y at which both players stand, in their own end's frame: -1 is the right."""
        return 1 if sum(self.points) % 2 else -1

    def end(self, player: int) -> int:
        return opponent_of(player) if self.ends_changed else player

    def after_point(self, winner: int) -> "Score":
        points = _plus_one(self.points, winner)
        if not _leader(points, 7 if self.is_tie_break else 4):
            changes = self.is_tie_break and sum(points) % 6 == 0
            return replace(self, points=points, ends_changed=self.ends_changed != changes)
        games = _plus_one(self.sets[-1], winner)
        changed = self.ends_changed != (sum(games) % 2 == 1)
        score = Score(self.best_of, (0, 0), (*self.sets[:-1], games), changed)
        goes_on = _set_winner(games) and not score.winner
        return replace(score, sets=(*score.sets, (0, 0))) if goes_on else score

    def shown(self, player: int) -> str:
        own, other = self._from_view_of(player)
        if self.is_tie_break:
            return str(own)
        return "AD" if own > max(other, 3) else _NUMERALS[min(own, 3)]

    def called(self) -> str:
        """The points as an umpire says them: the server's first, or in a tie-break the leader's."""
        own, other = self._from_view_of(self.server)
        ahead = self.server if own > other else opponent_of(self.server)
        if self.is_tie_break:
            return (
                f"{own} all"
                if own == other
                else f"{max(own, other)}, {min(own, other)}, player {ahead}"
            )
        if min(own, other) >= 3:
            return "Deuce" if own == other else f"Advantage player {ahead}"
        return f"{_WORDS[own]} {'all' if own == other else _WORDS[other].lower()}"

    def _from_view_of(self, player: int) -> Pair:
        return self.points[player - 1], self.points[opponent_of(player) - 1]


def _set_winner(games: Pair) -> int:
    return PLAYERS[games.index(7)] if 7 in games else _leader(games, 6)


def _leader(pair: Pair, least: int) -> int:
    """Whoever has that many, and is two clear."""
    is_won = max(pair) >= least and abs(pair[0] - pair[1]) >= 2
    return PLAYERS[pair.index(max(pair))] if is_won else 0


def _plus_one(pair: Pair, player: int) -> Pair:
    return pair[0] + (player == 1), pair[1] + (player == 2)
