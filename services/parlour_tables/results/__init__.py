"""Finished games: their records, the ratings, and moving them to the database."""
