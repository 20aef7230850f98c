"""The checks that every game must pass. `parlour game check NAME` runs them."""

from parlour.testing._battery import CHECKS, GameFault, check_game
from parlour.testing._cases import Cases, cases_of

__all__ = ["CHECKS", "Cases", "GameFault", "cases_of", "check_game"]
