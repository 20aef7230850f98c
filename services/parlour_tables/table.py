"""The rules of a table: who may sit, start and close. No I/O."""

from datetime import datetime
from typing import Final, Self

import msgspec

from parlour._agents.house import default_bot, find_house_bot
from parlour._names import OPERATOR, house_bot_of, house_player
from parlour._referee.journal import Attendee, Charter, Seating
from parlour.errors import ParlourError
from parlour.luck import game_secret
from parlour.messages.tables import CreateTable, JoinTable, Table, TimeControl
from parlour.registry import find_game

PEOPLES_TIME: Final = TimeControl(move=60, bank=300, startup=60)


class StoredTable(msgspec.Struct):
    """A table, with what only the hall may know of it."""

    public: Table
    seed: str | None
    attendees: dict[str, Attendee] = {}

    @classmethod
    def create(cls, table_id: str, host: str, request: CreateTable) -> Self:
        game = find_game(request.game)
        players, options = game.read_players(request.players), game.read_options(request.options)
        game.start(players, options)
        if len(request.seats) > players:
            raise ParlourError("bad-seat", f"there are only {players} seats")
        names = [name for name in request.seats if name and house_bot_of(name) is None]
        if len(set(names)) < len(names):
            raise ParlourError("already-seated", "a player takes only one seat at a table")
        if host != OPERATOR and set(names) - {host}:
            raise ParlourError("forbidden", "only an operator may seat other players")
        for name in request.seats:
            if name and (bot := house_bot_of(name)) is not None:
                find_house_bot(game, bot)
        table = Table(
            id=table_id,
            game=game.name,
            options=msgspec.to_builtins(options),
            host=host,
            state="waiting",
            seats=[name or None for name in request.seats]
            + [None] * (players - len(request.seats)),
            strict=request.strict,
            time=request.time or (TimeControl() if request.strict else PEOPLES_TIME),
            chosen_deal=request.seed is not None,
            games=request.games,
        )
        return cls(table, request.seed)

    @property
    def players(self) -> list[str]:
        """The accounts that sit here."""
        return [name for name in self.public.seats if name and house_bot_of(name) is None]

    @property
    def is_ready(self) -> bool:
        return self.public.state == "waiting" and None not in self.public.seats

    def join(self, name: str, request: JoinTable) -> None:
        seats = self.public.seats
        if name in seats:
            return
        if house_bot_of(name) is not None:
            raise ParlourError("forbidden", "the hall's own accounts do not play")
        self._require_waiting()
        if request.seat is not None and not 0 <= request.seat < len(seats):
            raise ParlourError("bad-seat", f"the seats are 0 to {len(seats) - 1}")
        seat = seats.index(None) if request.seat is None else request.seat
        if seats[seat] is not None:
            raise ParlourError("seat-taken", f"seat {seat} is taken")
        seats[seat] = name
        self.attendees[name] = Attendee(name, request.live, request.views)

    def fill_with_bots(self, asker: str) -> None:
        self._require_host(asker)
        self._require_waiting()
        bot = house_player(default_bot(find_game(self.public.game)))
        self.public.seats = [name or bot for name in self.public.seats]

    def close(self, asker: str) -> None:
        self._require_host(asker)
        self.public.state = "done"

    def begin_game(self, now: datetime) -> Charter:
        table = self.public
        table.state, table.game_id = "playing", f"{table.id}-{table.played + 1}"
        return Charter(
            id=table.game_id,
            game=table.game,
            options=table.options,
            seating=self.seating(),
            secret=game_secret(self.seed, table.played),
            started=now,
            time=table.time,
            strict=table.strict,
            table=table.id,
            chosen_deal=table.chosen_deal,
        )

    def end_game(self) -> None:
        table = self.public
        table.played += 1
        is_last = table.state == "done" or table.played == table.games
        table.state = "done" if is_last else "waiting"

    def seating(self) -> Seating:
        seats = [self.attendees.get(name, Attendee(name)) for name in self.public.seats if name]
        return Seating(seats, closed=self.public.state == "done")

    def _require_host(self, asker: str) -> None:
        if asker not in (self.public.host, OPERATOR):
            raise ParlourError("forbidden", "only the table's host may do that")

    def _require_waiting(self) -> None:
        if self.public.state != "waiting":
            raise ParlourError("not-waiting", f"the table is {self.public.state}")
