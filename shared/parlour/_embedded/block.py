"""Measuring a bot: it plays a block of games against house bots, in one process."""

from collections.abc import Sequence
from contextlib import closing
from typing import Final, NamedTuple

from parlour._agent.interface import BrokenAgent
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._bots.starting import block_agent
from parlour._embedded.table import measured_game
from parlour._protocol.violations import CRASH, TIMEOUT
from parlour._referee.journal import GameSpec
from parlour._text import printable
from parlour.events import Moved
from parlour.record import Record

MAX_FAILURES: Final = 10
"""A bot forfeits the rest of its block once it has hung, or failed before its first move, in this
many games in a row. Starting it afresh for each of the others could take hours."""


class PlayedGame(NamedTuple):
    record: Record
    log: str
    """What the bot printed in this game, and then why it was ejected if it was."""


def play_block(
    bot: BotSpec, games: Sequence[tuple[GameSpec, int]], sandbox: Sandbox | None
) -> list[PlayedGame]:
    """Play each spec, in order, with the bot in the given seat and house bots in the others.

    In a sandbox the bot is charged for its processor time. After a crash, a timeout or a broken
    limit it gets a fresh process. A failure of the machine's raises `ParlourError`.
    """
    if not games:
        return []
    played, lines, failures = [], list[str](), 0
    given_up = BrokenAgent(f"it hung or did not start in {MAX_FAILURES} games in a row")
    with closing(block_agent(bot, games[0][0].game, sandbox, lines.append)) as agent:
        for spec, seat in games:
            record = measured_game(spec, seat, agent if failures < MAX_FAILURES else given_up)
            failures = failures + 1 if _has_failed(record, seat) else 0
            lines += (f"{fault.contract}: {printable(fault.message)}" for fault in record.ejections)
            played.append(PlayedGame(record, "\n".join(lines)))
            lines.clear()
    return played


def _has_failed(record: Record, seat: int) -> bool:
    contracts = [fault.contract for fault in record.ejections]
    moves = sum(isinstance(event, Moved) and event.seat == seat for event in record.events)
    return TIMEOUT in contracts or (CRASH in contracts and record.substituted[seat] == moves)
