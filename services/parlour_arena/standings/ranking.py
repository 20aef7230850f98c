"""From the outcomes of a tournament's games to its standings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from statistics import fmean

import numpy as np
from msgspec.structs import replace

from parlour._statistics.bounds import Bounds
from parlour._statistics.intervals import Floats, Samples, holm
from parlour._statistics.standings_text import FEW_DEALS
from parlour.messages.arena import Interval, Pair, Provenance, Standing, Standings, Tournament
from parlour_arena.schedule.outcome import Outcome
from parlour_arena.schedule.seating import Schedule
from parlour_arena.standings.counting import all_values, counted_values
from parlour_arena.standings.measure import Measure


class Totals:
    """All that one entrant did, whether or not the deal counts."""

    def __init__(self) -> None:
        self.scores: list[float] = []
        self.margins: list[float] = []
        self.forfeits: Counter[str] = Counter()
        self.moves = self.thinking_ms = 0

    @property
    def forfeited_all(self) -> bool:
        return self.forfeits.total() == len(self.scores)

    def add(self, game: Outcome, seat: int, measure: Measure) -> None:
        self.scores.append(measure.scores(game)[seat])
        self.moves += game.moves[seat]
        self.thinking_ms += game.thinking_ms[seat]
        if measure.measure == "wins":
            self.margins.append(measure.margin(game, seat))
        if seat in game.forfeits:
            self.forfeits[game.forfeits[seat]] += 1


def standings(
    tournament: Tournament,
    outcomes: Iterable[Outcome],
    provenance: Provenance | None = None,
    reruns: Mapping[int, Sequence[Outcome]] | None = None,
) -> Standings:
    """Rank the entrants. `reruns` has the games of each entrant who played again.

    Late entrants come last in the terms, and are in none of `outcomes`.
    """
    terms, measure = tournament.terms, Measure(tournament.terms)
    by_deal: defaultdict[int, list[Outcome]] = defaultdict(list)
    for outcome in sorted(outcomes, key=lambda game: (game.deal, game.table)):
        by_deal[outcome.deal].append(outcome)
    tables = Schedule.of(terms).games_per_deal
    if reruns:  # so every deal is complete, and late entrants have added no table
        tables = max(map(len, by_deal.values()))
    complete = [games for games in by_deal.values() if len(games) == tables]
    deals = [games for games in complete if not any(game.aborted for game in games)]
    relative = terms.method == "duplicate"
    result = Standings(
        tournament=tournament,
        measure=measure.measure,
        lowest_wins=measure.lowest_wins,
        relative=relative,
        deals=len(deals),
        voided=len(complete) - len(deals),
        rows=[],
        unit=measure.unit,
        units_per_point=measure.profile.units_per_point,
        provenance=provenance and replace(provenance, statistics=statistics_text(measure.bounds)),
    )
    if not deals:
        return result
    names = [entrant.name for entrant in terms.entrants]
    values, notes = counted_values(deals, len(names), measure, relative=relative)
    totals = _totals(deals, len(names), measure)
    leaves_deals_out = np.isnan(values).any()  # an appeal is counted by the same rule
    for entrant, games in (reruns or {}).items():
        again = {(game.deal, game.table): game for game in games}
        own = [[again.get((game.deal, game.table), game) for game in deal] for deal in deals]
        if leaves_deals_out:
            replayed, _ = counted_values(own, len(names), measure, relative=relative)
        else:
            replayed = all_values(own, len(names), measure, relative=relative)
        values[entrant] = replayed[entrant]
        values[entrant, [any(game.aborted for game in deal) for deal in own]] = np.nan
        totals[entrant] = _totals(own, len(names), measure)[entrant]
    if reruns:
        notes = [f"Before the appeals, {note}" for note in notes]
    bounds = (
        measure.bounds.of_difference() if relative else _of_rotation(measure.bounds, terms.players)
    )
    # In duplicate, lucky seats could lift one who forfeited everything above one who played.
    values[[own.forfeited_all for own in totals]] = np.nanmin(values)
    rows, pairs = ranked(names, values, totals, bounds, measure)
    if (fewest := min(row.deals or 0 for row in rows)) < FEW_DEALS:
        notes.append(f"Too few deals count to say much: {fewest} for some entrants.")
    return replace(result, rows=rows, pairs=pairs, notes=notes)


def ranked(
    names: Sequence[str],
    values: Floats,
    totals: Sequence[Totals],
    bounds: Bounds,
    measure: Measure,
    *,
    has_pairs: bool = True,
) -> tuple[list[Standing], list[Pair]]:
    """Rank the entrants by their values for each deal. With no pairs, none is clearly ahead."""
    samples = Samples(values, bounds)
    ranks = [
        (own.forfeited_all, -round(mean, 9))
        for own, mean in zip(totals, samples.means.tolist(), strict=True)
    ]
    order = sorted(range(len(names)), key=lambda at: (ranks[at], names[at].casefold()))
    pairs = _pairs([names[at] for at in order], values[order], bounds) if has_pairs else []
    return _rows(order, ranks, names, samples, totals, pairs, measure), pairs


def statistics_text(bounds: Bounds) -> str:
    at = "the bounds of the scores" if bounds.swing is None else f"a swing of {bounds.swing:g}"
    return f"the wider of Student's interval and Gaffke's at {at}; Holm's correction for all pairs"


def _of_rotation(bounds: Bounds, players: int) -> Bounds:
    """In rotation a deal's value is a mean over all the seats, so one rare hand matters less."""
    return bounds._replace(swing=bounds.swing and bounds.swing * min(1, 2 / players))


