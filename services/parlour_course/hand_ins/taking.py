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
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._amqp.bus import Delivery
from parlour._bots.files import digest, read_zip
from parlour._protocol.names import OPERATOR, VISITOR, account_of
from parlour._service.intake import refusal_of
from parlour._store.receipts import Receipt, receipt_field, save_receipt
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
    Submission,
    Submit,
    UploadArrived,
    UploadPart,
)
from parlour_course.assignments.text import penalty_text, time_text
from parlour_course.courses.access import Rank
from parlour_course.hand_ins.changes import activate, require_in_time, require_past
from parlour_course.hand_ins.counting import timed_by_staff
from parlour_course.hand_ins.finding import Subject, find_subject, own_account
from parlour_course.hand_ins.stored import StoredHandIns, sandbox_problem, uploads_key

MAX_IN_AN_HOUR: Final = 20
MAX_VERSIONS: Final = 500
MAX_KEPT_BYTES: Final = 128 << 20
"""The limit on the total size of one account's versions for one assignment."""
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
    subject = await find_subject(transaction, sender, request)
    return replace(await subject.reply(transaction), id=request.id, version=receipt.version)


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
            subject = await find_subject(transaction, sender, request)
            await activate(transaction, subject, request.version, arrived)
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
        await own_account(transaction, sender)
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
    subject = await find_subject(transaction, sender, request)
    stored = subject.work.members[subject.student.account]
    if stored.last_upload != request.upload or not stored.versions:
        data, arrived = await _take_upload(transaction, sender, request, arrived)
        _require_allowed(subject, request, arrived)
        _require_room(subject, stored, arrived)
        version = Submission(
            version=len(stored.versions) + 1,
            submitted=arrived,
            digest=await asyncio.to_thread(_digest_of, data),
            size=len(data),
            by=sender,
            left_out=request.left_out,
            is_imported=request.is_imported,
        )
        await subject.found.begin_change(transaction, Rank.STUDENT)
        stored.last_upload = request.upload
        if subject.is_by_staff:
            version = timed_by_staff(version, request.time, is_late=request.is_late)
        stored.versions.append(version)
        stored.save(transaction)
        for number, name in enumerate(stored.parts(version.version)):
            put_file(transaction, name, data[number * PART_BYTES :][:PART_BYTES])
        queue_job(transaction, trial_job(stored, version.version))
    return subject.work.number_of(stored.owner, len(stored.versions))


def trial_job(stored: StoredHandIns, version: int) -> RunnerJob:
    versions = {stored.owner: version}
    return RunnerJob(id=token_hex(8), assignment_id=stored.assignment_id, versions=versions)


def _digest_of(data: bytes) -> str:
    return digest(read_zip(data, MAX_UNPACKED_BYTES, MAX_FILES).items())


def _require_allowed(subject: Subject, request: Submit, arrived: datetime) -> None:
    says_when = request.time or request.is_late or request.is_imported
    subject.sender.require_to_change(Rank.ASSISTANT if says_when else Rank.STUDENT)
    require_in_time(subject, arrived)
    if request.time and not request.is_imported:
        require_past(request.time)
    deadline, terms = subject.work.deadline, subject.found.terms
    penalty = deadline.penalty(arrived)
    if penalty and not request.accepts_penalty and not subject.sender.is_staff:
        raise ParlourError(
            ErrorCode.LATE,
            f"the deadline was {time_text(terms, deadline.time)}, so a version that is handed in "
            f"now costs {penalty_text(terms, penalty)}",
        )


def _require_room(subject: Subject, stored: StoredHandIns, arrived: datetime) -> None:
    hour_ago = arrived - timedelta(hours=1)
    recent = sum(version.submitted > hour_ago for version in stored.versions)
    if not subject.is_by_staff and recent >= MAX_IN_AN_HOUR:
        raise ParlourError(
            ErrorCode.TOO_FAST, f"an account may hand in {MAX_IN_AN_HOUR} versions in an hour"
        )
    kept = sum(version.size for version in stored.versions)
    if len(stored.versions) >= MAX_VERSIONS or kept >= MAX_KEPT_BYTES:
        raise ParlourError(
            ErrorCode.TOO_LARGE,
            f"an account may have {MAX_VERSIONS} versions for an assignment, of "
            f"{MAX_KEPT_BYTES >> 20} MiB in all",
        )
