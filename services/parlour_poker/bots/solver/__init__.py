"""Hold'em's `search`. It keeps a range for each player, and solves the hand again at every move.

A *hole* is a player's two cards, and a *range* gives each hole a weight. The *hero* is the seat
that searches. NumPy is slow to import, so nothing here is imported until `search` first moves.
"""
