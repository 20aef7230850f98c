"""The evaluator: the value of a hand, ranges, and equity."""
