"""The operator's changes to a hall's finished tournament."""

from datetime import UTC, datetime

from msgspec.structs import replace

from parlour._store.stored_accounts import find_account
from parlour._store.transaction import Transaction
from parlour.messages.arena import Amendment, Entrant, RerunEntrant, VoidGame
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
from parlour_course.hand_ins.held_version import appealed_version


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
        game, start = tournament.terms.game, datetime.fromtimestamp(stored.started, UTC)
        hand_ins[entrant.name], is_later = await appealed_version(
            transaction, game, entrant, start, hand_ins.get(entrant.name), order.version
        )
        amendment = replace(amendment, hand_in=hand_ins[entrant.name], is_later_version=is_later)
    elif order.version is not None:
        raise no_versions(entrant.name)
    stored.amendments.append(amendment)
    scheduler = rerun_scheduler(tournament, stored.scheduler, stored.amendments)
    return StoredTournament(scheduler, amendment.time, submitted=list(hand_ins), hand_ins=hand_ins)
