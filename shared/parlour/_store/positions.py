"""Where a game or a table stands in an index, in Redis and in the database alike."""

from datetime import datetime

from parlour.messages.results import GameSummary


def dated(when: datetime, name: str) -> str:
    """Put a time before an id, so that sorting such texts sorts them by time."""
    return f"{round(when.timestamp() * 1000):014}:{name}"


def undated(position: str | bytes) -> str:
    return (position.decode() if isinstance(position, bytes) else position).partition(":")[2]


def tournament_id_of(summary: GameSummary) -> str | None:
    """A tournament's games are at no table, and their ids begin with its own."""
    tournament, dash, _ = summary.id.partition("-")
    return tournament if dash and summary.table is None else None
