"""Intervals, sequential tests, ratings, and the wording of standings."""
