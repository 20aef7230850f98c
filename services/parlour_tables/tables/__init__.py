"""Tables and their seats, and the lobby that lists them."""
