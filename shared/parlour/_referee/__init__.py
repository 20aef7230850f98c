"""The one referee of all games. It is given commands and the time, and does no I/O."""
