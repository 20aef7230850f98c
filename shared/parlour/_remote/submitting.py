"""Sending a bot's zip to a hall's runner, and fetching it back."""

import asyncio
from collections.abc import Mapping
from secrets import token_hex
from typing import Final, Protocol, TypeVar

from parlour._bots import write_zip
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages import Done, Reply, Request
from parlour.messages.submissions import (
    MAX_ZIP_BYTES,
    PART_BYTES,
    RUNNER,
    DownloadPart,
    GetHandIns,
    HandIns,
    HandInsFound,
    PartFound,
    Submit,
    UploadPart,
)

POLL_SECONDS: Final = 0.3

ReplyT = TypeVar("ReplyT", bound=Reply)


class Requester(Protocol):
    async def request(self, request: Request, reply: type[ReplyT], *, to: str = ...) -> ReplyT: ...


async def submit_files(
    client: Requester, game: str, files: Mapping[str, bytes], owner: str | None = None
) -> int:
    """Returns the number of the version, which is yet to be tried."""
    data, upload = await asyncio.to_thread(write_zip, files), token_hex(8)
    if len(data) > MAX_ZIP_BYTES:
        raise ParlourError(
            ErrorCode.TOO_LARGE, f"a hand-in is at most {MAX_ZIP_BYTES >> 20} MiB as a zip"
        )
    starts = range(0, len(data), PART_BYTES)
    for number, start in enumerate(starts):
        part = UploadPart(upload=upload, number=number, data=data[start : start + PART_BYTES])
        await client.request(part, Done, to=RUNNER)
    order = Submit(game=game, upload=upload, parts=len(starts), owner=owner)
    return (await client.request(order, HandInsFound, to=RUNNER)).version or 0


async def hand_ins_of(client: Requester, game: str, owner: str | None = None) -> HandIns:
    request = GetHandIns(game=game, owner=owner)
    return (await client.request(request, HandInsFound, to=RUNNER)).hand_ins


async def await_trial(
    client: Requester, game: str, version: int, owner: str | None = None
) -> HandIns:
    while True:
        found = await hand_ins_of(client, game, owner)
        if all(it.state != "waiting" for it in found.versions if it.version == version):
            return found
        await asyncio.sleep(POLL_SECONDS)


async def download_zip(
    client: Requester, game: str, version: int, owner: str | None = None
) -> bytes:
    parts: list[bytes] = []
    while not parts or len(parts[-1]) == PART_BYTES:
        request = DownloadPart(game=game, version=version, number=len(parts), owner=owner)
        parts.append((await client.request(request, PartFound, to=RUNNER)).data)
    return b"".join(parts)
