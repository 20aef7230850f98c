"""Which version of an account's submission a tournament plays."""

from datetime import datetime
from typing import Literal, NamedTuple

from parlour._store.transaction import Transaction
from parlour.messages.arena import HandIn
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
