"""Tournaments and comparisons that are played on this machine, with no servers."""
