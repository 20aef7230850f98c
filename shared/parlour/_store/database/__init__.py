"""The SQL database of what is finished. No other package imports SQLAlchemy."""
