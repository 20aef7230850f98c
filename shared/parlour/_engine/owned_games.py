"""Which games a replica owns: taking them from Redis, and committing their steps."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Final

import msgspec
import structlog

from parlour._referee import Entry, GameSpec, Referee
from parlour._service import (
    UNOWNED,
    Change,
    Store,
    close_game,
    fault_location,
    journal_key,
    owners_key,
)

ADOPTIONS_PER_CYCLE: Final = 200
"""A limit, so that taking over many games does not delay the heartbeat."""

log = structlog.get_logger()
_encode: Final = msgspec.json.Encoder().encode
_entries: Final = msgspec.json.Decoder(Entry)


class OwnedGames:
    def __init__(self, store: Store, engine: str, replica: str) -> None:
        self.games: dict[str, Referee] = {}
        self.moves = 0
        """How many moves it has sent to be committed."""
        self._store = store
        self._owners = owners_key(engine)
        self._replica = replica
        self._owner_tokens: dict[str, str] = {}
        """The REPLICA/EPOCH under which each game is held."""
        self._wanted: dict[str, str] = {}
        self._unreadable: set[str] = set()

    @property
    def wants_more(self) -> bool:
        return bool(self._wanted)

    def want(self, game_id: str) -> None:
        self._wanted[game_id] = UNOWNED

    async def scan(self, alive: set[str]) -> None:
        """Drop the games that others took, and note those that no running replica owns."""
        owners = {
            game: token.decode() for game, token in (await self._store.fields(self._owners)).items()
        }
        self.drop([game for game, token in self._owner_tokens.items() if owners.get(game) != token])
        others = alive - {self._replica}
        self._wanted = {
            game: token
            for game, token in owners.items()
            if token.partition("/")[0] not in others
            and game not in self.games
            and game not in self._unreadable
        }

    async def adopt(self) -> list[Referee]:
        """Take some wanted games. The epoch rises, so a frozen owner can commit nothing more."""
        if not self._wanted:
            return []
        tokens, claims = {}, []
        for game_id in list(islice(self._wanted, ADOPTIONS_PER_CYCLE)):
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
        for game_id, journal in zip(won, await pipeline.execute(), strict=True):
            self._restore(game_id, tokens[game_id], journal)
        return [self.games[game_id] for game_id in won if game_id in self.games]

    def guarded(self, game_id: str) -> Change:
        """A change that is applied only while this replica holds the game."""
        change = Change()
        change.expect(self._owners, game_id, self._owner_tokens[game_id])
        return change

    async def commit(self, games: Mapping[str, Referee], also: list[Change]) -> list[Referee]:
        """Store the games' new steps, and return the games for which that succeeded."""
        changes = {game_id: self._change(game_id, referee) for game_id, referee in games.items()}
        writing = {game_id: change for game_id, change in changes.items() if change.commands}
        try:
            applied = await self._store.commit([*writing.values(), *also])
        except BaseException:
            self.drop(games)
            raise
        self.drop([game_id for game_id, held in zip(writing, applied, strict=False) if not held])
        stored = [referee for game_id, referee in games.items() if game_id in self.games]
        self.drop([game_id for game_id, referee in games.items() if referee.record is not None])
        return stored

    def drop(self, game_ids: Iterable[str]) -> None:
        for game_id in game_ids:
            self.games.pop(game_id, None)
            self._owner_tokens.pop(game_id, None)

    def _change(self, game_id: str, referee: Referee) -> Change:
        change, entries = self.guarded(game_id), referee.take_entries()
        for entry in entries:
            self.moves += entry.thinking_ms is not None
            if referee.record is None:
                change.run("RPUSH", journal_key(game_id), _encode(entry))
        if referee.record is not None:
            close_game(change, referee.match.spec, referee.record)
        return change

    def _restore(self, game_id: str, token: str, journal: list[bytes]) -> None:
        try:
            spec = msgspec.json.decode(journal[0], type=GameSpec)
            referee = Referee(spec, map(_entries.decode, journal[1:]), answer_to=self._replica)
        except Exception as error:
            self._unreadable.add(game_id)
            log.error(
                "game left in Redis, unreadable", game_id=game_id, fault=fault_location(error)
            )
        else:
            self.games[game_id], self._owner_tokens[game_id] = referee, token
            log.info("game taken", table=spec.table, game_id=game_id, steps=len(journal) - 1)
