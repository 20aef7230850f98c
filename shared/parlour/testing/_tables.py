"""Checks of a game under the referee: its records, its house bots, and an ejection."""

from datetime import UTC, datetime

import msgspec

from parlour._house.bots import house_bots
from parlour._protocol.view_builder import ViewBuilder
from parlour._protocol.violations import CRASH
from parlour._referee.journal import Attendee, GameSpec, Seating
from parlour._referee.referee import Referee
from parlour.errors import ParlourError
from parlour.messages.games import YourTurn
from parlour.moves import random_move
from parlour.record import Record
from parlour.testing._trial import MAX_STEPS, Failed, Trial, require
from parlour.turn import Turn
from parlour.verification import verify


def check_records(trial: Trial) -> None:
    """A game's record, written as JSON and read back, replays to the same events and scores."""
    _verify(_play_at_random(trial, _begin(trial)))


def check_ejection(trial: Trial) -> None:
    """A game goes on to its end after a player is ejected, and its record replays."""
    referee = _begin(trial)
    _play_at_random(trial, referee, moves=trial.rng.randrange(4))
    if referee.record is None:
        offender = referee.match.state.actor
        referee.breach(referee.match.players[offender], referee.match.turn, CRASH, "", 0)
        _verify(_play_at_random(trial, referee))


def check_house_bots(trial: Trial) -> None:
    """The house bots, except for the slow `search`, make only legal moves."""
    for name, bot in house_bots(trial.game).items():
        if name == "search":
            continue
        referee, builders = _begin(trial), dict[int, ViewBuilder]()
        while referee.record is None:
            asked = referee.take_messages()[-1].message
            assert isinstance(asked, YourTurn)
            builder = builders[asked.seat] = ViewBuilder.follow(builders.get(asked.seat), asked)
            move, trial.steps = bot(Turn(asked, builder)), trial.steps + 1
            referee.play(referee.match.players[asked.seat], asked.turn, move, 0)
            require(not referee.match.ejections, f"the bot {name} makes the illegal move '{move}'")


def _begin(trial: Trial) -> Referee:
    spec = GameSpec(
        id="check",
        game=trial.game.name,
        options=msgspec.to_builtins(trial.options),
        seating=Seating([Attendee(f"player {seat}") for seat in range(trial.players)]),
        secret=str(trial.rng.random()),
        started=datetime.fromtimestamp(0, UTC),
    )
    referee = Referee(spec)
    referee.resume()
    return referee


def _play_at_random(trial: Trial, referee: Referee, moves: int = MAX_STEPS) -> Record | None:
    match = referee.match
    for _ in range(moves):
        if referee.record is not None:
            break
        move, trial.steps = random_move(match.state.legal(), trial.rng), trial.steps + 1
        referee.play(match.mover(match.state.actor), match.turn, move, 0)
    return referee.record


def _verify(record: Record | None) -> None:
    if record is None:
        raise Failed("the game does not end")
    try:
        stored = Record.from_json(record.to_json())
        verify(stored)
        verify(stored.copy_for(0))
    except ParlourError as error:
        raise Failed(f"a record does not replay: {error}") from None
