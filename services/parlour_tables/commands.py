"""What each request that changes something does."""

from secrets import token_hex
from typing import Final, TypeAlias

from msgspec.structs import replace

from parlour import ErrorCode, ParlourError, find_game
from parlour._protocol.internal_messages import RelayedSync
from parlour._protocol.names import OPERATOR, account_name, account_of, is_player
from parlour._protocol.routes import to_all_replicas, to_inbox
from parlour._store.positions import undated
from parlour._store.privacy import save_privacy, sees_results
from parlour._store.stored_accounts import (
    account_field,
    find_account,
    load_account,
    require_operator,
)
from parlour.messages import accounts, tables
from parlour.messages.games import Sync
from parlour_course.class_lists.enrolment import Students
from parlour_course.erasing import has_hand_ins
from parlour_tables.accounts import guests, sessions, stored
from parlour_tables.accounts.erasure import begin_erasure, has_history
from parlour_tables.accounts.stored import Expiry, expiry_field
from parlour_tables.results import stats
from parlour_tables.tables import actions, seats
from parlour_tables.tables.creation import new_hall_table, new_table, next_table
from parlour_tables.tables.lobby import Lobby, admitted, invitations_for, table_field, tables_of
from parlour_tables.tables.spectators import may_watch, watching_refused
from parlour_tables.tables.table import StoredTable
from parlour_tables.upkeep import count_result

MAX_TABLES: Final = 1000
"""An account that is at this many tables can neither open another nor ask for a seat."""

_OperatorsCommand: TypeAlias = (
    accounts.AddAccount
    | accounts.EraseAccount
    | accounts.ResumeAccount
    | accounts.SetStudent
    | accounts.SetPrivacy
    | accounts.IssueLink
)
Command: TypeAlias = (
    tables.CreateTable
    | tables.FindSeat
    | tables.PlayAgain
    | tables.UseGuestKey
    | tables.TableAction
    | _OperatorsCommand
    | accounts.RemoveAccount
    | accounts.AddGuest
    | accounts.StartSession
    | accounts.UseLink
    | accounts.EndSessions
    | accounts.SetPassword
    | accounts.TakeOver
)


async def carry_out(lobby: Lobby, sender: str, request: Command) -> StoredTable | None:
    """Return the table that the request was about, if any. A refusal raises and changes nothing."""
    if isinstance(request, _OperatorsCommand):
        require_operator(sender)
    match request:
        case accounts.AddAccount():
            await _add(lobby, request)
        case accounts.EraseAccount():
            await _erase(lobby, request.name)
        case accounts.SetStudent():
            name = await find_account(lobby.transaction, request.name)
            await stored.change_account(lobby.transaction, name, student=request.student)
        case accounts.SetPassword():
            await stored.set_password(lobby.transaction, sender, request)
        case accounts.SetPrivacy():
            await save_privacy(lobby.transaction, request.privacy, request.decides_visitors)
        case accounts.TakeOver():
            actions.refuse_visitor(sender)
            lobby.transaction.post(to_inbox(sender), accounts.TakenOver(bot=request.bot))
        case accounts.RemoveAccount():
            own_expiry = await lobby.transaction.get(*expiry_field(sender), Expiry)
            if own_expiry is None or own_expiry.name != request.name:
                require_operator(sender)
            await _remove(lobby, await find_account(lobby.transaction, request.name))
        case accounts.ResumeAccount():
            name = await find_account(lobby.transaction, request.name)
            await stored.change_account(lobby.transaction, name, suspended=False)
        case accounts.AddGuest():
            await guests.add_guest(lobby, sender, request)
        case accounts.IssueLink():
            await sessions.issue_link(lobby.transaction, request)
        case accounts.UseLink():
            await sessions.use_link(lobby.transaction, sender, request)
        case accounts.StartSession():
            await sessions.start_session(lobby.transaction, sender, request)
        case accounts.EndSessions():
            await sessions.end_sessions(lobby.transaction, sender, request)
        case tables.PlayAgain():
            return await _play_again(lobby, sender, request)
        case tables.UseGuestKey():
            return await guests.use_key(lobby, account_of(sender), request)
        case tables.CreateTable():
            return await _create(lobby, sender, request)
        case tables.FindSeat():
            return await _find_seat(lobby, sender, request)
        case _:
            return await _act(lobby, sender, request)
    return None


