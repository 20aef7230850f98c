"""What the arena does to a hall's markings. The runners play their blocks."""

import asyncio
from datetime import UTC, datetime
from typing import Final

import msgspec
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import is_player
from parlour._store.stored_jobs import RunnerJob, all_jobs, queue_job
from parlour._store.transaction import Transaction
from parlour.messages import arena
from parlour.messages.arena import Amendment, Entrant
from parlour_arena.marking import steps
from parlour_arena.schedule.house_version import changed_house_bots, require_same_house_bots
from parlour_arena.schedule.terms import checked
from parlour_arena.standings.amendments import find_entrant, require_amendable
from parlour_course.assignments.finding import Found
from parlour_course.assignments.stored import load_assignment
from parlour_course.courses.access import Access
from parlour_course.hand_ins.finding import subject_in
from parlour_course.hand_ins.played import Belonging, appealed, awaits_trial, hand_in_of
from parlour_course.hand_ins.work import Work, arrival
from parlour_course.marks import stored
from parlour_course.marks.plan import Marking, first_unseen_list
from parlour_course.marks.scheme import check_scheme, scheme_fault

MAX_JOBS: Final = 64
"""The most blocks that a marking has with the runners. More are given once half are done."""


async def open_marking(
    transaction: Transaction, order: arena.OpenTournament, new_id: str, belonging: Belonging
) -> Marking:
    """Begin a marking, or bring the assignment's marking of the same name up to date."""
    terms, assignment = (
        checked(order.terms),
        await load_assignment(transaction, belonging.assignment_id),
    )
    accounts = {entrant.name for entrant in terms.entrants if is_player(entrant.player)}
    if order.scheme is None or assignment is None or accounts != set(order.submitted):
        raise scheme_fault(
            "measuring each bot alone takes a scheme, and hand-ins from all accounts"
        )
    check_scheme(order.scheme, [entrant.name for entrant in terms.entrants])
    known = (await transaction.store.decoded(stored.MARKINGS, Marking)).values()
    same = (
        each.id
        for each in known
        if (each.assignment_id, each.terms.name) == (assignment.id, terms.name)
    )
    marking_id = next(same, new_id)
    if marking_id == new_id and any(
        each.id == new_id and each.assignment_id != assignment.id for each in known
    ):
        raise ParlourError(
            ErrorCode.CHANGED, "that request's id has been used; send it with another"
        )
    old = await stored.load_marking(transaction, marking_id)
    limits = assignment.terms.limits
    marking = steps.planned(old, marking_id, terms, order.scheme, order.seed, limits)
    marking.course_id, marking.assignment_id, marking.teams = belonging
    marking.unsettled = list(order.submitted)
    return marking


async def rerun_entrant(
    transaction: Transaction,
    access: Access | None,
    marking: Marking,
    order: arena.RerunEntrant,
    rerun_id: str,
) -> None:
    """Measure the version of one entrant that counts now, under the others' conditions."""
    if any(amendment.rerun == rerun_id for amendment in marking.amendments):
        return  # the request was sent twice
    require_amendable(marking.public(set()), marking.amendments)
    require_same_house_bots(marking.terms, marking.conditions[-1].house_version)
    assignment, entrants = (
        await load_assignment(transaction, marking.assignment_id),
        marking.terms.entrants,
    )
    if access is None or assignment is None:
        raise ParlourError(ErrorCode.UNKNOWN_COURSE, "the marking's course has been erased")
    named = find_entrant(entrants, order.entrant)
    typed = named.player if named and named.name not in marking.teams else order.entrant
    subject = await subject_in(transaction, Found(access, assignment), typed)
    work, account = subject.work, subject.student.account
    own = (each for each in entrants if each.player in work.members or each.name == work.team)
    entrant = next(own, Entrant(work.team or account, account))
    hand_in = await appealed(transaction, subject, order.version)
    marking.terms = checked(
        replace(marking.terms, entrants=list(dict.fromkeys([*entrants, entrant])))
    )
    marking.teams = tuple(filter(None, {*marking.teams, work.team}))
    marking.amendments.append(
        Amendment(
            time=datetime.now(UTC),
            reason=order.reason,
            entrant=entrant,
            hand_in=hand_in,
            rerun=rerun_id,
        )
    )
    marking.unsettled = [entrant.name]
    steps.reopen(marking)


async def steer(transaction: Transaction, marking: Marking, order: arena.ArenaOrder) -> None:
    """Carry out an order to void a game, or to start, pause or cancel."""
    if isinstance(order, arena.VoidGame):
        require_amendable(marking.public(set()), marking.amendments)
        steps.void(marking, order.game_id, order.reason)
    elif marking.has_ended:
        raise ParlourError(ErrorCode.HAS_ENDED, f"the tournament is {marking.state}")
    elif isinstance(order, arena.StartTournament):
        require_same_house_bots(marking.terms, marking.conditions[-1].house_version)
        marking.state = "waiting"
    else:
        marking.state = "paused" if isinstance(order, arena.PauseTournament) else "cancelled"
        await stored.drop_jobs(transaction, marking.id)


