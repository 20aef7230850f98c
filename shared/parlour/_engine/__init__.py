"""The service that runs the referee behind the broker, for any game."""

from parlour._engine.engine import serve_engine

__all__ = ["serve_engine"]
