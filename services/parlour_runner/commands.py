"""What each request about hand-ins does. Only their owner and the operator reach them.

upload:ACCOUNT   hash  "name" -> the upload's, and each number -> its part, for an hour
"""

import asyncio
from datetime import UTC, datetime, timedelta
from typing import Final

import msgspec
from msgspec.structs import replace

from parlour._bots import Limits, digest, read_zip
from parlour._protocol import OPERATOR, is_player
from parlour._service import (
    ASSIGNMENTS,
    RunnerJob,
    StoredAssignment,
    StoredHandIns,
    Transaction,
    all_accounts,
    find_account,
    load_assignment,
    load_file,
    load_privacy,
    put_file,
    queue_job,
    require_admitted,
    require_operator,
    require_results,
    trial_id,
)
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages import Done, Reply
from parlour.messages.submissions import (
    MAX_FILES,
    MAX_UNPACKED_BYTES,
    PART_BYTES,
    ActivateSubmission,
    Assignment,
    AssignmentFound,
    DownloadPart,
    ExtendDeadline,
    GetAssignment,
    GetHandIns,
    GetLadder,
    GetLog,
    HandInsFound,
    HandInsListed,
    ListHandIns,
    ListLogs,
    PartFound,
    SetAssignment,
    Submission,
    SubmissionCommand,
    Submit,
    UploadPart,
)
from parlour.registry import find_game
from parlour_runner import ladder, logs

MAX_IN_AN_HOUR: Final = 20
MAX_VERSIONS: Final = 500
MAX_KEPT_BYTES: Final = 128 << 20
"""Of all the versions of one account for one game."""
MAX_CHOICES: Final = 2000
UPLOAD_SECONDS: Final = 3600


async def answer(sender: str, request: SubmissionCommand, transaction: Transaction) -> Reply:
    """The reply has no id yet."""
    match request:
        case UploadPart():
            return await _upload(transaction, sender, request)
        case GetAssignment():
            require_admitted(await load_privacy(transaction.store), sender)
            game = find_game(request.game).name
            return AssignmentFound(assignment=await load_assignment(transaction, game))
        case SetAssignment():
            require_operator(sender)
            assignment = _checked(request.assignment)
            transaction.put(ASSIGNMENTS, assignment.game, StoredAssignment(assignment))
            return AssignmentFound(assignment=assignment)
        case GetLadder():
            require_results(await load_privacy(transaction.store), sender)
            return await ladder.find_ladder(transaction.store, find_game(request.game).name)
        case ListHandIns():
            require_operator(sender)
            return await _list(transaction, find_game(request.game).name)
    owner = await _owner(transaction, sender, request.owner)
    match request:
        case ListLogs():
            return await logs.list_logs(transaction.store, sender, owner)
        case GetLog():
            return await logs.find_log(transaction.store, sender, owner, request.game_id)
    stored = await StoredHandIns.load(transaction, find_game(request.game).name, owner)
    assignment, version = await load_assignment(transaction, stored.game), None
    match request:
        case DownloadPart():
            return await _download(transaction, stored, request)
        case Submit():
            if stored.last_upload != request.upload:
                _require_room(sender, stored, assignment)
                await _submit(transaction, sender, stored, request)
            version = len(stored.versions)
        case ActivateSubmission():
            _require_open(sender, stored, assignment)
            _activate(stored, request.version)
        case ExtendDeadline():
            require_operator(sender)
            stored.extension = request.deadline
    if not isinstance(request, GetHandIns):
        stored.save(transaction)
    return HandInsFound(hand_ins=stored.public(assignment), version=version)


async def _owner(transaction: Transaction, sender: str, named: str | None) -> str:
    if named is not None and named.casefold() != sender.casefold():
        require_operator(sender)
    elif not is_player(sender):
        raise ParlourError(ErrorCode.FORBIDDEN, "hand-ins belong to a player's account; name one")
    return await find_account(transaction, named or sender)


def _checked(assignment: Assignment) -> Assignment:
    game = find_game(assignment.game)
    game.start(game.read_players(assignment.players), game.read_options(assignment.options))
    try:
        if unknown := assignment.limits.keys() - Limits.__annotations__.keys():
            raise msgspec.ValidationError(f"there is no limit {min(unknown)!r}")
        msgspec.convert(assignment.limits, Limits).require_packages()
    except msgspec.ValidationError as error:
        raise ParlourError(ErrorCode.MALFORMED, f"limits: {error}") from None
    return replace(assignment, game=game.name)


