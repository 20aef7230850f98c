"""Pot-limit Omaha: the game, and its house bots. Its rules are those of the package above."""
