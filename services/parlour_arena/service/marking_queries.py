"""Answers queries about a hall's markings. A student sees only what has been published."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, Final, TypeVar

import msgspec

from parlour._store.store import Store
from parlour.messages import arena
from parlour.messages.arena import Entrant
from parlour.messages.marks import Mark, Scheme
from parlour_arena.marking.games import listed_game, outcomes_of, rows_of
from parlour_arena.service.disguise import Disguise
from parlour_course.marks.plan import Marking
from parlour_course.marks.stored import done_blocks, load_results

if TYPE_CHECKING:
    from parlour_arena.marking.results import Results

MAX_CACHED: Final = 8
MAX_RUNS_SEARCHED: Final = 20
"""How many entrants' games one request looks through, so that a narrow filter holds up nobody."""

T = TypeVar("T")


class MarkingQueries:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._standings: dict[tuple[bytes, int, bool], arena.Standings] = {}

    async def public(self, marking: Marking) -> arena.Tournament:
        is_done = marking.state == "done"
        return marking.public(set() if is_done else await done_blocks(self._store, marking.id))

    async def standings(self, marking: Marking, *, is_first: bool) -> arena.Standings:
        key = (
            msgspec.json.encode(marking),
            len(await done_blocks(self._store, marking.id)),
            is_first,
        )
        if key not in self._standings:
            found = await self._work_out(marking, lambda results: results.standings(), is_first)
            self._standings = dict([*self._standings.items(), (key, found)][-MAX_CACHED:])
        return self._standings[key]

    async def marks(self, marking: Marking, scheme: Scheme) -> list[Mark]:
        return await self._work_out(marking, lambda results: results.marks(scheme), False)

    async def game_rows(
        self, marking: Marking, request: arena.ListGameRows
    ) -> arena.GameRowsListed:
        """Each page has the games of one entrant."""
        runs, rows = marking.counted_runs(), list[arena.GameRow]()
        for number in runs[request.offset : request.offset + 1]:
            results = await load_results(self._store, marking.id, marking.block_keys([number]))
            rows += rows_of(marking, number, results)
        following = request.offset + 1 if request.offset + 1 < len(runs) else None
        return arena.GameRowsListed(id=request.id, rows=rows, next=following)

    async def games(
        self,
        marking: Marking,
        request: arena.ListTournamentGames,
        disguise: Disguise,
        only: list[str] | None,
    ) -> arena.TournamentGamesListed:
        """A page's `next` counts the games that are left, through one entrant's after another's."""
        runs = _wanted_runs(marking, request, disguise, only)
        deals, wanted = marking.terms.deals, marking.find_game(request.game_id or "")
        end = len(runs) * deals if request.after is None else min(request.after, len(runs) * deals)
        listed: list[arena.TournamentGame] = []
        for _ in range(MAX_RUNS_SEARCHED):
            if not end or len(listed) == request.limit:
                break
            at, last = divmod(end - 1, deals)
            entrant, end = marking.runs[runs[at]].entrant, at * deals
            shown = Entrant(disguise.name(entrant.name), disguise.name(entrant.player))
            results = await load_results(self._store, marking.id, marking.block_keys([runs[at]]))
            for game in reversed(list(outcomes_of(marking, runs[at], results))):
                is_wanted = game.deal <= last and (game.forfeits or not request.forfeits)
                if is_wanted and (wanted is None or game.deal == wanted[1]):
                    listed.append(listed_game(marking, game, results, shown))
                if len(listed) == request.limit:
                    end += game.deal
                    break
        return arena.TournamentGamesListed(id=request.id, games=listed, next=end or None)

    async def _work_out(
        self, marking: Marking, work: Callable[["Results"], T], is_first: bool
    ) -> T:
        keys = marking.block_keys(marking.readable_runs())
        results = await load_results(self._store, marking.id, keys)

        def work_out() -> T:
            from parlour_arena.marking.results import Results  # an idle hall need not load SciPy

            return work(Results(marking, results, is_first=is_first))

        return await asyncio.to_thread(work_out)


def _wanted_runs(
    marking: Marking, request: arena.ListTournamentGames, disguise: Disguise, only: list[str] | None
) -> list[int]:
    is_staff = disguise.own_seats is None
    runs = (
        marking.counted_runs()
        if is_staff
        else sorted(marking.published.values(), key=lambda number: marking.runs[number].key)
    )
    if request.game_id is not None:
        found = marking.find_game(request.game_id)
        runs = [found[0]] if found and (is_staff or found[0] in runs) else []
    wanted = []
    for number in runs if is_staff or marking.is_published else ():
        entrant = marking.runs[number].entrant
        names = None, disguise.name(entrant.name), disguise.name(entrant.player)
        if request.entrant in names and (only is None or entrant.player in only):
            wanted.append(number)
    return wanted
