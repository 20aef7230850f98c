"""What a game's outcome counts as, and the bounds of that."""

from collections.abc import Mapping, Sequence

from parlour import Score, ScoreProfile, find_game
from parlour._statistics.bounds import Bounds
from parlour.messages.arena import Terms
from parlour.results import rank_seats, win_shares
from parlour_arena.schedule.outcome import Outcome, causes_of


def plain_unit(measure: str) -> str:
    return "of the games" if measure == "wins" else "points a game"


class Measure:
    """Turns a game into what its rules say counts: the score, or the share of the win."""

    def __init__(self, terms: Terms) -> None:
        game = find_game(terms.game)
        self.measure = game.measure
        self.lowest_wins = game.lowest_wins and game.measure == "score"
        self.sign = -1 if self.lowest_wins else 1
        """Multiplying by this makes a greater value the better one."""
        self._lowest_wins = game.lowest_wins
        self._score_sign = -1 if game.lowest_wins else 1
        options = game.read_options(terms.options)
        self._floor = game.worst_score(terms.players, options)
        if game.score_profile:
            self.profile = game.score_profile(terms.players, options)
        else:  # nothing is known of the best score
            swing = max(1, abs(self._floor)) * max(1, terms.players - 1)
            self.profile = ScoreProfile(best=self._score_sign * 1e6 * swing, swing=swing)
        worst, best = self.sign * self._floor, self.sign * self.profile.best
        self.bounds = Bounds(worst, best, self.profile.swing)
        self.unit = self.profile.unit
        if self.measure == "wins":
            self.bounds, self.unit = Bounds(0, 1, None), None

    def scores(self, outcome: Outcome) -> list[Score]:
        """Each seat's score, with the game's worst score for a forfeit."""
        forfeits = outcome.forfeits
        return [
            self._floor if seat in forfeits else score for seat, score in enumerate(outcome.scores)
        ]

    def earned(self, outcome: Outcome) -> Sequence[float]:
        if self.measure == "wins":
            return self._wins(outcome.scores, outcome.forfeits)
        return self.scores(outcome)

    def as_played(self, outcome: Outcome) -> Sequence[float]:
        """What each seat made, whoever finished in it. Other tables are compared with this."""
        return self._wins(outcome.scores, {}) if self.measure == "wins" else outcome.scores

    def margin(self, outcome: Outcome, seat: int) -> float:
        scores = [self._score_sign * score for score in self.scores(outcome)]
        own = scores.pop(seat)
        return own - max(scores, default=0)

    def _wins(self, scores: Sequence[Score], forfeits: Mapping[int, str]) -> list[float]:
        return win_shares(rank_seats(scores, causes_of(forfeits), lowest_wins=self._lowest_wins))
