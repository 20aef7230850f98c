"""The house bots of Tarot."""
