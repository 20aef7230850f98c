"""The requests that must meet a deadline: uploading a zip, handing it in, and choosing a version.

Several replicas take each of these at once. The first to commit leaves a receipt for the others.

upload:ACCOUNT   hash  "open" -> when each upload's latest part came; UPLOAD/NUMBER -> that part
arrival:UPLOAD   hash  "arrival" -> the gateway's UploadArrived
"""

import asyncio
import time
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from secrets import token_hex
from typing import Final

import msgspec

from parlour import ErrorCode, ParlourError, find_game
from parlour._amqp.bus import Delivery
from parlour._bots.files import digest, read_zip
from parlour._protocol.names import OPERATOR, VISITOR, account_of, is_player
from parlour._service.intake import refusal_of
from parlour._store.receipts import Receipt, receipt_field, save_receipt
from parlour._store.stored_accounts import find_account, require_operator
from parlour._store.stored_files import put_file
from parlour._store.stored_jobs import RunnerJob, queue_job
from parlour._store.transaction import Transaction
from parlour.messages import Done, Reply
from parlour.messages.submissions import (
    MAX_FILES,
    MAX_UNPACKED_BYTES,
    MAX_UPLOADS,
    MAX_ZIP_BYTES,
    PART_BYTES,
    ActivateSubmission,
    HandInCommand,
    HandInsFound,
    Submission,
    Submit,
    UploadArrived,
    UploadPart,
)
from parlour_course.hand_ins.stored import (
    StoredHandIns,
    load_assignment,
    sandbox_problem,
    uploads_key,
)

MAX_IN_AN_HOUR: Final = 20
MAX_VERSIONS: Final = 500
MAX_KEPT_BYTES: Final = 128 << 20
"""The limit on the total size of one account's versions for one game."""
MAX_CHOICES: Final = 2000
MAX_OPERATOR_UPLOADS: Final = 16
UPLOAD_SECONDS: Final = 3600
RECEIPT_SECONDS: Final = 300


async def take_hand_in(
    delivery: Delivery, request: HandInCommand, transaction: Transaction
) -> Reply:
    """Carry out a request as of the time when it arrived, however long it has waited since."""
    sender = account_of(delivery.sender)
    arrived = datetime.now(UTC) - timedelta(seconds=time.monotonic() - delivery.arrived)
    key = sha256(msgspec.json.encode([sender, request])).hexdigest()[:32]
    receipt = await transaction.get(*receipt_field(key), Receipt) if request.id else None
    if receipt is None:
        try:
            receipt = Receipt(version=await _carry_out(transaction, sender, request, arrived))
        except ParlourError as error:
            receipt = Receipt(refusal=refusal_of(request.id, error))
        save_receipt(transaction, key, receipt, RECEIPT_SECONDS)
    if receipt.refusal or isinstance(request, UploadPart | UploadArrived):
        return receipt.refusal or Done(id=request.id)
    stored = await own_hand_ins(transaction, sender, request.game, request.owner)
    hand_ins = stored.public(await load_assignment(transaction, stored.game))
    return HandInsFound(id=request.id, hand_ins=hand_ins, version=receipt.version)


async def find_owner(transaction: Transaction, sender: str, named: str | None) -> str:
    """The account that a request is about. Only the operator may name somebody else's."""
    if named is not None and named.casefold() != sender.casefold():
        require_operator(sender)
    elif not is_player(sender):
        raise ParlourError(ErrorCode.FORBIDDEN, "hand-ins belong to a player's account; name one")
    return await find_account(transaction, named or sender)


async def own_hand_ins(
    transaction: Transaction, sender: str, game: str, named: str | None
) -> StoredHandIns:
    owner = await find_owner(transaction, sender, named)
    return await StoredHandIns.load(transaction, find_game(game).name, owner)


async def _carry_out(
    transaction: Transaction, sender: str, request: HandInCommand, arrived: datetime
) -> int | None:
    """Return the number of the new version, if the request hands one in."""
    match request:
        case UploadArrived():
            if sender != VISITOR:  # only the gateway has that account's password
                raise ParlourError(ErrorCode.FORBIDDEN, "only the hall's gateway may send that")
            transaction.put(f"arrival:{request.upload}", "arrival", request)
            transaction.run("EXPIRE", f"arrival:{request.upload}", UPLOAD_SECONDS)
        case UploadPart():
            await _store_part(transaction, sender, request, arrived)
        case ActivateSubmission():
            await _activate(transaction, sender, request, arrived)
        case Submit():
            return await _submit(transaction, sender, request, arrived)
    return None


async def _open_uploads(transaction: Transaction, sender: str) -> dict[str, datetime]:
    return await transaction.get(uploads_key(sender), "open", dict[str, datetime]) or {}


