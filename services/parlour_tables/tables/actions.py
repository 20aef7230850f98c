"""Who may do what at a table. An action that is refused changes nothing. No I/O."""

from datetime import datetime

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import OPERATOR, VISITOR, account_of, is_browser
from parlour.messages import tables
from parlour_tables.tables import chat, seats
from parlour_tables.tables.table import GuestDoor, StoredTable


def require_rights(table: StoredTable, sender: str, action: tables.TableAction) -> None:
    if isinstance(action, tables.WatchTable | tables.FollowTable | tables.LeaveTable):
        return
    refuse_visitor(sender)
    if isinstance(action, tables.JoinTable) or sender in (table.public.host, OPERATOR):
        return
    if isinstance(action, tables.StartTable) and table.lets_start(sender):
        return
    if not isinstance(action, tables.Say):
        raise ParlourError(ErrorCode.FORBIDDEN, "only the table's host may do that")
    if sender not in table.present:
        raise ParlourError(ErrorCode.NOT_AT_TABLE, "only those who sit or watch here may chat")


def refuse_visitor(sender: str) -> None:
    if sender == VISITOR:
        raise ParlourError(ErrorCode.FORBIDDEN, "a visitor only watches")


def act(table: StoredTable, user: str, action: tables.TableAction, now: datetime) -> None:
    """Carry out an action whose rights are checked, and whose names are spelled as accounts are."""
    sender = account_of(user)
    # People talk on after the last game.
    is_person = is_browser(user) or user == OPERATOR
    if table.public.state == "done" and not (is_person and isinstance(action, tables.Say)):
        if isinstance(action, tables.LeaveTable | tables.CloseTable):
            return
        raise ParlourError(ErrorCode.TABLE_DONE, "the table is done")
    if isinstance(action, tables.LeaveTable):
        seats.note_declining(table, sender)
    match action:
        case tables.JoinTable():
            who = seats.attendee(user, live=action.live, views=action.views, is_sitting=True)
            seats.sit(table, who, action.seat)
        case tables.WatchTable():
            seats.watch(
                table, seats.attendee(user, live=True, views=action.views, is_sitting=False)
            )
        case tables.FollowTable():
            if not is_browser(user):
                raise ParlourError(ErrorCode.FORBIDDEN, "that is for browsers; join or watch")
            seats.follow(table, sender)
        case tables.LeaveTable() if is_browser(user):
            seats.leave_in_browser(table, sender)
        case tables.LeaveTable():
            if table.public.state == "waiting" or not action.if_waiting:
                seats.leave(table, sender)
        case tables.Say():
            chat.say(table, sender, action.text, now)
        case tables.SetSeat():
            seats.set_seat(table, action)
        case tables.InvitePlayer():
            seats.invite(table, action.name, holds_seat=action.holds_seat)
        case tables.SetGuestKey():
            table.guest_door = GuestDoor.for_key(action.key, now) if action.key else None
        case tables.BootPlayer():
            seats.boot(table, action.name, by=sender)
        case tables.StartTable():
            seats.require_waiting(table)
            table.start()
        case tables.StopTable():
            if table.public.state != "playing":
                raise ParlourError(ErrorCode.NOT_PLAYING, "no game is in play")
            table.stopped_by, table.may_start = table.stopped_by or sender, False
            table.change(players_continue=False)
        case tables.CloseTable():
            if table.public.state == "playing":
                table.stopped_by = table.stopped_by or sender
            table.close()
