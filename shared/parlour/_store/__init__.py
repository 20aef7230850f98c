"""What a hall stores: its live state in Redis, its database, and the format of a backup."""
