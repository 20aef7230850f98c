"""The rules of hold'em and Omaha, and what a seat knows. Nothing here does I/O."""
