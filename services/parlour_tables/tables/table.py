"""A table and its states: waiting, playing, waiting again, done. No I/O."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any, Final, Self

import msgspec
from msgspec.structs import replace

from parlour import find_game
from parlour._house.bots import default_bot
from parlour._protocol.names import OPERATOR, account_of, house_player, is_browser
from parlour._referee.journal import Attendee, GameSpec, Seating
from parlour.luck import game_secret
from parlour.messages.tables import ChatLine, Seat, Table, TableFound

EMPTY: Final = ("open", "reserved")
KEY_LIFETIME: Final = timedelta(hours=12)


class GuestDoor(msgspec.Struct, frozen=True):
    """What lets guests in at a table. The key itself is only in the host's link."""

    digest: str
    expires: datetime
    admitted: int = 0

    @classmethod
    def for_key(cls, key: str, now: datetime) -> Self:
        return cls(sha256(key.encode()).hexdigest(), now + KEY_LIFETIME)

    def opens(self, key: str, now: datetime) -> bool:
        return self.for_key(key, now).digest == self.digest and now < self.expires


class StoredTable(msgspec.Struct, kw_only=True, omit_defaults=True):
    """A table as Redis stores it: the public part, and what only the hall may know."""

    public: Table
    options: dict[str, Any]
    """All the options, including those that the game keeps secret."""
    seed: str | None
    touched: datetime
    idle_after: float
    fill_after: float | None
    fill_at: datetime | None = None
    is_halls: bool = False
    """True if the hall opened the table, for players who asked for any seat."""
    may_start: bool
    """True if a game begins as soon as the seats are full."""
    wishes: dict[str, Attendee] = {}
    """How each account wants to hear of a game."""
    invited: set[str] = set()
    awaited: set[str] = set()
    """The accounts that were asked to the table, and have neither come nor declined."""
    declined: set[str] = set()
    guest_door: GuestDoor | None = None
    barred: set[str] = set()
    excused: set[str] = set()
    """The players who were booted from the game in play, which then does not count for them."""
    stopped_by: str | None = None
    """Who cut the game in play short."""
    chat: list[ChatLine] = []
    opener: str | None = None
    """The first host, who is charged for games among house bots even after leaving."""

    @property
    def players(self) -> list[str]:
        return self.named("player")

    @property
    def spectators(self) -> list[str]:
        return [name for name in self.public.spectators if name]

    @property
    def present(self) -> set[str]:
        """The accounts that hear what happens here. An operator who hosts must watch to hear."""
        return {*self.players, *self.spectators, *({self.public.host or OPERATOR} - {OPERATOR})}

    @property
    def members(self) -> set[str]:
        """The accounts under whose names the lobby lists this table."""
        if self.public.state == "done":
            return set()
        return self.present.union(self.named("abandoned")) - self.barred

    @property
    def invitations(self) -> set[str]:
        """The accounts to which the lobby shows this table as an invitation."""
        return set() if self.public.state == "done" else set(self.awaited)

    @property
    def has_vacancy(self) -> bool:
        table = self.public
        return table.state == "waiting" and any(seat.kind in EMPTY for seat in table.seats)

    @property
    def is_ready(self) -> bool:
        return self.public.state == "waiting" and self.may_start and not self.has_vacancy

    @property
    def due(self) -> datetime | None:
        """When the table is to be filled with bots, or closed as idle."""
        if self.public.state != "waiting":
            return None
        idle_at = self.touched + timedelta(seconds=self.idle_after)
        return min(idle_at, self.fill_at or idle_at)

    def named(self, kind: str) -> list[str]:
        return [seat.name for seat in self.public.seats if seat.kind == kind and seat.name]

    def wishes_of(self, name: str) -> Attendee:
        return self.wishes.get(name) or Attendee(name)

    def inboxes(self, names: Iterable[str]) -> set[str]:
        """The users of the broker through which these accounts hear of this table."""
        return {user.name for name in names for user in self.wishes_of(name).listeners}

    def program_plays(self, name: str) -> bool:
        return name in self.players and self.wishes_of(name).browser == "watches"

    def found_by(self, user: str, request_id: str) -> TableFound:
        """Return the table as a reply, with what only this user is told."""
        name = account_of(user)
        is_host = name in (self.public.host, OPERATOR)
        return TableFound(
            id=request_id,
            table=self.public,
            program_plays=is_browser(user) and self.program_plays(name),
            awaited=sorted(self.invitations) if is_host else [],
            declined=sorted(self.declined) if is_host else [],
        )

    def lets_start(self, name: str) -> bool:
        """Whether a player who is not the host may start the next game."""
        return self._is_continuing and name in self.players

    def admits(self, name: str) -> bool:
        return not self.public.private or name == OPERATOR or name in self.invited

    def rename(self, name: str, alias: str) -> None:
        """Replace an erased account's name with its alias, and delete its chat and its rights."""

        def shown(who: str | None) -> str | None:
            return alias if who == name else who

        table = self.public
        self.change(
            host=shown(table.host),
            seats=[replace(seat, name=shown(seat.name)) for seat in table.seats],
            spectators=[None if who == name else who for who in table.spectators],
            booted=[who for who in table.booted if who != name],
        )
        self.stopped_by, self.opener = shown(self.stopped_by), shown(self.opener)
        self.chat = [line for line in self.chat if line.player != name]
        self.wishes.pop(name, None)
        for names in (self.invited, self.awaited, self.declined, self.barred, self.excused):
            names.discard(name)

    def seat_for(self, name: str) -> int | None:
        """The seat that is reserved for a name, or else the first open one."""
        seats = self.public.seats
        if self.public.state == "waiting" and name not in self.barred:
            for wanted in (Seat("reserved", name), Seat()):
                if wanted in seats:
                    return seats.index(wanted)
        return None

    def change(self, **fields: Any) -> None:
        """`public` is replaced, never altered, since a message that is not yet sent may hold it."""
        changed = replace(self.public, **fields)
        if changed != self.public:
            self.public = replace(changed, version=changed.version + 1)

    def put_seat(self, number: int, seat: Seat) -> None:
        seats = list(self.public.seats)
        seats[number] = seat
        self.change(seats=seats)

    def start(self) -> None:
        self.awaited -= set(self.named("reserved"))
        bot = Seat("bot", house_player(default_bot(find_game(self.public.game))))
        self.change(seats=[bot if seat.kind in EMPTY else seat for seat in self.public.seats])
        self.may_start = True

    def fill_within(self, seconds: float, now: datetime) -> None:
        latest = now + timedelta(seconds=seconds)
        self.fill_at = min(self.fill_at or latest, latest)

    def close(self) -> None:
        self.change(state="done")

    def lapse(self, now: datetime) -> None:
        if self.due is not None and self.due <= now:
            if self.due == self.fill_at:
                self.start()
            else:
                self.close()

    def advance(self, now: datetime) -> GameSpec | None:
        """Do what follows from a change. Returns the game that begins, if one does."""
        self.touched = now
        self.change(booted=sorted(self.barred))
        if self.public.state == "waiting" and self.public.host is None:
            self.close()
        if self.fill_after is None or not (self.has_vacancy and self.players):
            self.fill_at = None
        elif self.fill_at is None:
            self.fill_within(self.fill_after, now)
        return self._begin_game(now) if self.is_ready else None

    def end_game(self) -> None:
        self.change(played=self.public.played + 1)
        self.excused, self.stopped_by = set(), None
        if self.public.state == "done" or self.public.played == self.public.games:
            self.close()
        else:
            seats = [Seat() if seat.kind == "abandoned" else seat for seat in self.public.seats]
            self.change(state="waiting", seats=seats)

    def seating(self) -> Seating | None:
        """Return who attends the game in play, or None if no game is waiting to be counted."""
        table = self.public
        if table.game_id != self._next_game_id:
            return None
        seats = [
            self.wishes_of(seat.name)
            if seat.kind == "player"
            else self._stand_in(seat.name, is_away=seat.kind == "abandoned")
            for seat in table.seats
            if seat.name
        ]
        spectators = [self.wishes[name] for name in self.spectators]
        return Seating(seats, spectators, self.stopped_by is not None, self.stopped_by)

    def _stand_in(self, name: str, *, is_away: bool) -> Attendee:
        return Attendee(
            name, away=is_away, absence="booted" if name in self.excused else "stood-up"
        )

    @property
    def _is_continuing(self) -> bool:
        """Whether the players have played a game together, and are going on."""
        table = self.public
        return table.players_continue and (table.played > 0 or table.previous_table is not None)

    @property
    def _next_game_id(self) -> str:
        return f"{self.public.id}-{self.public.played + 1}"

    def _begin_game(self, now: datetime) -> GameSpec:
        if self._is_continuing and not self.public.chosen_deal:
            # Every game begins with the same seat, so the players move round and take turns at it.
            first, *others = self.public.seats
            self.change(seats=[*others, first])
        self.change(state="playing", game_id=self._next_game_id)
        self.may_start, table, seating = self.public.auto_start, self.public, self.seating()
        assert seating is not None
        return GameSpec(
            id=self._next_game_id,
            game=table.game,
            options=self.options,
            seating=seating,
            secret=game_secret(self.seed, table.played),
            started=now,
            time=table.time,
            strict=table.strict,
            table=table.id,
            chosen_deal=table.chosen_deal,
            rated=table.rated,
            host=self.opener,
        )
