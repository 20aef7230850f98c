"""One fixed list of positions, and a bot's answers to them, which no renaming changes."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime
from math import comb
from random import Random
from typing import Any, Final, NamedTuple

import msgspec
from msgspec.structs import replace

from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._bots.starting import block_agent
from parlour._embedded.table import referee_game
from parlour._house.bots import default_bot
from parlour._protocol.names import house_player
from parlour._protocol.violations import TIMEOUT
from parlour._referee.journal import Attendee, GameSpec, Seating
from parlour._referee.outbox import setup_of
from parlour.errors import IllegalMove
from parlour.events import Moved
from parlour.game import Game, Options, State
from parlour.luck import bot_seed, game_secret
from parlour.messages.games import GameEnded, Play, YourTurn
from parlour.messages.tables import TimeControl
from parlour.moves import Legal, Pick
from parlour.record import Record
from parlour.verification import replay

POSITIONS: Final = 200
MAX_FROM_A_GAME: Final = 20
MAX_TIMEOUTS: Final = 3
"""A bot that has run out of time this often is asked no more."""


class Position(NamedTuple):
    turn: YourTurn
    """It has every event so far, as when a bot resumes a seat after a restart."""
    state: State
    choices: int
    """The number of legal moves, which is at least 2."""


def fixed_positions(game: Game[Any], players: int, options: Options) -> list[Position]:
    """Return `POSITIONS` positions from house bots' games, the same for the same arguments."""
    positions: list[Position] = []
    for number in range(POSITIONS):
        spec = GameSpec(
            id="position",
            game=game.name,
            options=msgspec.to_builtins(options),
            seating=Seating([Attendee(house_player(default_bot(game)))] * players),
            secret=game_secret("positions", number),
            started=datetime.now(UTC),
        )
        record = referee_game(spec, [])
        choices = [*_choices(game.start(players, options), record)]
        for turn, state in Random(number).sample(choices, min(len(choices), MAX_FROM_A_GAME)):
            positions.append(_position(game, spec, record, turn, state))
            if len(positions) == POSITIONS:
                return positions
    return positions


def ask_positions(
    bot: BotSpec,
    positions: Sequence[Position],
    sandbox: Sandbox | None,
    control: TimeControl | None = None,
) -> list[str | None]:
    """Return the bot's move in each position as a record would write it, or None if it fails.

    Each position is a new game to the bot, so that its own earlier answers cannot confuse it.
    """
    if not positions:
        return []
    control, timeouts = control or TimeControl(), 0
    answers: list[str | None] = [None] * len(positions)
    with closing(block_agent(bot, positions[0].turn.game, sandbox, lambda _: None)) as agent:
        for number, (turn, state, _) in enumerate(positions):
            # A bot may spend a share of its time, so the allowance for starting is given once.
            seconds = control.move + control.bank + (0 if any(answers) else control.startup)
            answer = agent.answer(replace(turn, game_id=f"position-{number}", time_left=seconds))
            ended = GameEnded(
                game_id=f"position-{number}",
                seat=turn.seat,
                first=turn.turn,
                events=[],
                scores=list(state.scores()),
                aborted="only one move was wanted",
            )
            agent.end_game(ended)
            if isinstance(answer, Play):
                answers[number] = _as_recorded(state, answer.move)
            elif answer.contract == TIMEOUT and (timeouts := timeouts + 1) == MAX_TIMEOUTS:
                break
    return answers


def plain_answers(positions: Sequence[Position]) -> list[list[str | None]]:
    """Return the answers of the bots that always make the default, the first or the last move."""
    rows = []
    for turn, state, _ in positions:
        listed = [move for move in turn.legal if isinstance(move, str)] or [turn.default]
        rows.append([_as_recorded(state, move) for move in (turn.default, listed[0], listed[-1])])
    return [list(answers) for answers in zip(*rows, strict=True)]


def _choices(state: State, record: Record) -> Iterator[tuple[int, State]]:
    """Yield the number and the state of each turn that had more than one legal move."""
    replayed = 0
    for turn, event in enumerate(record.events):
        if isinstance(event, Moved):
            replay(state, record.events[replayed:turn])
            replayed = turn
            if sum(map(_count_moves, state.legal())) > 1:
                yield turn, state.copy()


def _position(game: Game[Any], spec: GameSpec, record: Record, turn: int, state: State) -> Position:
    seat, legal = state.actor, state.legal()
    asked = YourTurn(
        game_id=spec.id,
        seat=seat,
        first=0,
        events=[game.conceal(event, seat) for event in record.events[:turn]],
        setup=setup_of(record),
        game=game.name,
        turn=turn,
        prompt=state.prompt(),
        legal=legal,
        default=state.default_move(),
        time_left=0,
        seed=bot_seed(spec.secret, seat, turn),
        answer_to="",
    )
    return Position(asked, state, sum(map(_count_moves, legal)))


def _count_moves(legal: Legal) -> int:
    if isinstance(legal, str):
        return 1
    if isinstance(legal, Pick):
        return comb(len(legal.among), legal.count)
    return legal.most - legal.least + 1


def _as_recorded(state: State, move: str) -> str | None:
    try:
        moved = state.copy().play(move)[0]
    except IllegalMove:
        return None
    assert isinstance(moved, Moved)
    return moved.move
