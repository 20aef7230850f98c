"""A table's sheet: its games and those of the tables before and after it, added up."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Final

from parlour import Score, find_game
from parlour._protocol.names import is_player
from parlour._store import stored_games
from parlour._store.privacy import sees_results
from parlour._store.store import Store
from parlour.messages.accounts import Privacy
from parlour.messages.results import GameSummary
from parlour.messages.tables import GetSheet, SheetFound, Table, Total
from parlour.results import SeatResult
from parlour_tables.results.records import may_have_record
from parlour_tables.tables.lobby import admitted, read_table
from parlour_tables.tables.spectators import may_watch, watching_refused

MAX_GAMES: Final = 200
MAX_TABLES: Final = 50
"""A sheet reaches this many tables back, and as many forward."""


async def find_sheet(store: Store, sender: str, request: GetSheet, privacy: Privacy) -> SheetFound:
    table = admitted(await read_table(store, request.table), sender, request.table)
    if not may_watch(table, sender, privacy):
        raise watching_refused(sender, privacy)
    earlier = await _linked_tables(store, sender, table.public, "previous_table")
    later = await _linked_tables(store, sender, table.public, "next_table")
    tables = [*reversed(earlier), table.public, *later]
    hosts = {each.id: each.host for each in tables}
    ids = [
        f"{each.id}-{number + 1}" for each in tables for number in range(each.played)[-MAX_GAMES:]
    ]
    is_open, games, records = sees_results(privacy, sender), [], []
    for summary, _ in await stored_games.load_summaries(store, ids[-MAX_GAMES:]):
        if summary is None:
            continue
        is_host = sender == hosts[summary.table or ""]
        if has_record := is_host or may_have_record(summary, sender, is_open=is_open):
            records.append(summary.id)
        if has_record or is_open:
            games.append(await stored_games.with_result(store, summary))
    is_short = sum(each.played for each in tables) <= MAX_GAMES
    return SheetFound(
        id=request.id,
        game=table.public.game,
        games=games,
        totals=totals(games, lowest_wins=find_game(table.public.game).lowest_wins),
        records=records,
        is_whole=is_short and tables[0].previous_table is None,
    )


def totals(games: list[GameSummary], *, lowest_wins: bool) -> list[Total]:
    """Add up by player and not by seat, since people change seats between games."""
    results: defaultdict[tuple[str, int], dict[int, SeatResult]] = defaultdict(dict)
    last_seats = {}
    people = list(dict.fromkeys(name for game in games for name in game.players if is_player(name)))
    for number, game in enumerate(games):
        for seat, result in enumerate(game.result.seats if game.result else ()):
            holder = game.players[seat], _copy_number(game.players, seat, people)
            results[holder][number], last_seats[holder] = result, seat

    def score_of(own: dict[int, SeatResult]) -> Score:
        return sum(result.score or 0 for result in own.values())

    def rank_of(own: dict[int, SeatResult]) -> tuple[bool, Score]:
        """One who has finished no game comes last, whatever a score of 0 is worth."""
        has_none = all(result.score is None for result in own.values())
        return has_none, score_of(own) if lowest_wins else -score_of(own)

    ranks = [rank_of(own) for own in results.values()]
    lines = [
        Total(
            player=holder[0],
            seat=last_seats[holder],
            place=1 + sum(other < rank for other in ranks),
            score=score_of(own),
            games=sum(result.score is not None for result in own.values()),
            wins=sum(result.outcome == "win" for result in own.values()),
            scores=[own[number].score if number in own else None for number in range(len(games))],
        )
        for (holder, own), rank in zip(results.items(), ranks, strict=True)
    ]
    return sorted(lines, key=lambda line: line.place)


def _copy_number(players: Sequence[str], seat: int, people: list[str]) -> int:
    """Tell apart the seats of one house bot. All seats move round, so count from a person's."""
    start = next((players.index(name) for name in people if name in players), 0)
    from_there = [*players[start:], *players[:start]]
    return from_there[: (seat - start) % len(players)].count(players[seat])


async def _linked_tables(store: Store, sender: str, table: Table, link: str) -> list[Table]:
    """Follow the field `link` from table to table, for as long as they admit the sender."""
    found: list[Table] = []
    while len(found) < MAX_TABLES and (table_id := getattr(table, link)):
        linked = await read_table(store, table_id)
        # Whoever is let in later sees the totals so far, as they see the chat.
        if linked is None or (link == "next_table" and not linked.admits(sender)):
            break
        found.append(table := linked.public)
    return found
