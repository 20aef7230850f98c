"""What any process may need from its machine: the cache, signals, and safe writing of files."""
