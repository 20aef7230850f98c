"""Assignments: their terms, their teams, and the history of their changes."""