async def _upload(transaction: Transaction, sender: str, request: UploadPart) -> Done:
    key = f"upload:{sender}"
    if sender != OPERATOR:
        await _owner(transaction, sender, None)
    if await transaction.get(key, "name", str) != request.upload:
        transaction.run("DEL", key)
    transaction.put(key, "name", request.upload)
    transaction.run("HSET", key, request.number, request.data)
    transaction.run("EXPIRE", key, UPLOAD_SECONDS)
    return Done()


def _require_open(sender: str, stored: StoredHandIns, assignment: Assignment) -> None:
    deadline = stored.deadline(assignment)
    if sender != OPERATOR and deadline and datetime.now(UTC) > deadline:
        raise ParlourError(
            ErrorCode.PAST_DEADLINE, f"the deadline was {deadline:%Y-%m-%d %H:%M %Z}"
        )


def _require_room(sender: str, stored: StoredHandIns, assignment: Assignment) -> None:
    _require_open(sender, stored, assignment)
    hour_ago = datetime.now(UTC) - timedelta(hours=1)
    recent = sum(it.submitted > hour_ago for it in stored.versions)
    if sender != OPERATOR and recent >= MAX_IN_AN_HOUR:
        raise ParlourError(
            ErrorCode.TOO_FAST, f"an account may hand in {MAX_IN_AN_HOUR} versions in an hour"
        )
    kept = sum(it.size for it in stored.versions)
    if len(stored.versions) >= MAX_VERSIONS or kept >= MAX_KEPT_BYTES:
        raise ParlourError(
            ErrorCode.TOO_LARGE,
            f"an account may have {MAX_VERSIONS} versions for a game, of "
            f"{MAX_KEPT_BYTES >> 20} MiB in all",
        )


async def _submit(
    transaction: Transaction, sender: str, stored: StoredHandIns, request: Submit
) -> None:
    key = f"upload:{sender}"
    is_known = await transaction.get(key, "name", str) == request.upload
    parts = await transaction.store.redis.hmget(key, list(range(request.parts)))
    if not is_known or None in parts:
        raise ParlourError(ErrorCode.UNKNOWN_SUBMISSION, "the upload is not whole; send it again")
    data, version = b"".join(parts), len(stored.versions) + 1
    files = await asyncio.to_thread(read_zip, data, MAX_UNPACKED_BYTES, MAX_FILES)
    stored.last_upload = request.upload
    stored.versions.append(
        Submission(
            version=version,
            submitted=datetime.now(UTC),
            digest=digest(files.items()),
            size=len(data),
        )
    )
    for number, name in enumerate(stored.parts(version)):
        put_file(transaction, name, data[number * PART_BYTES :][:PART_BYTES])
    transaction.run("DEL", key)
    job_id = f"{trial_id(stored.game, version)}/{stored.owner}"
    queue_job(transaction, RunnerJob(id=job_id, game=stored.game, versions={stored.owner: version}))


def _version(stored: StoredHandIns, version: int) -> Submission:
    if not 0 < version <= len(stored.versions):
        raise ParlourError(
            ErrorCode.UNKNOWN_SUBMISSION,
            f"{stored.owner} has no version {version} for {stored.game}",
        )
    return stored.versions[version - 1]


def _activate(stored: StoredHandIns, version: int) -> None:
    if _version(stored, version).state != "accepted":
        raise ParlourError(ErrorCode.BAD_BOT, f"version {version} has not passed its trial")
    if len(stored.choices) >= MAX_CHOICES:
        raise ParlourError(
            ErrorCode.TOO_LARGE, f"the active version may change {MAX_CHOICES:,} times"
        )
    if stored.active() != version:
        stored.choose(version, datetime.now(UTC))


async def _download(
    transaction: Transaction, stored: StoredHandIns, request: DownloadPart
) -> PartFound:
    names = stored.parts(_version(stored, request.version).version)[request.number :]
    data = await load_file(transaction.store, names[0]) if names else None
    return PartFound(data=data or b"")


async def _list(transaction: Transaction, game: str) -> HandInsListed:
    assignment = await load_assignment(transaction, game)
    everyone, listed = await StoredHandIns.load_all(transaction.store, game), []
    for account in await all_accounts(transaction.store):
        whole = everyone.get(account.name, StoredHandIns(game, account.name)).public(assignment)
        shown = [it for it in whole.versions if it.version in (whole.active, len(whole.versions))]
        listed.append(replace(whole, versions=shown, ratings=whole.ratings[-1:]))
    return HandInsListed(hand_ins=sorted(listed, key=lambda it: it.owner.casefold()))
