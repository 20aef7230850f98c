"""A hall as processes on this machine."""
