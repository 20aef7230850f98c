"""How `search` plays: it reads the others' ranges, and solves the round of betting that it is in.

NumPy is slow to import, so nothing here is imported until `search` first moves.
"""
