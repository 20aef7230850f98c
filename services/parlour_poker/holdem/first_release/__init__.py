"""The house bots `heuristic-1` and `search-1`, whose play must never change."""