async def _create(lobby: Lobby, user: str, request: tables.CreateTable) -> StoredTable:
    sender = account_of(user)
    await _require_room(lobby, sender)
    await guests.refuse_guest(lobby, sender)
    transaction = lobby.transaction
    named = [*filter(None, request.seats), *request.reserved, *request.invited]
    await transaction.prefetch(map(account_field, filter(is_player, named)))
    request = replace(
        request,
        seats=[
            await find_account(transaction, name) if name and is_player(name) else name
            for name in request.seats
        ],
        reserved=[await find_account(transaction, name) for name in request.reserved],
        invited=[await find_account(transaction, name) for name in request.invited],
    )
    table = new_table(_new_id(), sender, request, lobby.now)
    if sender != OPERATOR:
        is_sitting = sender in table.players
        table.wishes[sender] = seats.attendee(user, live=False, views=False, is_sitting=is_sitting)
    with lobby.changing(table):
        return table


async def _play_again(lobby: Lobby, user: str, request: tables.PlayAgain) -> StoredTable:
    sender = account_of(user)
    last = admitted(await _load_settled(lobby, request.table), sender, request.table)
    seats.require_welcome(last, sender)
    if last.public.state != "done":
        raise ParlourError(ErrorCode.NOT_WAITING, "the table has games left to play")
    has_played = last.public.seat_of(sender) is not None
    if not has_played and sender != last.public.host:
        raise ParlourError(ErrorCode.NOT_AT_TABLE, "only the host and players may play again")
    await _require_room(lobby, sender)
    table = await lobby.load(last.public.next_table) if last.public.next_table else None
    if table is None or table.public.state == "done":
        table = next_table(_new_id(), await _next_host(lobby, last, sender), last, lobby.now)
    with lobby.changing(table):
        if has_played:
            seats.sit(table, seats.attendee(user, live=True, views=False, is_sitting=True), None)
    with lobby.changing(last):
        last.change(next_table=table.public.id)
    return table


async def _next_host(lobby: Lobby, last: StoredTable, sender: str) -> str:
    """The host stays. A table of a removed account, or of a command, goes to the sender."""
    if last.public.host == OPERATOR and last.public.players_continue:
        return OPERATOR
    account = await load_account(lobby.transaction, last.public.host or OPERATOR)
    return account.name if account and account.name not in last.barred else sender


async def _find_seat(lobby: Lobby, user: str, request: tables.FindSeat) -> StoredTable:
    sender = account_of(user)
    await _require_room(lobby, sender)
    fresh = new_hall_table(_new_id(), request, lobby.now)
    fitting = (
        table
        for table in await lobby.vacancies(fresh.public.game)
        if (request.hosted or table.is_halls)
        and sender not in table.players
        and table.seat_for(sender) is not None
        and request.players in (None, len(table.public.seats))
        and request.strict in (None, table.public.strict)
        and (request.options is None or table.options == fresh.options)
    )
    table = next(fitting, fresh)
    with lobby.changing(table):
        who = seats.attendee(user, live=request.live, views=request.views, is_sitting=True)
        seats.sit(table, who, None)
        if table.is_halls:
            table.fill_within(request.fill_after, lobby.now)
    return table


