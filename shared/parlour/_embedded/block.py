"""Measuring a bot: it plays a block of games against house bots, in one process."""

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._bots.starting import block_agent
from parlour._embedded.table import measured_game
from parlour._referee.journal import GameSpec
from parlour._text import printable
from parlour.record import Record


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
    played, lines = [], list[str]()
    with closing(block_agent(bot, games[0][0].game, sandbox, lines.append)) as agent:
        for spec, seat in games:
            record = measured_game(spec, seat, agent)
            lines += (f"{fault.contract}: {printable(fault.message)}" for fault in record.ejections)
            played.append(PlayedGame(record, "\n".join(lines)))
            lines.clear()
    return played
