"""Backing up a hall, and restoring it."""
