"""Errors that carry a stable code for programs and a sentence for people."""

from typing import Any


class ParlourError(Exception):
    """A mistake of the caller's, or a hall that cannot be reached."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = str(code)
        """One of `ErrorCode`, or for an illegal move one of the game's `contracts`."""
        self.message = message

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.code, self.message)


class IllegalMove(ParlourError):
    """The rules refuse a move or a chance outcome. `code` names the contract."""


class Breach(ParlourError):
    """Raised in a bot that broke a contract which the referee cannot check. The bot is ejected."""
