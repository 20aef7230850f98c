"""Sending a bot's zip to a hall's runner, and fetching it back."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from datetime import datetime
from functools import partial
from hashlib import sha256
from secrets import token_hex
from typing import Final, Protocol, TypedDict, TypeVar

from parlour._bots.files import write_zip
from parlour.errors import ErrorCode, ParlourError
from parlour.messages import Done, Reply, Request
from parlour.messages.submissions import (
    HAND_INS,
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
PATIENCE_SECONDS: Final = 120.0
"""For how long a request is sent again while the hall does not answer."""
MAX_POLL_FACTOR: Final = 10
MAX_SENDINGS: Final = 3
_HALL_IS_AWAY: Final = ErrorCode.NO_ANSWER, ErrorCode.UNREACHABLE, ErrorCode.ALARM

T = TypeVar("T")
ReplyT = TypeVar("ReplyT", bound=Reply)


class Which(TypedDict, total=False):
    """The fields by which a request names an assignment."""

    game: str
    assignment: str
    course: str


class Details(TypedDict, total=False):
    """The fields of `Submit` that say whose hand-in it is, and when it was made."""

    owner: str | None
    accepts_penalty: bool
    time: datetime | None
    is_late: bool
    is_imported: bool
    left_out: str


class Requester(Protocol):
    async def request(self, request: Request, reply: type[ReplyT], *, to: str = ...) -> ReplyT: ...


async def submit_files(
    client: Requester,
    which: Which,
    files: Mapping[str, bytes],
    details: Details | None = None,
    vouch: Callable[[str, str], Awaitable[None]] | None = None,
) -> int:
    """Hand in the files, and return the number of the version, which is yet to be tried.

    Only the gateway gives `vouch`. It is called first, with the upload's name and the zip's
    SHA-256, to tell the hall when the upload arrived.
    """
    data, upload = await asyncio.to_thread(write_zip, files), token_hex(8)
    if len(data) > MAX_ZIP_BYTES:
        message = f"a hand-in is at most {MAX_ZIP_BYTES >> 20} MiB as a zip"
        raise ParlourError(ErrorCode.TOO_LARGE, message)
    if vouch:
        await _patiently(partial(vouch, upload, sha256(data).hexdigest()))
    send = partial(_send_zip, client, which, data, upload, details or {})
    for _ in range(MAX_SENDINGS - 1):
        try:
            return await send()
        except ParlourError as error:
            if error.code != ErrorCode.UNKNOWN_SUBMISSION:  # the hall has dropped some parts
                raise
    return await send()


async def _send_zip(
    client: Requester, which: Which, data: bytes, upload: str, details: Details
) -> int:
    starts = range(0, len(data), PART_BYTES)
    for number, start in enumerate(starts):
        piece = data[start : start + PART_BYTES]
        part = UploadPart(id=token_hex(8), upload=upload, number=number, data=piece)
        await _patiently(partial(client.request, part, Done, to=HAND_INS))
    order = Submit(id=token_hex(8), upload=upload, parts=len(starts), **which, **details)
    found = await _patiently(partial(client.request, order, HandInsFound, to=HAND_INS))
    return found.version or 0


async def _patiently(ask: Callable[[], Awaitable[T]]) -> T:
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return await ask()
        except ParlourError as error:
            if error.code not in _HALL_IS_AWAY or time.monotonic() > give_up_at:
                raise
        await asyncio.sleep(POLL_SECONDS)


async def hand_ins_of(client: Requester, which: Which, owner: str | None = None) -> HandIns:
    request = GetHandIns(owner=owner, **which)
    return (await client.request(request, HandInsFound, to=RUNNER)).hand_ins


async def await_trial(
    client: Requester,
    which: Which,
    version: int,
    owner: str | None = None,
    on_wait: Callable[[int], object] | None = None,
) -> HandInsFound:
    """`on_wait` is told, now and then, how many trials are ahead."""
    while True:
        try:
            request = GetHandIns(owner=owner, **which)
            found = await _patiently(partial(client.request, request, HandInsFound, to=RUNNER))
        except ParlourError as error:
            if error.code not in _HALL_IS_AWAY:
                raise
            message = f"version {version} is handed in and waits for its trial, but {error.message}"
            raise ParlourError(error.code, message) from None
        if all(each.state != "waiting" for each in found.hand_ins.versions[version - 1 : version]):
            return found
        ahead = found.hand_ins.trials_ahead
        if on_wait:
            on_wait(ahead)
        # A whole class may be waiting, and their questions must not slow the trials down.
        await asyncio.sleep(POLL_SECONDS * min(1 + ahead / 2, MAX_POLL_FACTOR))


async def download_zip(
    client: Requester, which: Which, version: int, owner: str | None = None
) -> bytes:
    parts: list[bytes] = []
    while not parts or len(parts[-1]) == PART_BYTES:
        request = DownloadPart(version=version, number=len(parts), owner=owner, **which)
        parts.append((await client.request(request, PartFound, to=RUNNER)).data)
    return b"".join(parts)
