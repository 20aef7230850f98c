"""Hold'em's `search`. It guesses the others' cards, and solves the current round of betting.

A *hole* is a player's two cards, and a *range* gives each hole a weight. The *hero* is the seat
that searches. NumPy is slow to import, so nothing here is imported until `search` first moves.
"""
