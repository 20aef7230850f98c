"""From a request to a new table. No I/O."""

from datetime import datetime
from typing import Final

import msgspec
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError, find_game
from parlour._protocol.names import OPERATOR, is_player
from parlour.messages.tables import CreateTable, FindSeat, Seat, Table, TimeControl
from parlour_tables.tables.seats import bot_seat
from parlour_tables.tables.table import StoredTable

LENIENT_TIME: Final = TimeControl(move=60, bank=300, startup=60)


def new_table(table_id: str, host: str, request: CreateTable, now: datetime) -> StoredTable:
    """The names in `request` are spelled as their accounts are."""
    game = find_game(request.game)
    players, options = game.read_players(request.players), game.read_options(request.options)
    game.start(players, options)
    chosen_deal = request.seed is not None or game.is_chosen(options)
    all_options = msgspec.json.decode(msgspec.json.encode(options))
    seats = _seats(host, request, players)
    table = Table(
        id=table_id,
        game=game.name,
        options=game.public_options(all_options),
        host=host,
        state="waiting",
        seats=seats,
        strict=request.strict,
        time=request.time or (TimeControl() if request.strict else LENIENT_TIME),
        chosen_deal=chosen_deal,
        rated=request.rated and not chosen_deal,
        private=request.private,
        auto_start=request.auto_start,
        created=now,
        games=request.games,
        players_continue=request.players_continue,
    )
    invited = {host, *request.invited, *(seat.name for seat in seats if seat.name)}
    return StoredTable(
        public=table,
        options=all_options,
        seed=request.seed,
        touched=now,
        opener=host,
        idle_after=request.idle_after,
        fill_after=request.fill_after,
        may_start=request.auto_start,
        invited=invited if request.private else set(),
        awaited={*request.invited, *request.reserved} - {host},
    )


def new_hall_table(table_id: str, request: FindSeat, now: datetime) -> StoredTable:
    """Open a table for those who ask for any seat. The operator hosts it, so no player can boot."""
    terms = CreateTable(
        game=request.game,
        players=request.players,
        options=request.options or {},
        strict=request.strict is not False,
        fill_after=request.fill_after,
    )
    return replace(new_table(table_id, OPERATOR, terms, now), is_halls=True)


def next_table(table_id: str, host: str, last: StoredTable, now: datetime) -> StoredTable:
    """Open a table like `last`, with seats reserved for its players, except any who were booted."""
    public = last.public
    terms = CreateTable(
        game=public.game,
        players=len(public.seats),
        options=public.options,
        games=public.games,
        strict=public.strict,
        time=public.time,
        rated=public.rated,
        private=public.private,
        auto_start=public.auto_start,
        players_continue=True,
    )
    table = new_table(table_id, host, terms, now)
    table.change(previous_table=public.id)
    table.may_start, table.guest_door = True, last.guest_door
    if wishes := last.wishes.get(host):
        table.wishes[host] = wishes
    for number, seat in enumerate(public.seats):
        if seat.kind == "bot":
            table.put_seat(number, seat)
        elif seat.name and seat.name not in last.barred:
            table.put_seat(number, Seat("reserved", seat.name))
    table.awaited = {*table.named("reserved"), host} - {OPERATOR}
    table.invited, table.barred, table.chat = set(last.invited), set(last.barred), last.chat
    return table


def _seats(host: str, request: CreateTable, players: int) -> list[Seat]:
    taken = [name for name in request.seats if name]
    if max(len(request.seats), len(taken) + len(request.reserved)) > players:
        raise ParlourError(ErrorCode.BAD_SEAT, f"there are only {players} seats")
    names = list(filter(is_player, taken))
    if len({*names, *request.reserved}) < len(names) + len(request.reserved):
        raise ParlourError(ErrorCode.ALREADY_SEATED, "a player takes only one seat at a table")
    if host != OPERATOR and set(names) - {host}:
        raise ParlourError(
            ErrorCode.FORBIDDEN, "only an operator may seat other players; reserve seats"
        )
    awaited = (Seat("reserved", name) for name in request.reserved)
    seats = []
    for name in [*request.seats, *[None] * (players - len(request.seats))]:
        if not name:
            seats.append(next(awaited, Seat()))
        else:
            seats.append(Seat("player", name) if is_player(name) else bot_seat(request.game, name))
    return seats
