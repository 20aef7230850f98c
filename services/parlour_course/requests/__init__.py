"""Answers the requests that the runner takes about courses. `dispatch.py` is the way in."""
