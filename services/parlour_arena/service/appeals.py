"""The operator's changes to a hall's finished tournament."""

from datetime import UTC, datetime

from parlour._store.stored_accounts import find_account
from parlour._store.transaction import Transaction
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.arena import Amendment, Entrant, HandIn, RerunEntrant, VoidGame
from parlour_arena.service.presence import Presence
from parlour_arena.service.stored_tournament import StoredTournament
from parlour_arena.standings.amendments import all_entrants, require_amendable, voiding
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
    """Adds the amendment to `stored`, and returns the tournament that plays its games."""
    require_amendable(stored.public(presence), stored.amendments)
    entrants = all_entrants(stored.scheduler.terms.entrants, stored.amendments)
    wanted = order.entrant.strip().casefold()
    found = [it for it in entrants if wanted in (it.name.casefold(), it.player.casefold())]
    if not found:
        account = await find_account(transaction, order.entrant)
        entrants += (found := [Entrant(account, account)])
    entrant, hand_ins, hand_in, is_later = found[0], dict(stored.hand_ins or {}), None, False
    is_late = entrant not in stored.scheduler.terms.entrants
    if entrant.name in stored.submitted or (is_late and stored.submitted):
        hand_in, is_later = await _hand_in(transaction, stored, entrant, order.version)
        hand_ins[entrant.name] = hand_in
    elif order.version is not None:
        raise ParlourError(ErrorCode.BAD_TOURNAMENT, f"{entrant.name} plays by no submission")
    now, number = datetime.now(UTC), entrants.index(entrant)
    stored.amendments.append(
        Amendment(
            time=now,
            reason=order.reason,
            entrant=entrant,
            hand_in=hand_in,
            is_later_version=is_later,
            rerun=rerun_id,
        )
    )
    scheduler = stored.scheduler.rerun(rerun_id, entrants, number, stored.scheduler.deals)
    return StoredTournament(scheduler, now, submitted=list(hand_ins), hand_ins=hand_ins)


async def _hand_in(
    transaction: Transaction, stored: StoredTournament, entrant: Entrant, version: int | None
) -> tuple[HandIn, bool]:
    """With whether it is another than the one that was held."""
    game, start = stored.scheduler.terms.game, datetime.fromtimestamp(stored.started, UTC)
    held = (stored.hand_ins or {}).get(entrant.name)
    if held is None or held.version is None:  # an extension may have been granted since
        held = (await held_version(transaction, game, entrant.player, "deadline", start)).hand_in
    versions = (await StoredHandIns.load(transaction, game, entrant.player)).versions
    accepted = {it.version: it for it in versions if it.state == "accepted"}
    chosen = accepted.get(held.version or 0 if version is None else version)
    if chosen is None:
        missing = "at the deadline" if version is None else f"with the number {version}"
        raise ParlourError(
            ErrorCode.UNKNOWN_SUBMISSION,
            f"{entrant.name} had no accepted version {missing}; --version can name "
            f"{', '.join(map(str, accepted)) or 'none yet'}",
        )
    return HandIn(chosen.version), chosen.version != held.version or chosen.submitted > start
