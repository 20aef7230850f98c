"""The rules of Guillotine and Dominoes, and what a seat knows. Nothing here does I/O."""
