"""Recorded games as arrays, for learning to play as their players did."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Final

import msgspec
import numpy as np
from numpy.typing import NDArray

from parlour._protocol.names import house_player
from parlour._text import plural, printable
from parlour.encoding import Encoding
from parlour.envs._record_files import Source, records_in
from parlour.envs._replays import Rows, add_record
from parlour.envs._task import Task, encoding_of, whole_number
from parlour.errors import ErrorCode, ParlourError, bad_record
from parlour.record import Record
from parlour.registry import find_game

KEPT_TASKS: Final = 256


@dataclass(frozen=True, repr=False)
class Dataset:
    """A row for each action of each move that a player made, as a `Batch` would have asked it."""

    encoding: Encoding[Any]
    """The game's `Encoding`, which names the actions and the fields."""
    observations: NDArray[np.float32]
    """What the seat knew."""
    masks: NDArray[np.bool_]
    """Whether each action was legal."""
    actions: NDArray[np.int64]
    """The action that it took."""
    is_exact: NDArray[np.bool_]
    """False where no action makes the move, as for most raises, and the nearest is given."""
    returns: NDArray[np.float32]
    """The seat's rewards from there to the end of the game. It is NaN if the game was cut short."""
    seats: NDArray[np.int64]
    """The seat."""
    games: NDArray[np.int64]
    """The game's place among the records that were read, from 0."""
    values: NDArray[np.float32] | None
    """The row's `search_values`, if a budget was given."""

    def __len__(self) -> int:
        return len(self.actions)


def dataset(
    records: Source | Iterable[Source],
    *,
    game: str | None = None,
    players: int | None = None,
    player: str | None = None,
    budget: int | None = None,
    **settings: object,
) -> Dataset:
    """Read records, files of them, PHH files, or folders of such files.

    They must be of one game and one number of players, unless `game` and `players` choose among
    them. `player` keeps only the moves of the player of that name. A substitute's moves are left
    out, as are those of a seat whose cards the record hides. `settings` are the encoding's.
    """
    game = game and find_game(game).name
    players = None if players is None else whole_number("players", players)
    task_of = lru_cache(KEPT_TASKS)(partial(_task, settings))
    rows: Rows | None = None
    tables, names = set[str](), set[str]()
    for number, (record, is_checked) in enumerate(records_in(records)):
        tables.add(f"{record.game} for {len(record.players)}")
        names.update(record.players)
        if game not in (None, record.game) or players not in (None, len(record.players)):
            continue
        try:
            task = task_of(record.game, len(record.players), msgspec.json.encode(record.options))
            rows = rows or Rows(task, budget)
            _require_same_encoding(task.encoding, rows.encoding)
            add_record(rows, task, record, _seats_of(record, player), is_checked=is_checked)
        except ParlourError as error:
            raise ParlourError(error.code, f"{printable(record.id, 200)}: {error}") from None
        rows.end_game(number, record, task.reward_unit)
    if rows is None or not rows.count:
        found = f"games of {_listed(tables)}, by {_listed(names)}" if tables else "no game"
        raise bad_record(f"these records have no move of the kind that is asked for, but {found}")
    if rows.hidden_moves:
        warnings.warn(
            f"the records hide the cards behind {plural(rows.hidden_moves, 'move')}, which the "
            "dataset leaves out. The hands that were shown are a biased sample, with too few "
            "folds; give a `player` whose cards are always known",
            stacklevel=2,
        )
    return Dataset(rows.encoding, **rows.arrays())


def _listed(names: set[str]) -> str:
    return printable(", ".join(sorted(names)), 300)


def _task(settings: Mapping[str, object], name: str, players: int, options: bytes) -> Task:
    game = find_game(name)
    read = game.read_options(msgspec.json.decode(options))
    game.start(game.read_players(players), read)
    return Task(game, players, read, encoding_of(game, players, read, settings), settings)


def _require_same_encoding(encoding: Encoding[Any], first: Encoding[Any]) -> None:
    if encoding.identity != first.identity:
        raise ParlourError(
            ErrorCode.BAD_OPTION,
            f"it is {encoding.identity}, but the first record is {first.identity}; "
            "choose among the records with `game` and `players`",
        )


def _seats_of(record: Record, player: str | None) -> set[int]:
    """A house bot may be named as the commands show it, unless an account has that name."""
    if player is not None and player not in record.players:
        player = house_player(player)
    return {seat for seat, name in enumerate(record.players) if player in (None, name)}
