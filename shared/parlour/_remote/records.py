"""Downloading many of a hall's records."""

from collections.abc import AsyncIterator, Sequence
from typing import Final

from parlour.client import Client
from parlour.messages.results import MAX_PAGE
from parlour.messages.tables import GetRecords, RecordsFound
from parlour.record import Record

_PATIENCE_SECONDS: Final = 120.0


async def download_records(client: Client, game_ids: Sequence[str]) -> AsyncIterator[Record]:
    """Yield the records in the order of the ids. One that is refused raises `ParlourError`."""
    done = 0
    while done < len(game_ids):
        request = GetRecords(game_ids=list(game_ids[done : done + MAX_PAGE]))
        found = await client.request(request, RecordsFound, timeout=_PATIENCE_SECONDS)
        done += len(found.records)
        for record in found.records:
            yield record
