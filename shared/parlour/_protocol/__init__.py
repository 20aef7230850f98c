"""What clients and services agree on: names, routes, bodies, and following a game."""
