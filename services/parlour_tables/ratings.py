"""What a finished game means for each who played it. No I/O."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean
from typing import Final, Literal, NamedTuple, TypeAlias

import msgspec
from msgspec.structs import replace
from openskill.models import BradleyTerryFull

from parlour._protocol import is_player
from parlour.game import Score
from parlour.messages.results import GameSummary, Results
from parlour.registry import find_game
from parlour_tables.table import StoredTable

# Plackett-Luce would rank third place above two tied winners, and Tarot's defenders always tie.
_MODEL: Final = BradleyTerryFull()

Outcome: TypeAlias = Literal["wins", "losses", "ties", "forfeits"]


class Standing(msgspec.Struct, frozen=True):
    """What is kept of one player at one game."""

    results: Results = Results()
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    high_score: Score | None = None

    @property
    def rating(self) -> float:
        return self.mu - 3 * self.sigma


class Finish(NamedTuple):
    player: str
    place: int
    outcome: Outcome | None
    """None for a seat that is only there for the others to be measured against."""
    score: Score | None


def finishes(summary: GameSummary, table: StoredTable | None) -> list[Finish]:
    """By seat, less those who were booted. Without a table, it was a game between bots."""
    if summary.chosen_deal or (table is not None and not table.public.rated):
        return []
    sign = -1 if find_game(summary.game).lowest_wins else 1
    excused = table.excused if table else set()
    seats = [
        (name, None if _has_forfeited(summary, table, seat) else summary.scores[seat])
        for seat, name in enumerate(summary.players)
        if name not in excused or seat in summary.ejected
    ]
    scores = [score for _, score in seats if score is not None]

    def finish(name: str, score: Score | None) -> Finish:
        if score is None:
            return Finish(name, 1 + len(scores), "forfeits", None)
        if summary.aborted:
            return Finish(name, 1, None, None)
        if better := sum(sign * other > sign * score for other in scores):
            return Finish(name, 1 + better, "losses", score)
        return Finish(name, 1, "ties" if 1 < len(scores) == scores.count(score) else "wins", score)

    return [finish(name, score) for name, score in seats]


def _has_forfeited(summary: GameSummary, table: StoredTable | None, seat: int) -> bool:
    name = summary.players[seat]
    if not is_player(name):
        return False
    if seat in summary.ejected or (
        summary.substituted[seat] and (table is None or table.public.strict)
    ):
        return True
    if table is None:
        return False
    return name == table.stopped_by if summary.aborted else name in table.named("abandoned")


def credit(game: str, field: list[Finish], before: Mapping[str, Standing]) -> dict[str, Standing]:
    """The new standings. A house bot with several seats gets the mean of their ratings."""
    teams = [[_MODEL.rating(before[it.player].mu, before[it.player].sigma)] for it in field]
    if len(teams) > 1:
        teams = _MODEL.rate(teams, ranks=[it.place for it in field])
    best = min if find_game(game).lowest_wins else max
    after, ratings = dict(before), defaultdict(list)
    for (name, _, outcome, score), [rating] in zip(field, teams, strict=True):
        if outcome is not None:
            ratings[name].append(rating)
            old = after[name]
            after[name] = Standing(
                replace(old.results, **{outcome: getattr(old.results, outcome) + 1}),
                fmean(it.mu for it in ratings[name]),
                fmean(it.sigma for it in ratings[name]),
                best((it for it in (old.high_score, score) if it is not None), default=None),
            )
    return {name: after[name] for name in ratings}
