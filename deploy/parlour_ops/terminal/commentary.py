"""A table and its events, in words."""

from collections.abc import Iterator
from typing import Final

from msgspec.structs import astuple

from parlour._protocol.view_builder import ViewBuilder, narrate
from parlour.client import (
    ChatEvent,
    ErrorEvent,
    GameEvent,
    HostEvent,
    SeatEvent,
    SpectatorEvent,
    StateEvent,
    TableEvent,
)
from parlour.messages.games import GameEnded, News
from parlour.messages.results import Stats
from parlour.messages.tables import Seat
from parlour_ops.terminal.results import result_text, shown_name

STATS_HEADINGS: Final = ["Rank>", "Rating>", "Wins>", "Losses>", "Ties>", "Forfeits>", "Best>"]


def stats_cells(stats: Stats) -> list[object]:
    """Return a player's cells under `STATS_HEADINGS`, with a dash where there is no value yet."""
    rating = None if stats.rating is None else f"{stats.rating:.1f}"
    results = astuple(stats.results) if stats.results else [None] * 4
    cells = stats.ranking, rating, *results, stats.high_score
    return ["-" if cell is None else cell for cell in cells]


def shown_seat(seat: Seat) -> str:
    if seat.name is None:
        return "(open)"
    return seat.name if seat.kind == "player" else f"{shown_name(seat.name)} ({seat.kind})"


class EventNarrator:
    def __init__(self) -> None:
        self._builder: ViewBuilder | None = None
        self._players: list[str] = []

    def tell(self, event: TableEvent) -> Iterator[str]:
        match event:
            case StateEvent(new=state) if state != "connected":
                yield f"The table is {state}."
            case SeatEvent(number=number, new=seat):
                yield f"Seat {number}: {shown_seat(seat)}."
            case SpectatorEvent(old=old, new=new):
                if old:
                    yield f"{old} stops watching."
                if new:
                    yield f"{new} is watching."
            case HostEvent(new=str(host)):
                yield f"{host} is now the host."
            case ChatEvent(line=line):
                yield f"<{line.player}> {line.text}"
            case ErrorEvent(message=message):
                yield f"Problem: {message}."
            case GameEvent(notice=News() as news):
                yield from self._narrate(news)

    def _narrate(self, news: News) -> Iterator[str]:
        if news.setup is not None:
            self._builder, self._players = ViewBuilder(news.setup, news.seat), news.setup.players
            yield f"{news.game_id}: {', '.join(map(shown_name, news.setup.players))}"
        assert self._builder is not None
        view = self._builder.view
        for event in self._builder.read(news.events):
            view.see(event)
            yield narrate(view, event)
        if isinstance(news, GameEnded):
            yield f"Aborted: {news.aborted}." if news.aborted else f"The scores are {news.scores}."
            if news.result:
                yield f"Result: {result_text(self._players, news.result)}."