async def _act(lobby: Lobby, user: str, action: tables.TableAction) -> StoredTable:
    sender = account_of(user)
    table = admitted(await _load_settled(lobby, action.table), sender, action.table)
    actions.require_rights(table, sender, action)
    if isinstance(action, tables.WatchTable | tables.FollowTable):
        await _require_view(lobby, table, sender, action)
    if isinstance(action, tables.SetGuestKey) and action.key:
        await guests.refuse_guest(lobby, sender)
        await guests.require_guests_allowed(lobby)
    if isinstance(action, tables.InvitePlayer) or (
        isinstance(action, tables.SetSeat) and action.kind == "reserved" and action.name
    ):
        name = await find_account(lobby.transaction, action.name or "")
        action = replace(action, name=name)
    seating = table.seating()
    with lobby.changing(table):
        actions.act(table, user, action, lobby.now)
    public = table.public
    is_arrival = isinstance(action, tables.JoinTable | tables.WatchTable | tables.FollowTable)
    if isinstance(action, tables.Say):
        said = tables.Said(table=public.id, line=table.chat[-1])
        for name in table.inboxes(table.present):
            lobby.transaction.post(to_inbox(name), said)
    elif is_arrival and seating and public.game_id:
        # The engine sends the game only to those who are new to it, and this may be a reconnection.
        sync = RelayedSync(player=user, sync=Sync(game_id=public.game_id))
        lobby.transaction.post(to_all_replicas(find_game(public.game).engine), sync)
    return table


async def _add(lobby: Lobby, request: accounts.AddAccount) -> None:
    """A student who comes back keeps their work. Anyone else gets the name without its past."""
    transaction, name = lobby.transaction, account_name(request.name)
    former = await transaction.get(stored.REMOVED_STUDENTS, name, accounts.Student)
    student = request.student
    is_back = (
        former and student and (student == former or Students({name: former}).matches(student))
    )
    was_used = not (request.keeps_history or is_back) and await has_history(transaction, name)
    if await stored.add_account(transaction, request) and was_used:
        if await has_hand_ins(transaction.store, name):
            raise ParlourError(
                ErrorCode.NAME_TAKEN,
                f"the removed account '{name}' still has hand-ins. To bring its student back, add "
                "the class list again. To give the name to somebody else, erase the account first",
            )
        await begin_erasure(transaction, name)


async def _erase(lobby: Lobby, typed: str) -> None:
    """An account that was removed earlier can still be erased."""
    name = await stored.spelled(lobby.transaction.store, typed)
    if not await has_history(lobby.transaction, account_name(name)):
        await find_account(lobby.transaction, name)
    await _remove(lobby, name)
    await begin_erasure(lobby.transaction, name)


async def _remove(lobby: Lobby, name: str) -> None:
    """Ended games are not counted first, because with many tables one is always ending."""
    redis = lobby.transaction.store.redis
    ids = list(map(undated, await redis.zunion([tables_of(name), invitations_for(name)])))
    await lobby.transaction.prefetch(map(table_field, ids))
    for table_id in ids:
        table = await lobby.load(table_id)
        if table is not None and table.public.state != "done":
            with lobby.changing(table):
                seats.leave(table, name)
                table.invited.discard(name)
    stats.unrank(lobby.transaction, name)
    await stored.remove_account(lobby.transaction, name)


async def remove_expired(lobby: Lobby, expiry: Expiry) -> None:
    """Remove a temporary account, unless its name has been given out again meanwhile."""
    if await lobby.transaction.get(*expiry_field(expiry.name), Expiry) == expiry:
        await _remove(lobby, expiry.name)


async def _require_view(
    lobby: Lobby, table: StoredTable, sender: str, action: tables.WatchTable | tables.FollowTable
) -> None:
    privacy, public = await lobby.privacy(), table.public
    gives_up_seat = (
        isinstance(action, tables.WatchTable)
        and public.state == "waiting"
        and sender in table.players
    )
    if gives_up_seat:
        is_allowed = sees_results(privacy, sender) or sender == public.host
    else:
        is_allowed = may_watch(table, sender, privacy)
    if not is_allowed:
        raise watching_refused(sender, privacy)


async def _load_settled(lobby: Lobby, table_id: str) -> StoredTable | None:
    """A game that has ended is counted first, so that leaving after it is never a forfeit."""
    table = await lobby.load(table_id)
    if table is not None and table.public.state == "playing" and table.public.game_id:
        await count_result(lobby, table.public.game_id)
    return table


async def _require_room(lobby: Lobby, sender: str) -> None:
    actions.refuse_visitor(sender)
    if sender != OPERATOR and await lobby.attendance(sender) >= MAX_TABLES:
        raise ParlourError(ErrorCode.TOO_MANY_TABLES, f"you are at {MAX_TABLES} tables already")


def _new_id() -> str:
    return token_hex(6)
