"""Playing one block, and what is kept of it. The runner and a local marking both do this."""

import time
import zlib
from datetime import datetime
from typing import Final, NamedTuple

import msgspec
from msgspec.structs import replace

from parlour import Ejected, Moved, Record, Score
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._embedded.block import play_block
from parlour._referee.blocks import Block

MAX_LOG: Final = 2 << 10
MAX_LOG_OF_FAULT: Final = 16 << 10


class Game(msgspec.Struct, frozen=True, array_like=True):
    """How one game of a block came out."""

    scores: list[Score]
    forfeit: str | None
    """The contract that the bot broke."""
    moves: int
    thinking_ms: int
    is_aborted: bool


class BlockResult(msgspec.Struct, frozen=True):
    games: list[Game]
    started: datetime
    seconds: float
    format: int = 1


class KeptGame(msgspec.Struct, frozen=True):
    record: msgspec.Raw
    log: str


class PlayedBlock(NamedTuple):
    """Both are deflated JSON. The result is read whenever marks are made, and the games seldom."""

    key: str
    result: bytes
    games: bytes


def play(block: Block, bot: BotSpec, sandbox: Sandbox | None) -> PlayedBlock:
    began, specs = time.monotonic(), block.games()
    played = play_block(bot, specs, sandbox)
    games = [_game_of(each.record, seat) for each, (_, seat) in zip(played, specs, strict=True)]
    result = BlockResult(games, specs[0][0].started, round(time.monotonic() - began, 3))
    kept = [
        KeptGame(
            msgspec.Raw(each.record.to_json()),
            each.log[-(MAX_LOG_OF_FAULT if each.record.ejections else MAX_LOG) :],
        )
        for each in played
    ]
    packed = (zlib.compress(msgspec.json.encode(each), 3) for each in (result, kept))
    return PlayedBlock(block.key, *packed)


def _game_of(record: Record, seat: int) -> Game:
    moves, thinking, times, forfeit = 0, 0, iter(record.thinking_ms), None
    for event in record.events:
        if isinstance(event, Ejected) and event.seat == seat:
            forfeit = event.contract
        elif isinstance(event, Moved):
            taken = next(times, 0)
            if event.seat == seat and forfeit is None:
                moves, thinking = moves + 1, thinking + taken
    return Game(record.scores, forfeit, moves, thinking, record.aborted is not None)


def read_result(packed: bytes) -> BlockResult:
    return msgspec.json.decode(zlib.decompress(packed), type=BlockResult)


def read_games(packed: bytes) -> list[KeptGame]:
    return msgspec.json.decode(zlib.decompress(packed), type=list[KeptGame])


def named_record(kept: KeptGame, game_id: str, player: str) -> Record:
    """Return a game's record with its own id and its entrant's name, which the bot was not told."""
    record = Record.from_json(bytes(kept.record))
    players = [player if name == "bot" else name for name in record.players]
    return replace(record, id=game_id, players=players)
