"""Listing and fetching finished games, for those who may see them."""

import time
import zlib
from typing import Final, cast

import msgspec
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError, Record, find_game
from parlour._protocol.internal_messages import RelayedSync
from parlour._protocol.names import HALL, OPERATOR, account_of
from parlour._protocol.routes import Route, to_all_replicas, to_inbox
from parlour._referee.outbox import ending
from parlour._store import stored_games
from parlour._store.database.rows import GameFilter
from parlour._store.positions import dated, tournament_id_of
from parlour._store.privacy import load_privacy, sees_results
from parlour._store.store import Store
from parlour._text import printable
from parlour.messages import Error, Message
from parlour.messages.games import Sync
from parlour.messages.results import GameSummary, ListRecords, RecordsListed
from parlour_course.audience import Audience
from parlour_course.courses.access import Rank
from parlour_course.measured_games import MeasuredGames
from parlour_tables.tables.lobby import read_table
from parlour_tables.tables.paging import CHUNK, read_index, read_page

REPLY_BYTES: Final = 256 << 10
REPLY_SECONDS: Final = 0.05
"""A reply takes no more records once they have this size, deflated, or have taken this long."""


async def list_records(store: Store, sender: str, request: ListRecords) -> RecordsListed:
    game = find_game(request.game).name if request.game else None

    tournament = request.tournament and request.tournament.strip().lower()
    is_open = sees_results(await load_privacy(store), sender)
    since = dated(request.since, "") if request.since else ""
    if not is_open:
        courses = (await Audience.load(store, sender)).courses.values()
        is_open = any(access.is_staff for access in courses)
    wanted = GameFilter(request.player if is_open else sender, game, tournament, since)
    index = stored_games.finished_key(wanted.player)

    async def read(after: str | None) -> list[str]:
        recent = await read_index(store, index, after, since)
        older = await store.archive.run(lambda database: database.positions(wanted, after, CHUNK))
        return sorted({*recent, *older}, reverse=True)[:CHUNK]

    def is_wanted(summary: GameSummary) -> bool:
        return (
            game in (None, summary.game)
            and (not request.player or request.player in summary.players)
            and (not tournament or tournament == tournament_id_of(summary))
        )

    async def select(ids: list[str]) -> list[GameSummary | None]:
        summaries = await _visible(store, sender, ids)
        return [summary if summary and is_wanted(summary) else None for summary in summaries]

    ends = request.after, dated(request.until, "") if request.until else None
    games, after = await read_page(
        read, select, min(filter(None, ends), default=None), request.limit
    )
    games = [await stored_games.with_result(store, summary) for summary in games]
    return RecordsListed(id=request.id, games=games, next=after)


async def find_records(store: Store, sender: str, ids: list[str]) -> list[Record]:
    """Return the sender's copies of the first of these records, as many as suit one reply.

    If the very first is not theirs to have, raise `ParlourError`.
    """
    end, measured = time.monotonic() + REPLY_SECONDS, MeasuredGames(store, sender)
    stored = await stored_games.load_deflated_records(store, ids, REPLY_BYTES)
    ids, found = ids[: len(stored)], list[Record]()
    summaries = [None] * len(ids) if sender == OPERATOR else await _visible(store, sender, ids)
    for game_id, deflated, shown in zip(ids, stored, summaries, strict=True):
        if deflated is None:
            game = await measured.find(game_id)
            record = game.record if game else None
        else:
            record = await _copy_for(store, sender, game_id, deflated, shown)
        if record is None:
            break
        found.append(record)
        if time.monotonic() > end:
            break
    if not found:
        raise ParlourError(
            ErrorCode.UNKNOWN_RECORD, f"you have no finished game '{printable(ids[0])}'"
        )
    return found


async def _copy_for(
    store: Store, sender: str, game_id: str, deflated: bytes, shown: GameSummary | None
) -> Record | None:
    """The operator's copy is passed on without being decoded."""
    if sender == OPERATOR:
        return cast("Record", msgspec.Raw(zlib.decompress(deflated)))
    if (shown := shown or await _hosted_game(store, sender, game_id)) is None:
        return None
    record, own = Record.from_json(zlib.decompress(deflated)), [sender]
    if shown.course_id:
        audience = await Audience.load(store, sender)
        if audience.rank(shown.course_id) >= Rank.ASSISTANT:
            return record
        own = await audience.own_seats(shown.assignment_id)
    seat = next((seat for seat, name in enumerate(record.players) if name in own), None)
    return replace(record.copy_for(seat), players=shown.players)


async def sync(store: Store, user: str, request: Sync) -> list[tuple[Route, Message]]:
    """Pass the request on to the game's engine, or answer it from the record."""
    sender = account_of(user)
    if spec := await stored_games.load_spec(store, request.game_id):
        engines = to_all_replicas(find_game(spec.game).engine)
        return [(engines, RelayedSync(player=user, sync=request))]
    if record := await stored_games.load_record(store, request.game_id):
        seats: list[int | None] = [
            seat for seat, name in enumerate(record.players) if sender in (name, HALL)
        ]
        if seats or await _could_watch(store, sender, record):
            [(summary, _)] = await stored_games.load_summaries(store, [record.id])
            if summary and summary.table is None:
                audience = await Audience.load(store, sender)
                shown = await audience.view(summary, sees_others=True)
                record = replace(record, players=(shown or summary).players)
            return [
                (to_inbox(user), ending(record, seat, request.since)) for seat in seats or [None]
            ]
    error = Error(code=ErrorCode.UNKNOWN_RECORD, message="no such game", game_id=request.game_id)
    return [(to_inbox(user), error)]


def may_have_record(summary: GameSummary, sender: str, *, is_open: bool) -> bool:
    """For a game at a table. Its host may have it too, which the summary does not tell."""
    return sender == OPERATOR or (summary.public and is_open) or sender in summary.players


async def _hosted_game(store: Store, sender: str, game_id: str) -> GameSummary | None:
    [(summary, _)] = await stored_games.load_summaries(store, [game_id])
    table = await read_table(store, summary.table) if summary and summary.table else None
    return summary if table and table.public.host == sender else None


async def _could_watch(store: Store, sender: str, record: Record) -> bool:
    table = await read_table(store, record.table) if record.table else None
    is_open = sees_results(await load_privacy(store), sender)
    return is_open and table is not None and table.admits(sender)


async def _visible(store: Store, sender: str, ids: list[str]) -> list[GameSummary | None]:
    """Return each game as the sender may see it, or None if they may not."""
    is_operator, audience = sender == OPERATOR, None
    is_open = is_operator or sees_results(await load_privacy(store), sender)
    visible: list[GameSummary | None] = []
    for summary, is_sealed in await stored_games.load_summaries(store, ids):
        if summary is None or (is_sealed and not is_operator):
            visible.append(None)
        elif summary.table is not None:
            visible.append(summary if may_have_record(summary, sender, is_open=is_open) else None)
        else:
            audience = audience or await Audience.load(store, sender)
            visible.append(await audience.view(summary, sees_others=is_open))
    return visible
