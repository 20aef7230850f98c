"""Which games a replica owns: taking them from Redis, and what each step stores."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Final

import msgspec
import structlog

from parlour._referee.journal import Entry, GameSpec
from parlour._referee.referee import Referee
from parlour._service.logs import fault_location
from parlour._store.committer import Change, pack_guard, pack_start
from parlour._store.store import Store
from parlour._store.stored_games import UNOWNED, close_game, journal_key, owners_key

ADOPTIONS_AT_ONCE: Final = 50
"""Games are taken over this many at a time, so that those already in play are not delayed."""

log = structlog.get_logger()
_encode: Final = msgspec.json.Encoder().encode
_entries: Final = msgspec.json.Decoder(Entry)


@dataclass(slots=True)
class _Hold:
    token: str
    """The REPLICA/EPOCH under which the game is held."""
    guard: bytes
    append: bytes
    ends_with_seating: bool = False


class OwnedGames:
    def __init__(self, store: Store, engine: str, replica: str) -> None:
        self.games: dict[str, Referee] = {}
        self.moves = 0
        """How many moves this replica has sent to be committed."""
        self._store = store
        self._owners = owners_key(engine)
        self._replica = replica
        self._holds: dict[str, _Hold] = {}
        self._wanted: dict[str, str] = {}
        self._unreadable: set[str] = set()

    @property
    def wants_more(self) -> bool:
        return bool(self._wanted)

    def want(self, game_id: str) -> None:
        self._wanted[game_id] = UNOWNED

    async def scan(self, alive: set[str]) -> None:
        """Drop the games that others took, and note those that no running replica owns."""
        stored = await self._store.fields(self._owners)
        owners = {game: token.decode() for game, token in stored.items()}
        self.drop([game for game, hold in self._holds.items() if owners.get(game) != hold.token])
        others = alive - {self._replica}
        self._wanted = {
            game: token
            for game, token in owners.items()
            if token.partition("/")[0] not in others
            and game not in self.games
            and game not in self._unreadable
        }

    async def claim(self) -> list[tuple[str, Referee]]:
        """Take some wanted games. The epoch rises, so a frozen owner can commit nothing more."""
        tokens, claims = {}, []
        for game_id in list(islice(self._wanted, ADOPTIONS_AT_ONCE)):
            former = self._wanted.pop(game_id)
            tokens[game_id] = f"{self._replica}/{int(former.partition('/')[2]) + 1}"
            claim = Change()
            claim.expect(self._owners, game_id, former)
            claim.run("HSET", self._owners, game_id, tokens[game_id])
            claims.append(claim)
        applied = await self._store.commit(claims)
        won = [game_id for game_id, is_won in zip(tokens, applied, strict=True) if is_won]
        pipeline = self._store.redis.pipeline(transaction=False)
        for game_id in won:
            pipeline.lrange(journal_key(game_id), 0, -1)
        journals = zip(won, await pipeline.execute(), strict=True)
        loaded = [(tokens[game_id], self._load(game_id, journal)) for game_id, journal in journals]
        return [(token, referee) for token, referee in loaded if referee]

    def hold(self, token: str, referee: Referee) -> None:
        """Start to referee a game that `claim` returned."""
        game_id = referee.match.spec.id
        guard = pack_guard(self._owners, game_id, token)
        self._holds[game_id] = _Hold(token, guard, pack_start("RPUSH", journal_key(game_id)))
        self.games[game_id] = referee

    def guarded(self, game_id: str) -> Change:
        """A change that is applied only while this replica holds the game."""
        return Change(self._holds[game_id].guard)

    def store(self, game_id: str, referee: Referee, change: Change) -> None:
        """Add the game's new entries to a change, or at its end its record."""
        hold = self._holds[game_id]
        for entry in referee.take_entries():
            self.moves += entry.thinking_ms is not None
            if referee.record is not None:
                continue
            # Each seating replaces the last, so two in a row need only one entry of the journal.
            if entry.seating and hold.ends_with_seating:
                change.run("LSET", journal_key(game_id), -1, _encode(entry))
            else:
                change.run_packed(hold.append, _encode(entry))
            hold.ends_with_seating = entry.seating is not None
        if referee.record is not None:
            close_game(change, referee.match.spec, referee.record)

    def drop(self, game_ids: Iterable[str]) -> None:
        for game_id in game_ids:
            self.games.pop(game_id, None)
            self._holds.pop(game_id, None)

    def _load(self, game_id: str, journal: list[bytes]) -> Referee | None:
        try:
            spec = msgspec.json.decode(journal[0], type=GameSpec)
            referee = Referee(spec, map(_entries.decode, journal[1:]), answer_to=self._replica)
        except Exception as error:
            self._unreadable.add(game_id)
            fault = fault_location(error)
            log.error("game left in Redis, unreadable", game_id=game_id, fault=fault)
            return None
        log.info("game taken", table=spec.table, game_id=game_id, steps=len(journal) - 1)
        return referee