def _part_fields(upload: str, count: int = MAX_ZIP_BYTES // PART_BYTES) -> list[str]:
    return [f"{upload}/{number}" for number in range(count)]


async def _store_part(
    transaction: Transaction, sender: str, request: UploadPart, arrived: datetime
) -> None:
    if problem := await sandbox_problem(transaction.store):
        raise ParlourError(ErrorCode.NO_SANDBOX, f"the hall: {problem}")
    if sender != OPERATOR:
        await find_owner(transaction, sender, None)
    key, uploads = uploads_key(sender), await _open_uploads(transaction, sender)
    uploads[request.upload] = max(arrived, uploads.pop(request.upload, arrived))
    if len(uploads) > (MAX_OPERATOR_UPLOADS if sender == OPERATOR else MAX_UPLOADS):
        longest_idle = next(iter(uploads))
        del uploads[longest_idle]
        transaction.run("HDEL", key, *_part_fields(longest_idle))
    transaction.put(key, "open", uploads)
    transaction.run("HSET", key, f"{request.upload}/{request.number}", request.data)
    transaction.run("EXPIRE", key, UPLOAD_SECONDS)


async def _take_upload(
    transaction: Transaction, sender: str, request: Submit, arrived: datetime
) -> tuple[bytes, datetime]:
    """Remove a whole upload, and return its zip with the time when it reached the hall."""
    key, uploads = uploads_key(sender), await _open_uploads(transaction, sender)
    parts = await transaction.store.redis.hmget(key, _part_fields(request.upload, request.parts))
    if request.upload not in uploads or None in parts:
        raise ParlourError(ErrorCode.UNKNOWN_SUBMISSION, "the upload is not whole; send it again")
    # A part may overtake a request that waits, and must not get that request's earlier time.
    data, arrived = b"".join(parts), max(arrived, uploads.pop(request.upload))
    transaction.put(key, "open", uploads)
    transaction.run("HDEL", key, *_part_fields(request.upload))
    transaction.run("EXPIRE", key, UPLOAD_SECONDS)
    at_gateway = await transaction.get(f"arrival:{request.upload}", "arrival", UploadArrived)
    if at_gateway and at_gateway.sha256 == sha256(data).hexdigest():
        arrived = min(arrived, at_gateway.arrived)
    return data, arrived


async def _submit(transaction: Transaction, sender: str, request: Submit, arrived: datetime) -> int:
    stored = await own_hand_ins(transaction, sender, request.game, request.owner)
    if stored.last_upload == request.upload:
        return len(stored.versions)
    data, arrived = await _take_upload(transaction, sender, request, arrived)
    await _require_in_time(transaction, sender, stored, arrived)
    _require_room(sender, stored, arrived)
    files_digest, version = await asyncio.to_thread(_digest_of, data), len(stored.versions) + 1
    stored.last_upload = request.upload
    stored.versions.append(
        Submission(version=version, submitted=arrived, digest=files_digest, size=len(data))
    )
    stored.save(transaction)
    for number, name in enumerate(stored.parts(version)):
        put_file(transaction, name, data[number * PART_BYTES :][:PART_BYTES])
    trial = RunnerJob(id=token_hex(8), game=stored.game, versions={stored.owner: version})
    queue_job(transaction, trial)
    return version


def _digest_of(data: bytes) -> str:
    return digest(read_zip(data, MAX_UNPACKED_BYTES, MAX_FILES).items())


async def _require_in_time(
    transaction: Transaction, sender: str, stored: StoredHandIns, arrived: datetime
) -> None:
    deadline = stored.deadline(await load_assignment(transaction, stored.game))
    if sender != OPERATOR and deadline and arrived > deadline:
        raise ParlourError(
            ErrorCode.PAST_DEADLINE, f"the deadline was {deadline:%Y-%m-%d %H:%M %Z}"
        )


def _require_room(sender: str, stored: StoredHandIns, arrived: datetime) -> None:
    hour_ago = arrived - timedelta(hours=1)
    recent = sum(version.submitted > hour_ago for version in stored.versions)
    if sender != OPERATOR and recent >= MAX_IN_AN_HOUR:
        raise ParlourError(
            ErrorCode.TOO_FAST, f"an account may hand in {MAX_IN_AN_HOUR} versions in an hour"
        )
    kept = sum(version.size for version in stored.versions)
    if len(stored.versions) >= MAX_VERSIONS or kept >= MAX_KEPT_BYTES:
        raise ParlourError(
            ErrorCode.TOO_LARGE,
            f"an account may have {MAX_VERSIONS} versions for a game, of "
            f"{MAX_KEPT_BYTES >> 20} MiB in all",
        )


async def _activate(
    transaction: Transaction, sender: str, request: ActivateSubmission, arrived: datetime
) -> None:
    stored = await own_hand_ins(transaction, sender, request.game, request.owner)
    await _require_in_time(transaction, sender, stored, arrived)
    if stored.version(request.version).state != "accepted":
        raise ParlourError(ErrorCode.BAD_BOT, f"version {request.version} has not passed its trial")
    if len(stored.choices) >= MAX_CHOICES:
        raise ParlourError(
            ErrorCode.TOO_LARGE, f"the active version may change {MAX_CHOICES:,} times"
        )
    # Even the active version is chosen anew, since one that came earlier may yet be accepted.
    stored.choose(request.version, arrived)
    stored.save(transaction)
