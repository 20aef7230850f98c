"""Games that are refereed here and written to Redis, since a hall would take long to play them."""

from datetime import UTC, datetime
from functools import cache
from secrets import token_hex

import msgspec
from msgspec.structs import replace

from parlour._referee.journal import Attendee, GameSpec, Seating
from parlour._referee.referee import Referee
from parlour._store.store import Store
from parlour._store.stored_games import close_game, journal_key, open_game
from parlour._store.transaction import Transaction
from parlour.messages.tables import MAX_SECONDS, TimeControl
from parlour_ops.stack.local.plan import redis_url

OPTIONS = {"holdem": "hands", "dominoes": "deals"}


def spec_of(game, players, length, game_id="game", **fields):
    return GameSpec(
        id=game_id,
        game=game,
        options={OPTIONS[game]: length},
        seating=Seating([Attendee(name) for name in players]),
        secret="the same every time",
        time=TimeControl(move=MAX_SECONDS),
        **{"started": datetime.now(UTC), "rated": False} | fields,
    )


@cache
def played(game, players, length):
    """The entries and the record of a game in which everyone calls, or makes the default move."""
    referee, entries = Referee(spec_of(game, map(str, range(players)), length)), []
    referee.resume()
    while referee.record is None:
        state = referee.match.state
        move = "call" if "call" in state.legal() else state.default_move()
        referee.play(str(state.actor), referee.match.turn, move, 0)
        referee.take_messages()
        entries += referee.take_entries()
    return entries, referee.record


def finish(change, spec):
    """Store the game of `spec` as its engine would at the end."""
    players = [it.name for it in spec.seating.seats]
    _, record = played(spec.game, len(players), *spec.options.values())
    record = replace(record, id=spec.id, players=players, started=spec.started, table=spec.table)
    close_game(change, spec, record)
    return record


async def store_long_game(hall, name, hands, *, is_finished):
    """Heads-up hold'em against an account that does not exist. Returns its id."""
    spec = spec_of("holdem", [name, "absent"], hands, token_hex(8))
    store = Store(redis_url(hall.home, hall.ports.redis))
    writing = Transaction(store)
    if is_finished:
        finish(writing, spec)
    else:
        open_game(writing, spec)
        for entry in played("holdem", 2, hands)[0][:-20]:
            writing.run("RPUSH", journal_key(spec.id), msgspec.json.encode(entry))
    await writing.commit()
    await store.close()
    return spec.id
