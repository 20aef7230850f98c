"""What a game's scores count as, and the bounds of that."""

from collections.abc import Mapping, Sequence
from typing import Any

from parlour._statistics.bounds import Bounds
from parlour.game import Game, Options, Score, ScoreProfile
from parlour.results import Cause, rank_seats, win_shares


def plain_unit(measure: str) -> str:
    return "of the games" if measure == "wins" else "points a game"


class GameMeasure:
    """Turns a game into what its rules say counts: the score, or the share of the win."""

    def __init__(self, game: Game[Any], players: int, options: Options) -> None:
        self.game, self.players, self.options = game, players, options
        self.measure = game.measure
        self.lowest_wins = game.lowest_wins and game.measure == "score"
        self.sign = -1 if self.lowest_wins else 1
        """Multiplying by this makes a greater value the better one."""
        self._score_sign = -1 if game.lowest_wins else 1
        self._floor = game.worst_score(players, options)
        if game.score_profile:
            self.profile = game.score_profile(players, options)
        else:  # nothing is known of the best score
            swing = max(1, abs(self._floor)) * max(1, players - 1)
            self.profile = ScoreProfile(best=self._score_sign * 1e6 * swing, swing=swing)
        worst, best = self.sign * self._floor, self.sign * self.profile.best
        self.bounds = Bounds(worst, best, self.profile.swing)
        self.unit = self.profile.unit
        if self.measure == "wins":
            self.bounds, self.unit = Bounds(0, 1, None), None

    def results(self, games: Sequence[Sequence[Score]]) -> Sequence[Sequence[float]]:
        """What each seat made in each of some games that nobody forfeited."""
        return [self.wins(scores, {}) for scores in games] if self.measure == "wins" else games

    def wins(self, scores: Sequence[Score], causes: Mapping[int, Cause]) -> list[float]:
        return win_shares(rank_seats(scores, causes, lowest_wins=self.game.lowest_wins))
