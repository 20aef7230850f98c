"""A tournament's finished games, with who sat where. A sealed game is left out."""

from typing import Final

import msgspec
from msgspec.structs import replace

from parlour._store.store import Store
from parlour._store.stored_games import load_summaries, with_result
from parlour.messages.arena import ListTournamentGames, TournamentGame, TournamentGamesListed
from parlour_arena.schedule.outcome import Fixture, Outcome
from parlour_arena.schedule.scheduler import Scheduler
from parlour_arena.service.disguise import Disguise
from parlour_arena.service.stored_tournament import outcomes_key

MAX_SEARCHED: Final = 2000
"""How many games one request looks through, so that a narrow filter holds up nobody."""


async def list_games(
    store: Store,
    scheduler: Scheduler,
    request: ListTournamentGames,
    disguise: Disguise,
    only: list[str] | None,
) -> TournamentGamesListed:
    """If `only` names accounts, list just their games."""
    if request.game_id is not None:
        fixture = await _fixture(store, scheduler, request.game_id)
        found = await _games(store, scheduler, [fixture] if fixture else [], disguise, only)
        return TournamentGamesListed(id=request.id, games=found)
    key, games = outcomes_key(scheduler.id), list[TournamentGame]()
    end = await store.redis.llen(key)
    end = end if request.after is None else min(end, request.after)
    stored = await store.redis.lrange(key, max(0, end - MAX_SEARCHED), end - 1) if end else []
    while stored and len(games) < request.limit:
        wanted: list[Fixture | Outcome] = []
        while stored and len(games) + len(wanted) < request.limit:
            outcome, end = msgspec.json.decode(stored.pop(), type=Outcome), end - 1
            if _is_wanted(_entrants(scheduler, outcome, disguise), outcome, request):
                wanted.append(outcome)
        games += await _games(store, scheduler, wanted, disguise, only)
    return TournamentGamesListed(id=request.id, games=games, next=end or None)


def _entrants(
    scheduler: Scheduler, game: Fixture | Outcome, disguise: Disguise
) -> list[str | None]:
    entrants = scheduler.terms.entrants
    return [None if who is None else disguise.name(entrants[who].name) for who in game.seats]


def _is_wanted(names: list[str | None], outcome: Outcome, request: ListTournamentGames) -> bool:
    return any(
        request.entrant in (None, name) and (seat in outcome.forfeits or not request.forfeits)
        for seat, name in enumerate(names)
    )


async def _fixture(store: Store, scheduler: Scheduler, game_id: str) -> Fixture | Outcome | None:
    tournament, *numbers = game_id.split("-")
    if tournament != scheduler.id or not (await load_summaries(store, [game_id]))[0][0]:
        return None
    deal, table = (int(number) - 1 for number in numbers)
    if scheduler.chosen_games:  # a rerun's seats do not follow from the schedule
        stored = await store.redis.lrange(outcomes_key(scheduler.id), 0, -1)
        games = (msgspec.json.decode(line, type=Outcome) for line in stored)
        return next((game for game in games if (game.deal, game.table) == (deal, table)), None)
    return Fixture(deal, table, scheduler.schedule.tables(deal)[table])


async def _games(
    store: Store,
    scheduler: Scheduler,
    games: list[Fixture | Outcome],
    disguise: Disguise,
    only: list[str] | None,
) -> list[TournamentGame]:
    found, listed = await load_summaries(store, list(map(scheduler.game_id, games))), []
    for game, (summary, is_sealed) in zip(games, found, strict=True):
        if summary and not is_sealed and (only is None or set(only) & set(summary.players)):
            players = list(map(disguise.name, summary.players))
            shown = replace(await with_result(store, summary), players=players)
            listed.append(TournamentGame(shown, _entrants(scheduler, game, disguise)))
    return listed
