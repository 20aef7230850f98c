"""What the runner answers about hand-ins. Only their owner and the operator reach them."""

import msgspec
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError, find_game
from parlour._amqp.bus import Delivery
from parlour._bots.sandbox.limits import Limits
from parlour._protocol.names import account_of
from parlour._store.privacy import load_privacy, require_admitted, require_results
from parlour._store.stored_accounts import all_accounts, require_operator
from parlour._store.stored_erasures import scrub_owed_since
from parlour._store.stored_files import load_file
from parlour._store.transaction import Transaction
from parlour.messages import Done, Error, Reply, submissions
from parlour_course import ladder
from parlour_course.hand_ins import logs
from parlour_course.hand_ins.stored import StoredHandIns, load_assignment, save_assignment
from parlour_course.hand_ins.taking import find_owner, own_hand_ins, take_hand_in


async def answer(
    delivery: Delivery, request: submissions.SubmissionCommand, transaction: Transaction
) -> Reply:
    """Return the reply to a request. The caller gives the reply its id."""
    if isinstance(request, submissions.HandInCommand):
        return await take_hand_in(delivery, request, transaction)
    sender = account_of(delivery.sender)
    if isinstance(
        request, submissions.AwaitErasures | submissions.SetAssignment | submissions.ListHandIns
    ):
        require_operator(sender)
    match request:
        case submissions.AwaitErasures():
            if await scrub_owed_since(transaction.store):
                message = "the hall has yet to rewrite its files"
                return Error(code=ErrorCode.BUSY, message=message, retry_after=0.3)
            return Done()
        case submissions.GetAssignment():
            require_admitted(await load_privacy(transaction.store), sender)
            game = find_game(request.game).name
            return submissions.AssignmentFound(assignment=await load_assignment(transaction, game))
        case submissions.SetAssignment():
            assignment = _checked(request.assignment)
            save_assignment(transaction, assignment)
            return submissions.AssignmentFound(assignment=assignment)
        case submissions.GetLadder():
            require_results(await load_privacy(transaction.store), sender)
            return await ladder.find_ladder(transaction.store, find_game(request.game).name)
        case submissions.ListHandIns():
            return await _list(transaction, find_game(request.game).name)
    if isinstance(request, submissions.ListLogs | submissions.GetLog):
        owner = await find_owner(transaction, sender, request.owner)
        if isinstance(request, submissions.ListLogs):
            return await logs.list_logs(transaction.store, sender, owner)
        return await logs.find_log(transaction.store, sender, owner, request.game_id)
    stored = await own_hand_ins(transaction, sender, request.game, request.owner)
    match request:
        case submissions.DownloadPart():
            return await _download(transaction, stored, request)
        case submissions.ExtendDeadline():
            require_operator(sender)
            stored.extension = request.deadline
            stored.save(transaction)
    assignment = await load_assignment(transaction, stored.game)
    return submissions.HandInsFound(hand_ins=stored.public(assignment))


def _checked(assignment: submissions.Assignment) -> submissions.Assignment:
    game = find_game(assignment.game)
    game.start(game.read_players(assignment.players), game.read_options(assignment.options))
    try:
        if unknown := assignment.limits.keys() - Limits.__annotations__.keys():
            raise msgspec.ValidationError(f"there is no limit {min(unknown)!r}")
        msgspec.convert(assignment.limits, Limits).require_packages()
    except msgspec.ValidationError as error:
        raise ParlourError(ErrorCode.MALFORMED, f"limits: {error}") from None
    return replace(assignment, game=game.name)


async def _download(
    transaction: Transaction, stored: StoredHandIns, request: submissions.DownloadPart
) -> submissions.PartFound:
    names = stored.parts(stored.version(request.version).version)[request.number :]
    data = await load_file(transaction.store, names[0]) if names else None
    return submissions.PartFound(data=data or b"")


async def _list(transaction: Transaction, game: str) -> submissions.HandInsListed:
    assignment = await load_assignment(transaction, game)
    everyone, listed = await StoredHandIns.load_all(transaction.store, game), []
    for account in await all_accounts(transaction.store):
        whole = everyone.get(account.name, StoredHandIns(game, account.name)).public(assignment)
        wanted = whole.active, len(whole.versions)  # the active version, and the latest
        shown = [entry for entry in whole.versions if entry.version in wanted]
        listed.append(replace(whole, versions=shown, ratings=whole.ratings[-1:]))
    listed.sort(key=lambda entry: entry.owner.casefold())
    return submissions.HandInsListed(hand_ins=listed)
