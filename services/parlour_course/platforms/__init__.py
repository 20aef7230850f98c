"""The files of learning platforms: their downloads of hand-ins, and their gradebooks."""
