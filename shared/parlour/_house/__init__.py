"""Finding a game's house bots, and the coach."""
