"""From the results of a marking's blocks to its standings and its marks. No I/O."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import combinations
from math import ceil
from typing import Final, NamedTuple

import numpy as np
from msgspec.structs import replace

from parlour import ParlourError
from parlour._protocol.names import is_player
from parlour._statistics.intervals import Floats, Samples
from parlour.messages.arena import (
    MAX_DEALS,
    MAX_PAIRED_ENTRANTS,
    Entrant,
    Pair,
    Provenance,
    Standings,
)
from parlour.messages.marks import Mark, Scheme
from parlour_arena.marking.games import outcomes_of
from parlour_arena.standings.measure import Measure
from parlour_arena.standings.ranking import Totals, ranked, statistics_text
from parlour_course.marks.grading import marks, unplayed_mark
from parlour_course.marks.plan import TRIAL_LIST, Marking
from parlour_course.marks.playing import BlockResult
from parlour_course.marks.scheme import check_scheme, references, scheme_fault

OTHER_DEALS: Final = (
    "measured on other deals, since the first had been shown before this version came"
)
FEWEST_DEALS: Final = 50
_DEVIATIONS: Final = 1.96


class _Measured(NamedTuple):
    """One run. Each array has a value for each deal, or NaN. A greater value is better."""

    name: str
    earned: Floats
    """A forfeit has the game's worst result."""
    as_played: Floats
    """A forfeit has the result with which a substitute finished the game."""
    without_faults: Floats
    totals: Totals


