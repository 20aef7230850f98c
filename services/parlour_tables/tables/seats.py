"""Who may sit where. Each function checks all before it changes anything. No I/O.

In mid-game a seat belongs to the name that it had at the deal, and to no other. That is why
nobody can learn a second hand.
"""

from msgspec.structs import replace

from parlour import ErrorCode, ParlourError, find_game
from parlour._house.bots import default_bot, find_house_bot
from parlour._protocol import names
from parlour._protocol.names import OPERATOR, RESERVED
from parlour._referee.journal import Attendee
from parlour._text import printable
from parlour.messages.tables import MAX_INVITED, Seat, SetSeat
from parlour_tables.tables.table import StoredTable


def sit(table: StoredTable, who: Attendee, wanted: int | None) -> None:
    if not names.is_player(who.name):
        raise ParlourError(ErrorCode.FORBIDDEN, "the hall's own accounts do not play")
    require_welcome(table, who.name)
    own = table.public.seat_of(who.name)
    number = own if wanted is None else _seat_number(table, wanted)
    if number is None or number != own:
        require_waiting(table)
        number = table.seat_for(who.name) if number is None else number
        if number is None:
            raise ParlourError(ErrorCode.TABLE_FULL, "no seat is open")
        if table.public.seats[number].kind != "open":
            raise ParlourError(ErrorCode.SEAT_TAKEN, "that seat is taken")
        if own is not None:
            table.put_seat(own, Seat())
    _stop_watching(table, who.name)
    table.put_seat(number, Seat("player", who.name))
    table.excused.discard(who.name)
    _arrive(table, who)


def watch(table: StoredTable, who: Attendee) -> None:
    require_welcome(table, who.name)
    if who.name in table.spectators and not who.program:
        who = replace(table.wishes[who.name], browser=who.browser)
    _stand(table, who.name)
    spectators = [*table.public.spectators, None]
    if who.name not in spectators:
        spectators[spectators.index(None)] = who.name
        _put_spectators(table, spectators)
    _arrive(table, who)


def follow(table: StoredTable, name: str) -> None:
    """Let a browser follow a table, without taking the turns of a program that sits there."""
    if name not in table.players:
        watch(table, Attendee(name, program=False, browser="watches"))
    elif name not in table.wishes:  # the operator seated the account, so either may be meant
        table.wishes[name] = Attendee(name, browser="plays")
    elif table.wishes[name].browser is None:
        table.wishes[name] = replace(table.wishes[name], browser="watches")


def leave_in_browser(table: StoredTable, name: str) -> None:
    """Take an account's browser from a table. If its program came separately, the program stays."""
    wishes = table.wishes.get(name)
    if wishes and wishes.program and wishes.browser != "plays" and name in table.members:
        table.wishes[name] = replace(wishes, browser=None)
    else:
        leave(table, name)


def leave(table: StoredTable, name: str) -> None:
    """Leave a table or turn down a reservation. Leaving twice is harmless."""
    if Seat("reserved", name) in table.public.seats:
        table.put_seat(table.public.seats.index(Seat("reserved", name)), Seat())
    _stand(table, name)
    _stop_watching(table, name)
    table.wishes.pop(name, None)
    table.awaited.discard(name)
    if table.public.host == name != OPERATOR:
        table.change(host=next(filter(names.is_player, table.players + table.spectators), None))


def note_declining(table: StoredTable, name: str) -> None:
    """Leaving declines an invitation that was not answered."""
    is_asked = name in table.awaited or name in table.named("reserved")
    if is_asked and len(table.declined) < MAX_INVITED:
        table.declined.add(name)


def boot(table: StoredTable, typed: str, by: str = OPERATOR) -> None:
    here = {*table.members, *table.named("reserved")} - {OPERATOR}
    name = {member.casefold(): member for member in here}.get(names.spelling(typed).casefold())
    if name is None:
        raise ParlourError(ErrorCode.NOT_AT_TABLE, f"'{printable(typed)}' is not at this table")
    if table.public.state == "playing" and name in table.players and name != by:
        table.excused.add(name)
    leave(table, name)
    table.invited.discard(name)
    table.barred.add(name)


