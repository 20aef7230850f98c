"""Tournaments from the command line: their files, the two shells, and their standings."""
