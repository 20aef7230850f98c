"""The embedded shell: the referee driven directly, with no servers."""

import secrets
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import closing
from datetime import UTC, datetime
from typing import Any, Self

import msgspec

from parlour._agent.interface import Agent
from parlour._agent.python import PythonAgent
from parlour._bots.pipes import print_log
from parlour._bots.process import ProcessAgent
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._bots.starting import block_agent, isolated_agent
from parlour._house.bots import find_house_bot, requested_house_bot
from parlour._protocol.names import HALL, RESERVED, house_player
from parlour._referee.journal import Attendee, GameSpec, Seating
from parlour._referee.referee import Referee
from parlour.errors import ErrorCode, ParlourError
from parlour.game import Game, Options
from parlour.luck import game_secret
from parlour.messages.games import GameEnded, YourTurn, YouWereEjected
from parlour.messages.tables import TimeControl
from parlour.record import Record


def referee_game(
    spec: GameSpec, agents: Sequence[Agent], clocks: Sequence[Callable[[], float]] = ()
) -> Record:
    """Play one game. `agents` are by seat; the house plays its own seats and any substitutes.

    `clocks` are by seat too, and time the moves. Without them, the wall clock does.
    A fault in the rules aborts the game with nobody ejected, as it does on a hall.
    """
    referee = Referee(spec)
    house = [PythonAgent(requested_house_bot) for _ in spec.seating.seats]
    clocks = clocks or [time.monotonic] * len(house)
    try:
        referee.resume()
        _deliver(referee, agents, house, clocks)
    except Exception as error:
        if isinstance(error, ParlourError) and error.code == ErrorCode.NO_SANDBOX:
            raise  # the machine's fault, so the game can be played again
        traceback.print_exc()
        referee.abort("a fault of the referee's")
        _deliver(referee, agents, house, clocks)
    if referee.record is None:
        raise RuntimeError("the referee asks nobody, and yet the game is not over")
    return referee.record


def measured_game(spec: GameSpec, seat: int, agent: Agent) -> Record:
    """Play a game of a `block_agent` against house bots, which are timed by the processor."""
    clocks = [time.thread_time] * len(spec.seating.seats)
    if isinstance(agent, ProcessAgent):
        clocks[seat] = agent.clock
    return referee_game(spec, [agent] * len(clocks), clocks)


def _deliver(
    referee: Referee,
    agents: Sequence[Agent],
    house: Sequence[Agent],
    clocks: Sequence[Callable[[], float]],
) -> None:
    while outgoing := referee.take_messages():
        for player, message in outgoing:
            agent = (house if player == HALL else agents)[message.seat or 0]
            if isinstance(message, YourTurn):
                clock = clocks[message.seat]
                referee.clock.start(clock())
                answer = agent.answer(message)
                referee.answer(player, answer, clock())
            elif isinstance(message, GameEnded | YouWereEjected):
                agent.end_game(message)


def require_playable(
    game: Game[Any], players: int, options: Options, bots: Sequence[BotSpec]
) -> None:
    """Refuse, before any game, a table that the rules forbid or a bot that cannot be found."""
    game.start(players, options)
    for bot in bots:
        if bot.is_house:
            find_house_bot(game, bot.label)
        elif bot.path:
            bot.source()


class EmbeddedTable:
    """Bots that play game after game. Use it with `with`, which ends their processes."""

    def __init__(
        self,
        game: Game[Any],
        options: Options,
        bots: Sequence[BotSpec],
        control: TimeControl,
        sandbox: Sandbox | None = None,
        log: Callable[[str], None] | None = None,
    ) -> None:
        self._game = game
        self._options = msgspec.to_builtins(options)
        self._is_chosen = game.is_chosen(options)
        self._control = control
        self._seating = Seating([Attendee(_player_name(bot)) for bot in bots])
        self._agents = [isolated_agent(bot, game.name, sandbox, log) for bot in bots]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for agent in self._agents:
            agent.close()

    def play(self, seed: str | None) -> Record:
        spec = GameSpec(
            id=secrets.token_hex(8),
            game=self._game.name,
            options=self._options,
            seating=self._seating,
            secret=game_secret(seed),
            started=datetime.now(UTC),
            time=self._control,
            chosen_deal=seed is not None or self._is_chosen,
            rated=False,
        )
        return referee_game(spec, self._agents)


def trial_games(
    bot: BotSpec,
    game: Game[Any],
    players: int,
    options: Options,
    control: TimeControl,
    sandbox: Sandbox | None,
    log: Callable[[str], None] | None = None,
) -> list[Record]:
    """Play a game in each seat against `random`, and stop at the first that goes wrong.

    The bot plays as it does when it is marked: in one process, and charged for its processor time.
    """
    require_playable(game, players, options, [bot])
    records = []
    with closing(block_agent(bot, game.name, sandbox, log or print_log(bot.label))) as agent:
        for seat in range(players):
            names = [house_player("random")] * players
            names[seat] = _player_name(bot)
            spec = GameSpec(
                id=f"check-{seat}",
                game=game.name,
                options=msgspec.to_builtins(options),
                seating=Seating([Attendee(name) for name in names]),
                secret=game_secret(f"check/{seat}"),
                started=datetime.now(UTC),
                time=control,
                chosen_deal=True,
                rated=False,
            )
            records.append(measured_game(spec, seat, agent))
            if records[-1].ejections or records[-1].aborted:
                break
    return records


def _player_name(bot: BotSpec) -> str:
    return house_player(bot.label) if bot.is_house else bot.label.replace(RESERVED, "parlour_")
