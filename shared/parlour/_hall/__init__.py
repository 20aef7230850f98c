"""What services are made of: the bus, the store, their loop, and the engine of any game."""
