"""The embedded shell: the referee driven directly, with no servers."""

import secrets
import time
import traceback
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any, Self

import msgspec

from parlour._agent.interface import Agent
from parlour._agent.python import PythonAgent
from parlour._bots.sandbox.agent import SandboxedAgent
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._bots.starting import isolated_agent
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


def referee_game(spec: GameSpec, agents: Sequence[Agent]) -> Record:
    """Play one game. `agents` are by seat; the house plays its own seats and any substitutes.

    A fault in the rules aborts the game with nobody ejected, as it does on a hall.
    """
    referee = Referee(spec)
    house = [PythonAgent(requested_house_bot) for _ in spec.seating.seats]
    try:
        referee.resume()
        _deliver(referee, agents, house)
    except Exception as error:
        if isinstance(error, ParlourError) and error.code == ErrorCode.NO_SANDBOX:
            raise  # the machine's fault, so the game can be played again
        traceback.print_exc()
        referee.abort("a fault of the referee's")
        _deliver(referee, agents, house)
    if referee.record is None:
        raise RuntimeError("the referee asks nobody, and yet the game is not over")
    return referee.record


def _deliver(referee: Referee, agents: Sequence[Agent], house: Sequence[Agent]) -> None:
    while outgoing := referee.take_messages():
        for player, message in outgoing:
            agent = (house if player == HALL else agents)[message.seat or 0]
            if isinstance(message, YourTurn):
                referee.clock.start(time.monotonic())
                answer = agent.answer(message)
                referee.answer(player, answer, time.monotonic())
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

    def play(self, seed: str | None, *, is_last: bool = False) -> Record:
        for agent in self._agents:
            if isinstance(agent, SandboxedAgent):  # an idle core can start them during this game
                agent.sandboxes_ahead = 0 if is_last else 2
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
    """Play a game in each seat against `random`, and stop at the first that goes wrong."""
    require_playable(game, players, options, [bot])
    records = []
    for seat in range(players):
        bots = [bot if each == seat else BotSpec.parse("random") for each in range(players)]
        with EmbeddedTable(game, options, bots, control, sandbox, log) as table:
            records.append(table.play(f"check/{seat}", is_last=True))
        if records[-1].ejections or records[-1].aborted:
            break
    return records


def _player_name(bot: BotSpec) -> str:
    return house_player(bot.label) if bot.is_house else bot.label.replace(RESERVED, "parlour_")
