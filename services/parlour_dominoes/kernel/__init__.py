"""The game as numbers, and its rules again in C, for search and training."""
