"""From the outcomes of a tournament's games to its standings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

import numpy as np

from parlour.messages.arena import Interval, Standing, Standings, Tournament
from parlour_arena.intervals import LEAST_SCATTER_OF_WINS, Sample, really_above
from parlour_arena.outcome import Measure, Outcome
from parlour_arena.schedule import Schedule


class _Account:
    """All that one entrant did."""

    def __init__(self, deals: int) -> None:
        self.totals = np.zeros(deals)
        """By deal, and greater is better."""
        self.spoilt = np.zeros(deals, dtype=np.bool_)
        """The deals on which somebody forfeited at its table."""
        self.scores: list[float] = []
        self.margins: list[float] = []
        self.forfeits: Counter[str] = Counter()
        self.moves = self.thinking_ms = 0

    def sample(self, least_scatter: float) -> Sample:
        """Deals with an opponent's forfeit are left out if the entrant stands better without them.

        One who forfeited gets no such relief, so that a forfeit can never bring a gain.
        """
        values = self.totals * len(self.totals) / len(self.scores)
        whole = Sample(values, least_scatter)
        clean = Sample(np.where(self.spoilt, np.nan, values), least_scatter)
        if self.forfeits or clean.interval is None or whole.interval is None:
            return whole
        is_better = clean.mean > whole.mean and clean.interval[0] > whole.interval[0]
        return clean if is_better else whole


def standings(tournament: Tournament, outcomes: Iterable[Outcome]) -> Standings:
    terms, measure = tournament.terms, Measure(tournament.terms)
    schedule = Schedule.of(terms)
    by_deal: defaultdict[int, list[Outcome]] = defaultdict(list)
    for outcome in sorted(outcomes, key=lambda it: (it.deal, it.table)):
        by_deal[outcome.deal].append(outcome)
    complete = [games for games in by_deal.values() if len(games) == schedule.games_per_deal]
    deals = [games for games in complete if not any(game.aborted for game in games)]
    relative = terms.method == "duplicate"
    accounts = [_Account(len(deals)) for _ in terms.entrants]
    for number, games in enumerate(deals):
        _enter(accounts, number, games, measure, relative)
    names = [entrant.name for entrant in terms.entrants]
    return Standings(
        tournament=tournament,
        measure=measure.measure,
        lowest_wins=measure.lowest_wins,
        relative=relative,
        deals=len(deals),
        voided=len(complete) - len(deals),
        rows=_rank(names, accounts, measure, relative) if deals else [],
    )


def _enter(
    accounts: Sequence[_Account],
    deal: int,
    games: Sequence[Outcome],
    measure: Measure,
    relative: bool,
) -> None:
    marks = [measure.as_played(game) for game in games]
    totals = [sum(column) for column in zip(*marks, strict=True)]
    for game, mark in zip(games, marks, strict=True):
        earned, scores = measure.earned(game), measure.scores(game)
        for seat, entrant in enumerate(game.seats):
            if entrant is None:
                continue
            account = accounts[entrant]
            others = (totals[seat] - mark[seat]) / (len(games) - 1) if relative else 0
            account.totals[deal] += measure.sign * (earned[seat] - others)
            account.scores.append(scores[seat])
            account.moves += game.moves[seat]
            account.thinking_ms += game.thinking_ms[seat]
            if measure.measure == "wins":
                account.margins.append(measure.margin(game, seat))
            if game.forfeits:
                account.spoilt[deal] = True
            if seat in game.forfeits:
                account.forfeits[game.forfeits[seat]] += 1


def _rank(
    names: Sequence[str], accounts: Sequence[_Account], measure: Measure, relative: bool
) -> list[Standing]:
    are_wins = measure.measure == "wins"
    samples = [account.sample(LEAST_SCATTER_OF_WINS * are_wins) for account in accounts]
    above, means = really_above(samples), [round(sample.mean, 9) for sample in samples]
    order = sorted(range(len(names)), key=lambda it: (-means[it], names[it].casefold()))

    def shown(interval: Interval | None) -> Interval | None:
        if interval is None:
            return None
        low, high = sorted(measure.sign * end + 0.0 for end in interval)
        return (max(-1.0 if relative else 0.0, low), min(1.0, high)) if are_wins else (low, high)

    return [
        Standing(
            place=1 + sum(mean > means[it] for mean in means),
            name=names[it],
            mean=measure.sign * samples[it].mean + 0.0,  # the sum is never minus zero
            interval=shown(samples[it].interval),
            places=(1 + int(above[:, it].sum()), len(names) - int(above[it].sum())),
            apart=following is not None and bool(above[it, following]),
            score=fmean(accounts[it].scores),
            margin=fmean(accounts[it].margins) if are_wins else None,
            games=len(accounts[it].scores),
            forfeits=dict(accounts[it].forfeits.most_common()),
            thinking_ms=accounts[it].thinking_ms / max(1, accounts[it].moves),
        )
        for it, following in zip(order, [*order[1:], None], strict=True)
    ]
