"""A tournament's terms, who sits where, and which games begin next. Nothing here does I/O."""
