"""Hands of no-limit hold'em and pot-limit Omaha in the PHH format."""

from parlour_poker.holdem.phh.checking import Outcome, check
from parlour_poker.holdem.phh.exporting import export
from parlour_poker.holdem.phh.history import History, dumps, read_histories

__all__ = ["History", "Outcome", "check", "dumps", "export", "read_histories"]
