"""The trial that a hand-in must pass before it counts."""

from typing import Final, NamedTuple

from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._embedded.table import trial_games
from parlour._text import printable
from parlour.errors import ErrorCode, ParlourError
from parlour.messages.submissions import Assignment
from parlour.registry import find_game

MAX_FAULT_CHARACTERS: Final = 1000


class Verdict(NamedTuple):
    fault: str | None
    """Why the bot failed, or None if it passed."""
    log: str
    """What it printed. The trial's deals are no secret, so its author may read this."""


def try_hand_in(bot: BotSpec, terms: Assignment, sandbox: Sandbox | None) -> Verdict:
    """Play the bot in every seat. A fault of the machine's raises `ParlourError`."""
    game, lines = find_game(terms.game), list[str]()
    table = game, game.read_players(terms.players), game.read_options(terms.options), terms.time
    try:
        ejections = trial_games(bot, *table, sandbox, lines.append)[-1].ejections
    except ParlourError as error:
        if error.code in (ErrorCode.NO_SANDBOX, ErrorCode.MISSING_PROGRAM):
            raise
        return Verdict(error.message, "\n".join(lines))
    faults = [(each.contract, printable(each.message, MAX_FAULT_CHARACTERS)) for each in ejections]
    lines += (f"{contract}: {message}" for contract, message in faults)
    return Verdict(faults[0][1] if faults else None, "\n".join(lines))
