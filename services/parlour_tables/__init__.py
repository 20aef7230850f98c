"""The table manager. It is reached through messages; nothing in it is public."""
