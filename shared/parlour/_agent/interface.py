"""The interface through which every kind of bot is called."""

from typing import Final, Protocol, TypeAlias

from parlour._protocol.violations import CRASH
from parlour.messages.games import (
    MAX_BREACH_MESSAGE,
    GameEnded,
    Play,
    ReportBreach,
    YourTurn,
    YouWereEjected,
)

Answer: TypeAlias = Play | ReportBreach
LastNotice: TypeAlias = GameEnded | YouWereEjected

NO_MOVE: Final = "no move came within the time left"
WHERE: Final = b"where"
"""The line that asks the process of a Python bot where in its code it is."""
READY: Final = b"ready"
"""The line that asks it to answer `{}` once it has dealt with all the messages before."""


class Agent(Protocol):
    """Plays one seat of one game at a time, and is given each event exactly once."""

    def answer(self, turn: YourTurn) -> Answer:
        """Block until the bot has moved or has failed to. Never raises."""

    def end_game(self, notice: LastNotice) -> None:
        """The game is over for this seat."""

    def close(self) -> None: ...


def breach(turn: YourTurn, contract: str, message: str) -> ReportBreach:
    text = message[:MAX_BREACH_MESSAGE].encode(errors="replace").decode()
    return ReportBreach(game_id=turn.game_id, turn=turn.turn, contract=contract[:64], message=text)


class BrokenAgent:
    """Stands for a bot that cannot be started, and forfeits every game with the reason."""

    def __init__(self, reason: str) -> None:
        self._reason = reason

    def answer(self, turn: YourTurn) -> Answer:
        return breach(turn, CRASH, self._reason)

    def end_game(self, notice: LastNotice) -> None:
        pass

    def close(self) -> None:
        pass
