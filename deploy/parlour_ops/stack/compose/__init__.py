"""A hall in containers."""
