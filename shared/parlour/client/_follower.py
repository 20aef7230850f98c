"""One account's view of the games at one table."""

from typing import Any

from parlour._protocol.following import GameFollower, Send
from parlour.errors import ErrorCode, ParlourError
from parlour.messages.games import GameNotice, MoveRefused, News, Play, YourTurn


def split_game_id(game_id: str) -> tuple[str, int]:
    """A game's table and its number there."""
    table, _, number = game_id.rpartition("-")
    return table, int(number) if number.isdecimal() else 0


class Follower:
    """Follows the table's latest game, from the place that the account has now."""

    def __init__(self, send: Send) -> None:
        self.game = GameFollower("", None, send)
        self.events: list[Any] = []
        self._send = send

    @property
    def turn(self) -> YourTurn | None:
        return None if self.game.answer else self.game.turn

    def play(self, move: str) -> None:
        if self.turn is None:
            raise ParlourError(ErrorCode.NOT_YOUR_TURN, "no turn of yours is open")
        self.game.reply(Play(game_id=self.turn.game_id, turn=self.turn.turn, move=move))

    def catch_up(self, game_id: str) -> None:
        is_followed = game_id == self.game.game_id
        (self.game if is_followed else GameFollower(game_id, None, self._send)).catch_up()

    def follow(self, notice: GameNotice) -> GameNotice | None:
        """What is new in a message, if anything is."""
        game = self.game
        if split_game_id(notice.game_id)[1] < split_game_id(game.game_id)[1]:
            return None
        if isinstance(notice, MoveRefused):
            game.reopen_turn()
            return notice
        if not isinstance(notice, News):
            game.close_turn()
            return notice
        if not game.follows(notice):
            game = GameFollower(notice.game_id, notice.seat, self._send)
        update = game.take(notice)
        if update is None or update.is_repeat:
            return None
        self.game, self.events = game, [*self.events[: update.news.first], *update.news.events]
        return update.news
