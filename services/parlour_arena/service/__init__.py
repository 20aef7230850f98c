"""The arena as a service of a hall."""
