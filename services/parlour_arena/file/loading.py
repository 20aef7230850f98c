"""Trying whether each of a tournament's bots loads, before the first game."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

from msgspec.structs import replace

from parlour._bots.spec import BotSpec
from parlour._bots.starting import isolated_agent
from parlour._protocol.violations import TIMEOUT
from parlour._referee.journal import Attendee, GameSpec, Seating
from parlour._referee.referee import Referee
from parlour.messages.games import ReportBreach, YourTurn
from parlour_arena.file.sandboxing import remedies, sandbox_for
from parlour_arena.file.tournament_file import TournamentFile


def loading_faults(file: TournamentFile) -> Iterator[str]:
    """Ask each bot for one move on a deal that is not the tournament's, and say which fail."""
    entrants = zip(file.terms.entrants, file.bots, strict=True)
    bots = {entrant.name: bot for entrant, bot in entrants if bot and not bot.is_house}
    sandbox = sandbox_for(file)

    def fault(bot: BotSpec) -> ReportBreach | None:
        with closing(isolated_agent(bot, file.terms.game, sandbox, lambda _: None)) as agent:
            answer = agent.answer(_first_turn(file))
        # The first start of a bot can be slow, so a timeout here says little.
        return answer if isinstance(answer, ReportBreach) and answer.contract != TIMEOUT else None

    contracts = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for name, report in zip(bots, pool.map(fault, bots.values()), strict=True):
            if report:
                contracts.append(report.contract)
                yield f"{name} fails at its first move, and will forfeit: {report.message}"
    if sandbox:
        yield from remedies(contracts)


def _first_turn(file: TournamentFile) -> YourTurn:
    terms = file.terms
    spec = GameSpec(
        id="trial",
        game=terms.game,
        options=terms.options,
        seating=Seating([Attendee(f"seat {seat}") for seat in range(terms.players)]),
        secret="trial",
        started=datetime.now(UTC),
    )
    (referee := Referee(spec)).resume()
    turn = next(message for _, message in referee.take_messages() if isinstance(message, YourTurn))
    return replace(turn, time_left=terms.time.startup)
