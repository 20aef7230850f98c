"""Interfaces to the game whose contracts are enforced."""
