"""The model behind every rating: the leaderboard's, and the ladder's."""

from collections.abc import Sequence
from typing import Final

from openskill.models import BradleyTerryFull

# Plackett-Luce would rank third place above two tied winners, and Tarot's defenders always tie.
_MODEL: Final = BradleyTerryFull()

FIRST_MU: Final = _MODEL.mu
FIRST_SIGMA: Final = _MODEL.sigma


def rate(before: Sequence[tuple[float, float]], places: Sequence[int]) -> list[tuple[float, float]]:
    """Return each seat's mu and sigma after a game."""
    teams = [[_MODEL.rating(mu, sigma)] for mu, sigma in before]
    if len(teams) > 1:
        teams = _MODEL.rate(teams, ranks=list(places))
    return [(rating.mu, rating.sigma) for [rating] in teams]


def shown_rating(mu: float, sigma: float) -> float:
    """Return a cautious rating, which the player's true skill very likely reaches."""
    return mu - 3 * sigma
