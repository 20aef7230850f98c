"""Reading a tournament's file, and checking its bots before they play."""
