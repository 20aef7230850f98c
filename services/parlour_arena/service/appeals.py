"""A teacher's changes to a hall's finished tournament."""

from datetime import UTC, datetime

from msgspec.structs import replace

from parlour._store.stored_accounts import find_account
from parlour._store.transaction import Transaction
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
from parlour_course.assignments.finding import Found
from parlour_course.assignments.stored import load_assignment
from parlour_course.courses.access import Access
from parlour_course.hand_ins.finding import subject_in
from parlour_course.hand_ins.played import appealed


def void_game(stored: StoredTournament, order: VoidGame, presence: Presence) -> None:
    tournament, tables = stored.public(presence), stored.scheduler.schedule.games_per_deal
    if amendment := voiding(tournament, stored.amendments, tables, order.game_id, order.reason):
        stored.amendments.append(amendment)


async def rerun_entrant(
    transaction: Transaction,
    access: Access | None,
    stored: StoredTournament,
    order: RerunEntrant,
    rerun_id: str,
    presence: Presence,
) -> StoredTournament:
    """Add the amendment to `stored`, and return the tournament that plays its games."""
    tournament = stored.public(presence)
    require_amendable(tournament, stored.amendments)
    entrants = all_entrants(tournament.terms.entrants, stored.amendments)
    entrant, hand_ins = find_entrant(entrants, order.entrant), dict(stored.hand_ins or {})
    amendment = Amendment(time=datetime.now(UTC), reason=order.reason, rerun=rerun_id)
    assignment = await load_assignment(transaction, stored.assignment_id)
    is_connected = entrant in tournament.terms.entrants and entrant.name not in stored.submitted
    if access and assignment and not is_connected:
        typed = entrant.player if entrant else order.entrant
        subject = await subject_in(transaction, Found(access, assignment), typed)
        work, account = subject.work, subject.student.account
        own = (each for each in entrants if each.player in work.members)
        entrant = entrant or next(own, Entrant(work.team or account, account))
        first = hand_ins.get(entrant.name, HandIn())
        # Format 2 had one deadline for each game, which a later assignment may have moved.
        kept = None if stored.follows_assignment else first.version
        again = hand_ins[entrant.name] = await appealed(transaction, subject, order.version, kept)
        amendment = replace(
            amendment, hand_in=again, is_later_version=again.version != first.version
        )
    elif order.version is not None:
        raise no_versions(order.entrant)
    elif entrant is None:
        account = await find_account(transaction, order.entrant)
        entrant = Entrant(account, account)
    stored.amendments.append(replace(amendment, entrant=entrant))
    return StoredTournament(
        rerun_scheduler(tournament, stored.scheduler, stored.amendments),
        amendment.time,
        submitted=list(hand_ins),
        hand_ins=hand_ins,
        course_id=stored.course_id,
        assignment_id=stored.assignment_id,
        limits=stored.limits,
        is_migrated=True,
    )
