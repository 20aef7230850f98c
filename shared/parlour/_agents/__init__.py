"""Running bots: in this process or a child, at an embedded table or on a hall."""
