"""The command line and the stack launcher. Only the commands are public, not this code."""