class Results:
    """If `is_first`, these are the results as they were before any appeal or later version."""

    def __init__(
        self, marking: Marking, results: Mapping[str, BlockResult], *, is_first: bool = False
    ) -> None:
        self._marking, self._results, self._is_first = marking, results, is_first
        self._measure = Measure(marking.terms)
        self._runs: dict[int, _Measured] = {}
        self._reference_entrants = marking.references
        current = marking.first if is_first and marking.first is not None else marking.current
        self._by_list: dict[int, list[int]] = {}
        for number in current.values():
            self._by_list.setdefault(marking.runs[number].deal_list, []).append(number)
        self._by_list = dict(sorted(self._by_list.items())) or {0: []}
        self._references = {each: marking.reference_runs(each) for each in self._by_list}

    def standings(self) -> Standings:
        """Rank everybody together. Entrants on different lists have no deal in common."""
        deals, lists = self._marking.terms.deals, list(self._by_list)
        values: dict[str, Floats] = {}
        totals: dict[str, Totals] = {}
        for at, deal_list in enumerate(lists):
            for run in map(self._run, self._with_references(deal_list)):
                if run.totals.scores:
                    row = values.setdefault(run.name, np.full(deals * len(lists), np.nan))
                    row[at * deals : (at + 1) * deals] = run.earned
                    totals.setdefault(run.name, run.totals)
        notes = [
            f"{self._run(number).name} was {OTHER_DEALS}."
            for each in lists[1:]
            for number in self._by_list[each]
        ]
        if not values:
            return replace(self._empty, deals=0)
        has_pairs = len(values) <= MAX_PAIRED_ENTRANTS
        matrix, measure = np.array(list(values.values())), self._measure
        rows, pairs = ranked(
            list(values),
            matrix,
            list(totals.values()),
            measure.bounds,
            measure,
            has_pairs=has_pairs,
        )
        return replace(
            self._empty, rows=rows, pairs=[pair for pair in pairs if pair.deals], notes=notes
        )

    def marks(self, scheme: Scheme) -> list[Mark]:
        """Return a mark for each entrant but the references, in the order of the terms."""
        marking = self._marking
        check_scheme(scheme, [entrant.name for entrant in marking.references])
        found: dict[str, Mark] = {}
        for at, deal_list in enumerate(self._by_list):
            for number in self._by_list[deal_list]:
                try:
                    mark = self._mark(number, deal_list, scheme)
                except ParlourError as error:
                    if at == 0:
                        raise
                    mark = self._blank(marking.runs[number].entrant, error.message)
                found[mark.name] = (
                    replace(mark, reason=f"{mark.reason}; {OTHER_DEALS}") if at else mark
                )
        unmarked = references(marking.scheme)
        return [
            found.get(entrant.name) or self._without_bot(entrant, scheme)
            for entrant in marking.terms.entrants
            if is_player(entrant.player) and entrant.name not in unmarked
        ]

    def deals_for_precision(self) -> int:
        """A bot is taken to differ from a reference as much as the references do."""
        marking, scheme = self._marking, self._marking.scheme
        runs = {run.name: run for run in map(self._run, marking.reference_runs(TRIAL_LIST))}
        (first, low), (second, high) = scheme.scale.items()
        self._require_apart(runs[first], runs[second], "choose references that differ more")
        leads = runs[second].earned - runs[first].earned
        spread = abs(high - low) * np.nanstd(leads, ddof=1) / abs(np.nanmean(leads))
        deals = ceil((_DEVIATIONS * spread / (scheme.precision or 1)) ** 2)
        if deals > MAX_DEALS:
            raise scheme_fault(
                f"that precision takes {deals:,} deals, and the limit is {MAX_DEALS:,}"
            )
        return max(FEWEST_DEALS, deals)

    def require_references_apart(self) -> None:
        named = references(self._marking.scheme)
        runs = map(self._run, next(iter(self._references.values())))
        for one, other in combinations((run for run in runs if run.name in named), 2):
            self._require_apart(one, other, "play more deals, or choose other references")

    def _require_apart(self, one: _Measured, other: _Measured, advice: str) -> None:
        pair = self._pair(one.name, other.name, one.earned - other.earned)
        if pair.interval is None or pair.interval[0] <= 0 <= pair.interval[1]:
            raise scheme_fault(
                f"{pair.deals:,} deals cannot tell {one.name} from {other.name}; {advice}"
            )

    def _mark(self, number: int, deal_list: int, scheme: Scheme) -> Mark:
        """A bot is compared with the references alone, so no classmate can move its mark."""
        run, entrant = self._run(number), self._marking.runs[number].entrant
        others = list(map(self._run, self._references[deal_list]))
        if not all(map(self._is_complete, (number, *self._references[deal_list]))):
            return self._blank(entrant, "its games have not all been played")
        mark = self._graded(entrant, run, run.earned, others, scheme)
        if not run.totals.forfeits or mark.participation != "played":
            return mark
        if np.count_nonzero(~np.isnan(run.without_faults)) < 2:
            return mark
        clean = self._graded(entrant, run, run.without_faults, others, replace(scheme, forfeits=0))
        return replace(
            mark, reason=f"{mark.reason}; without those games the mark would be {clean.mark:g}"
        )

    def _graded(
        self,
        entrant: Entrant,
        run: _Measured,
        values: Floats,
        others: Sequence[_Measured],
        scheme: Scheme,
    ) -> Mark:
        everyone, measure = [run, *others], self._measure
        matrix = np.array([values, *(other.earned for other in others)])
        names, totals = [each.name for each in everyone], [each.totals for each in everyone]
        rows, _ = ranked(names, matrix, totals, measure.bounds, measure, has_pairs=False)
        pairs = [self._lead(run, values, other) for other in others]
        pairs += (
            self._pair(a.name, b.name, a.earned - b.earned) for a, b in combinations(others, 2)
        )
        tournament = self._empty.tournament
        terms = replace(tournament.terms, entrants=[entrant, *self._reference_entrants])
        result = replace(
            self._empty,
            tournament=replace(tournament, terms=terms),
            rows=rows,
            pairs=pairs,
            amendments=[],
        )
        return next(mark for mark in marks(result, scheme) if mark.name == entrant.name)

    def _lead(self, run: _Measured, values: Floats, other: _Measured) -> Pair:
        """Forfeits widen an interval, which must not help a bot to be level with a reference."""
        pair = self._pair(run.name, other.name, values - other.earned)
        played = self._pair(run.name, other.name, run.as_played - other.earned)
        if not (run.totals.forfeits and pair.interval and played.interval):
            return pair
        high = min(pair.interval[1], pair.lead + played.interval[1] - played.lead)
        return replace(pair, interval=(pair.interval[0], high))

    def _pair(self, first: str, second: str, leads: Floats) -> Pair:
        sample = Samples(leads[None, :], self._measure.bounds.of_difference())
        (low, high), size = sample.intervals()[0].tolist(), int(sample.sizes[0])
        interval = (low, high) if size > 1 else None
        lead = float(sample.means[0])
        return Pair(
            first=first, second=second, lead=lead, interval=interval, deals=size, apart=False
        )

    def _blank(self, entrant: Entrant, reason: str) -> Mark:
        return Mark(
            name=entrant.name,
            player=entrant.player,
            mark=None,
            participation="pending",
            reason=reason,
            tournament=self._marking.id,
        )

    def _without_bot(self, entrant: Entrant, scheme: Scheme) -> Mark:
        mark = self._blank(entrant, "its hand-ins have yet to be looked at")
        if (hand_in := self._marking.hand_ins.get(entrant.name)) is None:
            return mark
        return unplayed_mark(mark, "failed" if hand_in.has_failed else "missing", scheme)

    def _with_references(self, deal_list: int) -> list[int]:
        return [*self._references[deal_list], *self._by_list[deal_list]]

    def _is_complete(self, number: int) -> bool:
        return all(block.key in self._results for block in self._marking.blocks(number))

    def _run(self, number: int) -> _Measured:
        if number not in self._runs:
            self._runs[number] = self._measured(number)
        return self._runs[number]

    def _measured(self, number: int) -> _Measured:
        marking, measure, run = self._marking, self._measure, self._marking.runs[number]
        deals = sum(block.count for block in marking.blocks(number))
        earned, as_played, clean = np.full((3, deals), np.nan)
        found = _Measured(run.entrant.name, earned, as_played, clean, Totals())
        for game in outcomes_of(marking, number, self._results):
            if not game.aborted and (run.secret, game.deal) not in self._void:
                seat = game.seats.index(0)
                earned[game.deal] = measure.sign * measure.earned(game)[seat]
                as_played[game.deal] = measure.sign * measure.as_played(game)[seat]
                clean[game.deal] = np.nan if game.forfeits else earned[game.deal]
                found.totals.add(game, seat, measure)
        return found

    @cached_property
    def _void(self) -> set[tuple[str, int]]:
        """The void deals, each as its list's secret and its number."""
        marking = self._marking
        changes = [] if self._is_first else marking.amendments
        games = filter(None, (marking.find_game(each.game_id or "") for each in changes))
        return {(marking.runs[number].secret, deal) for number, deal in games}

    @cached_property
    def _empty(self) -> Standings:
        marking, measure = self._marking, self._measure
        first = marking.secret(next(iter(self._by_list)))
        voided = sum(secret == first for secret, _ in self._void)
        return Standings(
            tournament=marking.public(set(self._results)),
            measure=measure.measure,
            lowest_wins=measure.lowest_wins,
            relative=False,
            deals=marking.terms.deals - voided,
            voided=voided,
            rows=[],
            unit=measure.unit,
            units_per_point=measure.profile.units_per_point,
            amendments=[] if self._is_first else marking.amendments,
            provenance=Provenance(
                release=marking.release,
                seed=marking.seed,
                statistics=statistics_text(measure.bounds),
                hashes={name: bot for name, bot in marking.bots.items() if is_player(bot)},
                house_edition=marking.conditions[-1].house_version,
            ),
        )
