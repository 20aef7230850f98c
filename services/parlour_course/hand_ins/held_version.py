"""Which version of an account's submission a tournament plays."""

from datetime import datetime
from typing import Literal, NamedTuple

from parlour import ErrorCode, ParlourError
from parlour._store.transaction import Transaction
from parlour.messages.arena import Entrant, HandIn
from parlour_course.hand_ins.stored import StoredHandIns, load_assignment


class Held(NamedTuple):
    hand_in: HandIn
    digest: str | None
    is_awaited: bool
    """True if a version that came in time has not had its trial yet."""


async def held_version(
    transaction: Transaction,
    game: str,
    owner: str,
    as_of: Literal["start", "deadline"],
    start: datetime,
) -> Held:
    stored = await StoredHandIns.load(transaction, game, owner)
    deadline = stored.deadline(await load_assignment(transaction, game))
    when = deadline if deadline and as_of == "deadline" else start
    version = stored.active(when)
    in_time = [entry for entry in stored.versions if entry.submitted <= when]
    return Held(
        HandIn(version, has_failed=version is None and bool(in_time)),
        stored.versions[version - 1].digest if version else None,
        any(entry.state == "waiting" for entry in in_time),
    )


async def appealed_version(
    transaction: Transaction,
    game: str,
    entrant: Entrant,
    start: datetime,
    held: HandIn | None,
    version: int | None,
) -> tuple[HandIn, bool]:
    """Return the version that an appeal plays, and whether it is later than the one marked.

    `held` is what the tournament played, and `version` is what the operator asks for, if anything.
    """
    stored = await StoredHandIns.load(transaction, game, entrant.player)
    due = (await held_version(transaction, game, entrant.player, "deadline", start)).hand_in
    if held is None or held.version is None:  # an extension may have been granted since
        held = due
    if version is None and stored.extension and due.version not in (None, held.version):
        raise ParlourError(
            ErrorCode.AMBIGUOUS,
            f"the tournament played version {held.version} of {entrant.name}, who handed in "
            f"version {due.version} within an extension; choose one with --version",
        )
    accepted = {each.version: each for each in stored.versions if each.state == "accepted"}
    chosen = accepted.get(held.version or 0 if version is None else version)
    if chosen is None:
        missing = "at the deadline" if version is None else f"with the number {version}"
        raise ParlourError(
            ErrorCode.UNKNOWN_SUBMISSION,
            f"{entrant.name} had no accepted version {missing}; --version can name "
            f"{', '.join(map(str, accepted)) or 'none yet'}",
        )
    return HandIn(chosen.version), chosen.version != held.version or chosen.submitted > start
