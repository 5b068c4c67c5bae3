"""Points, games and whose serve it is, by the ITTF's laws 2.11 to 2.15."""

from dataclasses import dataclass, replace

GAME_POINTS = 11
_EXPEDITE_BELOW_POINTS = 18

_Pair = tuple[int, int]


@dataclass(frozen=True)
class Score:
    best_of: int = 1
    points: _Pair = (0, 0)
    games: _Pair = (0, 0)
    single_serves_from: int = 2 * (GAME_POINTS - 1)
    """The number of points played at which service starts to change after each one."""
    expedited: bool = False

    @property
    def game_winner(self) -> int:
        first, second = self.points
        is_won = max(first, second) >= GAME_POINTS and abs(first - second) >= 2
        return (1 if first > second else 2) if is_won else 0

    @property
    def winner(self) -> int:
        return next((p for p, won in enumerate(self.games, 1) if 2 * won > self.best_of), 0)

    @property
    def server(self) -> int:
        played = sum(self.points)
        changes = min(played, self.single_serves_from) // 2 + max(
            0, played - self.single_serves_from
        )
        return 1 + (sum(self.games) + changes) % 2

    def after_point(self, winner: int) -> "Score":
        """The final points of a game stay on show until `next_game`."""
        score = replace(self, points=_plus_one(self.points, winner))
        return replace(score, games=_plus_one(self.games, winner)) if score.game_winner else score

    def next_game(self) -> "Score":
        fresh = Score(self.best_of, games=self.games)
        return fresh.expedite() if self.expedited else fresh

    def expedite(self) -> "Score":
        """Bring in the expedite system, unless 18 points have been played."""
        played = sum(self.points)
        if self.expedited or played >= _EXPEDITE_BELOW_POINTS:
            return self
        return replace(self, expedited=True, single_serves_from=played)


def _plus_one(pair: _Pair, player: int) -> _Pair:
    return pair[0] + (player == 1), pair[1] + (player == 2)
