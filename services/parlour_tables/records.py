"""Finished games, for those who played them."""

from parlour._hall.games import load_charter, load_record
from parlour._hall.nudges import RelayedSync
from parlour._hall.routes import to_all_replicas, to_inbox
from parlour._hall.transaction import Transaction
from parlour._names import HALL, OPERATOR
from parlour._referee.herald import ending
from parlour._text import printable
from parlour.errors import ParlourError
from parlour.messages import Error
from parlour.messages.games import Sync
from parlour.record import Record
from parlour.registry import find_game


async def find_record(transaction: Transaction, sender: str, game_id: str) -> Record:
    record = await load_record(transaction.store, game_id)
    if record is not None and sender == OPERATOR:
        return record
    if record is not None and sender in record.players:
        return record.copy_for(record.players.index(sender))
    raise ParlourError("unknown-record", f"you have no finished game '{printable(game_id)}'")


async def sync(transaction: Transaction, sender: str, request: Sync) -> None:
    """Pass the request on to the game's engine, or answer it from the record."""
    if charter := await load_charter(transaction.store, request.game_id):
        engines = to_all_replicas(find_game(charter.game).engine)
        transaction.post(engines, RelayedSync(player=sender, sync=request))
        return
    record = await load_record(transaction.store, request.game_id)
    players = record.players if record else []
    seats = [seat for seat, name in enumerate(players) if sender in (name, HALL)]
    if record is None or not seats:
        error = Error(code="unknown-record", message="no such game", game_id=request.game_id)
        transaction.post(to_inbox(sender), error)
        return
    for seat in seats:
        transaction.post(to_inbox(sender), ending(record, seat, request.since))
