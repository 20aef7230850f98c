"""The house bots of Carcassonne."""
