"""What a game's result does to its players' statistics and ratings. No I/O."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean
from typing import Final, NamedTuple

import msgspec
from msgspec.structs import replace

from parlour import Score, SeatResult, find_game
from parlour._statistics.rating import FIRST_MU, FIRST_SIGMA, rate, shown_rating
from parlour.messages.results import GameSummary, Results
from parlour_tables.tables.table import StoredTable

_COUNTERS: Final = {"win": "wins", "loss": "losses", "tie": "ties", "forfeit": "forfeits"}


class Standing(msgspec.Struct, frozen=True):
    """One player's results and rating at one game."""

    results: Results = Results()
    mu: float = FIRST_MU
    sigma: float = FIRST_SIGMA
    high_score: Score | None = None

    @property
    def rating(self) -> float:
        return shown_rating(self.mu, self.sigma)


class Finish(NamedTuple):
    player: str
    result: SeatResult


def rated_finishes(summary: GameSummary, table: StoredTable | None) -> list[Finish]:
    """Return how each seat finished, leaving out booted players. An unrated game gives nothing."""
    result = summary.result
    if result is None or result.rated is False:
        return []
    finishes = map(Finish, summary.players, result.seats)
    if result.rated is None and table is not None:  # an older record, which lacks these facts
        return [
            finish
            for finish in finishes
            if table.public.rated and finish.player not in table.excused
        ]
    return [finish for finish in finishes if finish.result.cause != "booted"]


def credit(game: str, field: list[Finish], before: Mapping[str, Standing]) -> dict[str, Standing]:
    """Return the new standings. A house bot with several seats gets the mean of their ratings.

    In an aborted game, seats without an outcome keep their ratings, and only serve as opponents.
    """
    skills = [(before[finish.player].mu, before[finish.player].sigma) for finish in field]
    rated = rate(skills, [finish.result.place or 1 for finish in field])
    best = min if find_game(game).lowest_wins else max
    after, ratings = dict(before), defaultdict(list)
    for (name, result), rating in zip(field, rated, strict=True):
        if result.outcome is not None:
            ratings[name].append(rating)
            old, counter = after[name], _COUNTERS[result.outcome]
            scores = [score for score in (old.high_score, result.score) if score is not None]
            after[name] = Standing(
                replace(old.results, **{counter: getattr(old.results, counter) + 1}),
                fmean(mu for mu, _ in ratings[name]),
                fmean(sigma for _, sigma in ratings[name]),
                best(scores, default=None),
            )
    return {name: after[name] for name in ratings}
