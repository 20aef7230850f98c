"""Passes each request that the runner takes about courses to the module that answers it."""

from parlour import ErrorCode
from parlour._amqp.bus import Delivery
from parlour._protocol.names import account_of
from parlour._store.privacy import load_privacy, require_admitted, require_results
from parlour._store.stored_accounts import require_operator
from parlour._store.stored_erasures import scrub_owed_since
from parlour._store.transaction import Transaction
from parlour.messages import Done, Error, Reply, submissions
from parlour.messages.courses import CourseCommand
from parlour_course import ladder
from parlour_course.assignments.finding import Found, assignment_to_set, find_assignment
from parlour_course.assignments.stored import load_assignment
from parlour_course.hand_ins import logs
from parlour_course.hand_ins.finding import subject_in
from parlour_course.hand_ins.taking import take_hand_in
from parlour_course.measured_games import MeasuredGames
from parlour_course.requests import courses, hand_ins
from parlour_course.requests.assignments import (
    remove_assignment,
    report_import,
    set_assignment,
    set_teams,
)


async def answer(
    delivery: Delivery,
    request: submissions.SubmissionCommand | CourseCommand,
    transaction: Transaction,
) -> Reply:
    """Return the reply to a request. The caller gives the reply its id."""
    if isinstance(request, submissions.HandInCommand):
        return await take_hand_in(delivery, request, transaction)
    sender = account_of(delivery.sender)
    require_admitted(await load_privacy(transaction.store), sender)
    if isinstance(request, CourseCommand):
        return await courses.answer(transaction, sender, request)
    match request:
        case submissions.AwaitErasures():
            require_operator(sender)
            if await scrub_owed_since(transaction.store):
                message = "the hall has yet to rewrite its files"
                return Error(code=ErrorCode.BUSY, message=message, retry_after=0.3)
            return Done()
        case submissions.SetAssignment():
            return await set_assignment(transaction, sender, request.assignment)
        case submissions.GetAssignment(may_be_new=True):
            found = await assignment_to_set(transaction, sender, request)
            is_new = await load_assignment(transaction, found.stored.id) is None
            return submissions.AssignmentFound(assignment=found.terms, is_new=is_new)
        case submissions.ListAssignments():
            return await hand_ins.list_assignments(transaction, sender, request.course)
        case submissions.ListLogs():
            return await logs.list_logs(transaction, sender, request.owner, request.limit)
        case submissions.GetLog():
            game = await MeasuredGames(transaction.store, sender).find(request.game_id)
            if game and game.log is not None:
                return submissions.LogFound(text=game.log)
            return await logs.find_log(transaction, sender, request.owner, request.game_id)
    found = await find_assignment(transaction, sender, request)
    return await _answer_about(transaction, found, request)


async def _answer_about(
    transaction: Transaction, found: Found, request: submissions.AssignmentRequest
) -> Reply:
    match request:
        case submissions.GetLadder():
            if not found.access.is_staff:
                require_results(await load_privacy(transaction.store), found.access.account)
            return await ladder.find_ladder(transaction, found)
        case submissions.ListHandIns():
            return await hand_ins.list_class(transaction, found)
        case submissions.SetTeams():
            await set_teams(transaction, found, request)
            return Done()
        case submissions.ReportImport():
            await report_import(transaction, found, request)
            return Done()
        case submissions.RemoveAssignment():
            await remove_assignment(transaction, found)
        case submissions.GetHistory():
            return await hand_ins.find_history(transaction, found, request.owner)
        case submissions.StudentRequest():
            subject = await subject_in(transaction, found, request.owner)
            return await hand_ins.answer_about_student(transaction, subject, request)
    return submissions.AssignmentFound(assignment=found.terms)
