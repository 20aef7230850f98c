"""Receiving a bot's files from a browser, and passing them on with the time when they arrived."""

import asyncio
from collections import Counter
from datetime import UTC, datetime
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Final

from aiohttp import BodyPartReader, web

from parlour import ErrorCode, ParlourError
from parlour._bots.clutter import left_out_text
from parlour._bots.files import BotFiles, digest
from parlour._bots.reading import select_bot_files
from parlour._remote.submitting import Details, Which, submit_files
from parlour.messages import Done
from parlour.messages.submissions import (
    HAND_INS,
    MAX_FILES,
    MAX_UNPACKED_BYTES,
    MAX_UPLOADS,
    UploadArrived,
)
from parlour_web.gateway.account_connection import AccountConnection
from parlour_web.gateway.once import Once

UPLOAD_SECONDS: Final = 300
IN_MEMORY_BYTES: Final = 256 << 10
"""A larger upload is kept in a temporary file."""
UNPACKED_AT_ONCE: Final = 4
MAX_SENT_BYTES: Final = 128 << 20
MAX_SENT_FILES: Final = 20_000
"""An upload may be larger than a hand-in, since its clutter is only left out afterwards."""


class Arrival:
    """When a request's last byte came, which may be well before the gateway reads it."""

    def __init__(self, request: web.Request) -> None:
        self.time: datetime | None = None
        request.content.on_eof(self._note)

    def _note(self) -> None:
        self.time = datetime.now(UTC)


class Uploads:
    """An upload waits its turn only after it has fully arrived, so waiting cannot make it late."""

    def __init__(self) -> None:
        self._under_way: Counter[str] = Counter()
        self._unpacking = asyncio.Semaphore(UNPACKED_AT_ONCE)
        self._versions: Once[int] = Once()

    async def hand_in(
        self, request: web.Request, arrival: Arrival, viewer: AccountConnection, which: Which
    ) -> int:
        """Receive an upload, hand it in, and return the number of the new version.

        The same files from the same showing of the page are a double click, and make one version.
        """
        if self._under_way[viewer.name] >= MAX_UPLOADS:
            raise ParlourError(
                ErrorCode.BUSY, f"an account may send {MAX_UPLOADS} uploads at once; wait for those"
            )
        self._under_way[viewer.name] += 1
        try:
            with SpooledTemporaryFile(IN_MEMORY_BYTES) as spool:
                places = await _receive(request, spool)
                vouch = partial(_vouch, viewer, arrival.time or datetime.now(UTC))
                async with self._unpacking:
                    files, clutter = await asyncio.to_thread(_unpack, spool, places)
                    owner, is_late = request.query.get("student"), "late" in request.query
                    details = Details(
                        owner=owner, accepts_penalty=is_late, left_out=left_out_text(clutter)
                    )
                    submit = partial(submit_files, viewer, which, files, details, vouch)
                    if "once" not in request.query:
                        return await submit()
                    contents = await asyncio.to_thread(digest, files.items())
                    return await self._versions.run(
                        (viewer.name, request.path_qs, contents), submit
                    )
        finally:
            self._under_way -= Counter([viewer.name])


async def _vouch(viewer: AccountConnection, arrived: datetime, upload: str, sha256: str) -> None:
    """Tell the hall when an upload arrived. The gateway says so, since a student could lie."""
    gateway = await viewer.gateway()
    await gateway.request(
        UploadArrived(upload=upload, sha256=sha256, arrived=arrived), Done, HAND_INS
    )


async def _receive(request: web.Request, spool: IO[bytes]) -> dict[str, range]:
    """Write the files of a form to `spool`, and return where each of them is."""
    places: dict[str, range] = {}
    size = 0
    try:
        async with asyncio.timeout(UPLOAD_SECONDS):
            async for part in await request.multipart():
                if not isinstance(part, BodyPartReader) or not part.filename:
                    continue
                start = spool.tell()
                while chunk := await part.read_chunk(1 << 16):
                    _require_room(size := size + len(chunk), len(places))
                    spool.write(chunk)
                places[part.filename] = range(start, spool.tell())
                _require_room(size := size + 1024, len(places))  # for its headers
    except ParlourError:
        raise
    except (TimeoutError, ValueError, AssertionError, KeyError):
        raise ParlourError(ErrorCode.MALFORMED, "the upload did not arrive whole") from None
    if not places:
        raise ParlourError(ErrorCode.BAD_BOT, "choose a file, a zip or a folder to hand in")
    return places


def _unpack(spool: IO[bytes], places: dict[str, range]) -> BotFiles:
    files = {}
    for name, place in places.items():
        spool.seek(place.start)
        files[name] = spool.read(len(place))
    return select_bot_files(files, MAX_UNPACKED_BYTES, MAX_FILES)


def _require_room(size: int, count: int) -> None:
    if size > MAX_SENT_BYTES or count > MAX_SENT_FILES:
        raise ParlourError(
            ErrorCode.TOO_LARGE,
            f"an upload may have at most {MAX_SENT_FILES:,} files, of {MAX_SENT_BYTES >> 20} MiB "
            "in all; `parlour submit` leaves the clutter out before it sends anything",
        )
