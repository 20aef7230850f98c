"""The interface through which every kind of bot is called."""

from typing import Protocol, TypeAlias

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
