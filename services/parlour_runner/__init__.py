"""The runner: it builds the bots that are handed in, and plays them in the sandbox."""
