"""The version of the house bots' play, which a result or a stored tournament names."""

from typing import Final

LAST_CHANGED_IN: Final = {"heuristic": 2, "search": 4}
"""When a house bot's play changes, give it a number here that is higher than all the others."""
HOUSE_VERSION: Final = max(LAST_CHANGED_IN.values())
"""Each tournament stores this number, as `house_edition`."""
