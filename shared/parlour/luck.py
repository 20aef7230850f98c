"""Randomness from a secret, hashed so that no deal or bot seed tells anything of another."""

import secrets
from collections.abc import Callable
from functools import partial
from hashlib import blake2b
from random import Random
from typing import TypeAlias

Luck: TypeAlias = Callable[[int], Random]
"""Gives the generator for a deal's number: the same one however the earlier deals were played."""


def _digest(*parts: object, size: int) -> bytes:
    return blake2b(repr(parts).encode(), digest_size=size).digest()


def game_secret(seed: str | None, number: int = 0) -> str:
    """The secret of a table's game, fresh unless the host chose a seed."""
    return secrets.token_hex(32) if seed is None else _digest("game", seed, number, size=32).hex()


def luck_from(secret: str) -> Luck:
    return partial(_generator_for_deal, secret)  # unlike a lambda, it can be pickled


def _generator_for_deal(secret: str, number: int) -> Random:
    return Random(_digest("deal", secret, number, size=32))


def bot_seed(secret: str, seat: int, turn: int) -> int:
    """A seed of 48 bits, which the numbers of every language hold exactly."""
    text = f"('bot', {secret!r}, {seat}, {turn})"  # as `_digest` writes it, in half the time
    return int.from_bytes(blake2b(text.encode(), digest_size=6).digest())
