"""What a game needs in order to have a kernel in C and a `search` house bot."""