async def advance(marking_id: str, transaction: Transaction) -> None:
    """Do whatever is due."""
    store, marking = transaction.store, await stored.load_marking(transaction, marking_id)
    if marking is None or marking.state not in ("waiting", "playing"):
        return
    # The jobs are read first, so that a block which ends meanwhile is in one list at least.
    given = {
        job.block.key for job in await all_jobs(store) if job.block and job.marking_id == marking_id
    }
    if marking.state == "playing" and len(given) > MAX_JOBS // 2:
        return
    before, done = msgspec.json.encode(marking), await stored.done_blocks(store, marking_id)
    if changed_house_bots(marking.terms, marking.conditions[-1].house_version):
        marking.state = "paused"
    elif await _settle(transaction, marking):
        marking.state = "playing"
    while marking.state == "playing" and not (missing := marking.missing_blocks(done)):
        runs = [] if marking.stage == "entrants" else marking.runs_of_stage()
        results = await stored.load_results(store, marking_id, marking.block_keys(runs))
        await asyncio.to_thread(steps.finish_stage, marking, results, done)
    if marking.state == "playing":
        wanted = [each for key, each in missing.items() if key not in given]
        for run, block in wanted[: MAX_JOBS - len(given)]:
            job = RunnerJob(
                id=f"{marking_id}/{block.key}",
                assignment_id=marking.assignment_id,
                versions={run.entrant.player: 0} if is_player(run.entrant.player) else {},
                block=block,
                marking_id=marking_id,
            )
            queue_job(transaction, job)
    if msgspec.json.encode(marking) != before:
        stored.save_marking(transaction, marking)


async def _settle(transaction: Transaction, marking: Marking) -> bool:
    """Enter the versions that count. Return False while one that may count awaits its trial."""
    assignment = await load_assignment(transaction, marking.assignment_id)
    unsettled = set(marking.unsettled)
    entrants = [each for each in marking.terms.entrants if each.name in unsettled]
    if not entrants or assignment is None:
        return assignment is not None
    works = await Work.load_all(transaction, assignment, [each.player for each in entrants])
    teams = {work.team: work for work in works.values() if work.team}
    own = {each: teams.get(each.name) or works[each.player] for each in entrants}
    if any(map(awaits_trial, own.values())):
        return False
    shown = await stored.shown_times(transaction.store)
    for entrant, work in own.items():
        hand_in = marking.hand_ins[entrant.name] = hand_in_of(work)
        deal_list = _list_for(marking, work, hand_in.digest, shown) if hand_in.digest else 0
        marking.enter(entrant, hand_in.digest or None, deal_list)
    marking.unsettled = []
    return True


def _list_for(marking: Marking, work: Work, digest: str, shown: dict[str, datetime]) -> int:
    """Return the first list of deals that nobody had been shown when these files first came."""
    came = min(
        min(each.submitted, arrival(each)) for each in work.versions if each.digest == digest
    )
    return first_unseen_list(lambda number: shown.get(marking.fingerprint(number), came) < came)


async def erase_entrant(transaction: Transaction, marking: Marking, name: str, alias: str) -> None:
    """Take a student out with their games. A team stays, and nobody else's mark moves."""

    def is_theirs(entrant: Entrant | None) -> bool:
        return entrant is not None and entrant.player == name and entrant.name not in marking.teams

    def renamed(entrant: Entrant) -> Entrant:
        if entrant.player != name:
            return entrant
        return Entrant(alias if is_theirs(entrant) else entrant.name, alias)

    gone = {run.entrant.name for run in marking.runs if is_theirs(run.entrant)}
    gone |= {entrant.name for entrant in marking.terms.entrants if is_theirs(entrant)}
    kept = {run.key for run in marking.runs if not is_theirs(run.entrant)}
    await stored.delete_blocks(transaction, marking.id, kept)
    entrants = [renamed(each) for each in marking.terms.entrants if not is_theirs(each)]
    marking.terms = replace(marking.terms, entrants=entrants or [Entrant(alias, alias)])
    marking.runs = [replace(run, entrant=renamed(run.entrant)) for run in marking.runs]
    marking.unsettled = [each for each in marking.unsettled if each not in gone]
    marking.amendments = [
        replace(each, entrant=each.entrant and renamed(each.entrant))
        for each in marking.amendments
        if not is_theirs(each.entrant)
    ]
    for by_name in (
        marking.bots,
        marking.current,
        marking.published,
        marking.hand_ins,
        marking.first or {},
    ):
        for each in gone:
            by_name.pop(each, None)
    stored.save_marking(transaction, marking)
