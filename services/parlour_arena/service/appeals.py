"""The operator's changes to a hall's finished tournament."""

from datetime import UTC, datetime

from msgspec.structs import replace

from parlour._store.stored_accounts import find_account
from parlour._store.transaction import Transaction
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.arena import Amendment, Entrant, HandIn, RerunEntrant, VoidGame
from parlour_arena.service.presence import Presence
from parlour_arena.service.stored_tournament import StoredTournament
from parlour_arena.standings.amendments import (
    all_entrants,
    find_entrant,
    no_versions,
    require_amendable,
    rerun_scheduler,
    voiding,
)
from parlour_course.hand_ins.held_version import held_version
from parlour_course.hand_ins.stored import StoredHandIns


def void_game(stored: StoredTournament, order: VoidGame, presence: Presence) -> None:
    tournament, tables = stored.public(presence), stored.scheduler.schedule.games_per_deal
    if amendment := voiding(tournament, stored.amendments, tables, order.game_id, order.reason):
        stored.amendments.append(amendment)


async def rerun_entrant(
    transaction: Transaction,
    stored: StoredTournament,
    order: RerunEntrant,
    rerun_id: str,
    presence: Presence,
) -> StoredTournament:
    """Add the amendment to `stored`, and return the tournament that plays its games."""
    tournament = stored.public(presence)
    require_amendable(tournament, stored.amendments)
    entrant = find_entrant(
        all_entrants(tournament.terms.entrants, stored.amendments), order.entrant
    )
    if entrant is None:
        account = await find_account(transaction, order.entrant)
        entrant = Entrant(account, account)
    amendment = Amendment(
        time=datetime.now(UTC), reason=order.reason, entrant=entrant, rerun=rerun_id
    )
    hand_ins = dict(stored.hand_ins or {})
    is_late = entrant not in tournament.terms.entrants
    if entrant.name in stored.submitted or (is_late and stored.submitted):
        hand_ins[entrant.name], is_later = await _hand_in(
            transaction, stored, entrant, order.version
        )
        amendment = replace(amendment, hand_in=hand_ins[entrant.name], is_later_version=is_later)
    elif order.version is not None:
        raise no_versions(entrant.name)
    stored.amendments.append(amendment)
    scheduler = rerun_scheduler(tournament, stored.scheduler, stored.amendments)
    return StoredTournament(scheduler, amendment.time, submitted=list(hand_ins), hand_ins=hand_ins)


async def _hand_in(
    transaction: Transaction, stored: StoredTournament, entrant: Entrant, version: int | None
) -> tuple[HandIn, bool]:
    """Return the version to play, and whether it is later than the one that was marked."""
    game, start = stored.scheduler.terms.game, datetime.fromtimestamp(stored.started, UTC)
    held = (stored.hand_ins or {}).get(entrant.name)
    if held is None or held.version is None:  # an extension may have been granted since
        held = (await held_version(transaction, game, entrant.player, "deadline", start)).hand_in
    versions = (await StoredHandIns.load(transaction, game, entrant.player)).versions
    accepted = {each.version: each for each in versions if each.state == "accepted"}
    chosen = accepted.get(held.version or 0 if version is None else version)
    if chosen is None:
        missing = "at the deadline" if version is None else f"with the number {version}"
        raise ParlourError(
            ErrorCode.UNKNOWN_SUBMISSION,
            f"{entrant.name} had no accepted version {missing}; --version can name "
            f"{', '.join(map(str, accepted)) or 'none yet'}",
        )
    return HandIn(chosen.version), chosen.version != held.version or chosen.submitted > start
