"""Taking students' bots, keeping their versions, and saying which version counts."""
