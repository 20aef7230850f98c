"""From the outcomes of games to standings and comparisons, and their wording."""
