"""The rules of Tarot, and what a seat knows. Nothing here does I/O."""
