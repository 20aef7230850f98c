"""The SQL database of what is finished. No other package imports SQLAlchemy."""

from parlour._database.database import Database
from parlour._database.rows import Batch, FileRow, GameFilter, GameRow, TableRow

__all__ = ["Batch", "Database", "FileRow", "GameFilter", "GameRow", "TableRow"]