def _totals(deals: Sequence[Sequence[Outcome]], entrants: int, measure: Measure) -> list[Totals]:
    totals = [Totals() for _ in range(entrants)]
    for game in (game for games in deals for game in games):
        for seat, entrant in enumerate(game.seats):
            if entrant is not None:
                totals[entrant].add(game, seat, measure)
    return totals


def _pairs(names: Sequence[str], values: Floats, bounds: Bounds) -> list[Pair]:
    """Test every pair of entrants. The first of each pair is the one that ranks higher."""
    if len(names) < 2:
        return []
    leads = [
        Samples(values[row] - values[row + 1 :], bounds.of_difference())
        for row in range(len(names) - 1)
    ]
    columns = zip(
        combinations(names, 2),
        np.concatenate([sample.means for sample in leads]).tolist(),
        np.concatenate([sample.intervals() for sample in leads]).tolist(),
        np.concatenate([sample.sizes for sample in leads]).tolist(),
        holm(np.concatenate([sample.chances() for sample in leads])).tolist(),
        strict=True,
    )
    return [
        Pair(
            first=a,
            second=b,
            lead=lead,
            interval=(low, high) if size > 1 else None,
            deals=size,
            apart=apart,
        )
        for (a, b), lead, (low, high), size, apart in columns
    ]


def _rows(
    order: Sequence[int],
    ranks: Sequence[tuple[bool, float]],
    names: Sequence[str],
    samples: Samples,
    totals: Sequence[Totals],
    pairs: Sequence[Pair],
    measure: Measure,
) -> list[Standing]:
    above = {
        (pair.first, pair.second) if pair.lead > 0 else (pair.second, pair.first)
        for pair in pairs
        if pair.apart
    }
    wins, losses = Counter(name for name, _ in above), Counter(name for _, name in above)
    intervals = samples.intervals()

    def interval(entrant: int) -> Interval | None:
        low, high = sorted(measure.sign * end + 0.0 for end in intervals[entrant].tolist())
        return (low, high) if samples.sizes[entrant] > 1 else None

    def places(entrant: int) -> tuple[int, int]:
        if totals[entrant].forfeited_all:
            return 1 + finishers, 1 + finishers
        last = len(names) - wins[names[entrant]]
        return 1 + losses[names[entrant]], min(last, finishers)

    finishers = sum(not own.forfeited_all for own in totals)
    return [
        Standing(
            place=1 + sum(rank < ranks[entrant] for rank in ranks),
            name=names[entrant],
            mean=measure.sign * float(samples.means[entrant]) + 0.0,  # the sum is never minus zero
            interval=interval(entrant),
            places=places(entrant),
            apart=following is not None and (names[entrant], names[following]) in above,
            score=fmean(totals[entrant].scores),
            margin=fmean(totals[entrant].margins) if totals[entrant].margins else None,
            games=len(totals[entrant].scores),
            forfeits=dict(totals[entrant].forfeits.most_common()),
            thinking_ms=totals[entrant].thinking_ms / max(1, totals[entrant].moves),
            deals=int(samples.sizes[entrant]),
            moves=totals[entrant].moves,
        )
        for entrant, following in zip(order, [*order[1:], None], strict=True)
    ]
