"""Tournaments and comparisons: one scheduler and one body of statistics, in either shell."""
