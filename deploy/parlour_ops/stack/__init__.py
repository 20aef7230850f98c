"""A whole hall as local processes, or as containers."""
