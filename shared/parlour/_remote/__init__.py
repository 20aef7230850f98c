"""Playing on a hall: a bot's connection, finding seats, and temporary accounts."""
