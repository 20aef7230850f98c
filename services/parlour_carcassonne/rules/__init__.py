"""The rules of Carcassonne, and what a seat knows. Nothing here does I/O."""
