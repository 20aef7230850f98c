TABLES = [(2, {}), (5, {}), (3, {"farmers": False})]
MISTAKES = [
    *("pass", "tile 0 0 0", "tile 0 1", "tile 0 1 45", "tile 00 1 0", "tile -0 1 0"),
    *("tile 256 0 0", "follower ", "follower cloister", "follower field:NNW", "city:N"),
]

twin = None
"""Nothing that has happened is hidden. The secret is the order of the tiles to come."""
