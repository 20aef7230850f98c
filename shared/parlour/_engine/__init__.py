"""The service that runs the referee behind the broker, for any game."""
