"""Tournaments and comparisons, on this machine or on a hall, with the same statistics."""