def invite(table: StoredTable, name: str, *, holds_seat: bool = False) -> None:
    invited = table.invited if table.public.private else table.awaited
    if len(invited) >= MAX_INVITED and name not in invited:
        raise ParlourError(ErrorCode.TOO_LARGE, f"a table invites at most {MAX_INVITED} players")
    if table.public.private:
        table.invited.add(name)
    if name not in table.present:
        table.awaited.add(name)
    table.barred.discard(name)
    table.declined.discard(name)
    number = table.seat_for(name) if table.public.seat_of(name) is None else None
    if holds_seat and number is not None:
        table.put_seat(number, Seat("reserved", name))


def set_seat(table: StoredTable, request: SetSeat) -> None:
    require_waiting(table)
    number, name = _seat_number(table, request.seat), request.name
    if table.public.seats[number].kind == "player":
        raise ParlourError(ErrorCode.SEAT_TAKEN, "a player sits in that seat; boot them first")
    match request.kind:
        case "open":
            table.put_seat(number, Seat())
        case "bot":
            table.put_seat(number, bot_seat(table.public.game, name))
        case "reserved":
            if not name or not names.is_player(name):
                raise ParlourError(ErrorCode.BAD_SEAT, "a seat is reserved for a player's name")
            if table.public.seat_of(name) not in (None, number):
                raise ParlourError(ErrorCode.ALREADY_SEATED, f"'{name}' has a seat at this table")
            invite(table, name)
            table.put_seat(number, Seat("reserved", name))


def attendee(user: str, *, live: bool, views: bool, is_sitting: bool) -> Attendee:
    """Return how the sender of a request is to be told about a game."""
    if names.is_browser(user):
        return Attendee(
            names.account_of(user), program=False, browser="plays" if is_sitting else "watches"
        )
    return Attendee(user, live, views)


def bot_seat(game: str, name: str | None) -> Seat:
    rules = find_game(game)
    bot = name.strip().lower().removeprefix(RESERVED) if name else default_bot(rules)
    find_house_bot(rules, bot)
    return Seat("bot", names.house_player(bot))


def require_waiting(table: StoredTable) -> None:
    if table.public.state != "waiting":
        raise ParlourError(ErrorCode.NOT_WAITING, f"the table is {table.public.state}")


def require_welcome(table: StoredTable, name: str) -> None:
    if name in table.barred:
        raise ParlourError(ErrorCode.BOOTED, "the host has sent you away from this table")


def _seat_number(table: StoredTable, number: int) -> int:
    if not 0 <= number < len(table.public.seats):
        raise ParlourError(ErrorCode.BAD_SEAT, f"the seats are 0 to {len(table.public.seats) - 1}")
    return number


def _arrive(table: StoredTable, who: Attendee) -> None:
    if who.browser is None and table.wishes_of(who.name).browser:
        who = replace(who, browser="watches")
    table.wishes[who.name] = who
    table.awaited.discard(who.name)
    table.declined.discard(who.name)
    if table.public.host is None and names.is_player(who.name):
        table.change(host=who.name)


def _stand(table: StoredTable, name: str) -> None:
    if Seat("player", name) in table.public.seats:
        left = Seat("abandoned", name) if table.public.state == "playing" else Seat()
        table.put_seat(table.public.seats.index(Seat("player", name)), left)


def _stop_watching(table: StoredTable, name: str) -> None:
    _put_spectators(table, [None if who == name else who for who in table.public.spectators])


def _put_spectators(table: StoredTable, spectators: list[str | None]) -> None:
    while spectators and spectators[-1] is None:
        spectators.pop()
    table.change(spectators=spectators)
