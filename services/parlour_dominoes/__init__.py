"""Guillotine, and its Dominoes contract as a game of its own."""

from parlour_dominoes.game import DOMINOES, GUILLOTINE
from parlour_dominoes.rules.events import DealScored, Dealt, TrickWon, WentOut
from parlour_dominoes.rules.view import GuillotineView

__all__ = ["DOMINOES", "GUILLOTINE", "DealScored", "Dealt", "GuillotineView", "TrickWon", "WentOut"]
