"""What handed-in bots printed. Logs of faults have their own list, so they are kept longer."""

import re
import zlib
from collections.abc import Collection
from typing import Final

import msgspec

from parlour import ErrorCode, ParlourError
from parlour._store.stored_files import delete_file, load_file, put_file
from parlour._store.stored_games import SEALED, load_summaries, with_result
from parlour._store.transaction import Transaction
from parlour._text import printable
from parlour.messages.accounts import Student
from parlour.messages.submissions import MAX_KEPT_LOGS, LogFound, LoggedGame, LogsListed, OwnResult
from parlour_course.assignments.finding import Found, assignments_in
from parlour_course.assignments.teams import load_team
from parlour_course.audience import Audience
from parlour_course.class_lists.enrolment import Students
from parlour_course.courses.access import own_courses
from parlour_course.courses.stored import load_class
from parlour_course.courses.students import find_student
from parlour_course.hand_ins.finding import is_own, own_account, subject_in
from parlour_course.hand_ins.stored import log_file, log_keys

MAX_LOG_CHARACTERS: Final = 16 << 10

_TRIAL: Final = re.compile(r"trial-(.+)-(\d{1,6})")
_games: Final = msgspec.json.Decoder(LoggedGame)


def keep_text(transaction: Transaction, file: str, text: str) -> None:
    """A long log loses its middle, since a traceback is at its end."""
    if len(text) > MAX_LOG_CHARACTERS:
        quarter = MAX_LOG_CHARACTERS // 4
        text = f"{text[:quarter]}\n(…)\n{text[-3 * quarter :]}"
    put_file(transaction, file, zlib.compress(text.encode()))


async def keep_log(transaction: Transaction, owner: str, game: LoggedGame, text: str) -> None:
    keys = log_keys(owner)
    key = keys.faults if game.fault else keys.games
    for stored in await transaction.store.redis.lrange(key, MAX_KEPT_LOGS - 1, -1):
        delete_file(transaction, log_file(owner, _games.decode(stored).game_id))
        transaction.run("LREM", key, -1, stored)
    transaction.run("LPUSH", key, msgspec.json.encode(game))
    keep_text(transaction, log_file(owner, game.game_id), text)


async def delete_logs(
    transaction: Transaction, owner: str, assignment_ids: Collection[str] | None = None
) -> None:
    """Delete an account's logs of the games of these assignments, or of all."""
    for key in log_keys(owner):
        for stored in await transaction.store.redis.lrange(key, 0, -1):
            game = _games.decode(stored)
            if assignment_ids is None or game.of_assignment in assignment_ids:
                delete_file(transaction, log_file(owner, game.game_id))
                transaction.run("LREM", key, 1, stored)


async def list_logs(
    transaction: Transaction, sender: str, typed: str | None, limit: int
) -> LogsListed:
    """Staff see a student's logs only for the assignments of their own courses."""
    redis, known = transaction.store.redis, await _assignments(transaction, sender, typed)
    keys = log_keys(owner := await _owner(transaction, sender, typed))
    reading = redis.pipeline().lrange(keys.games, 0, limit - 1)
    reading.lrange(keys.faults, 0, limit - 1)
    games = [_games.decode(data) for stored in await reading.execute() for data in stored]
    sealed = await redis.smismember(SEALED, [game.game_id for game in games]) if games else []
    shown = [
        game
        for game, is_sealed in zip(games, sealed, strict=True)
        if (found := known.get(game.of_assignment)) and (found.access.is_staff or not is_sealed)
    ]
    shown.sort(key=lambda game: game.ended, reverse=True)
    return LogsListed(games=shown, results=await _results(transaction, sender, owner, shown))


async def _results(
    transaction: Transaction, sender: str, owner: str, games: list[LoggedGame]
) -> dict[str, OwnResult]:
    store, results = transaction.store, {}
    audience = await Audience.load(store, sender)
    for game, is_sealed in await load_summaries(store, [game.game_id for game in games]):
        if game is None or is_sealed or not (seen := await audience.view(game, sees_others=False)):
            continue
        team = await load_team(transaction, game.assignment_id, owner)
        own = team.members if team else [owner]
        seat = next((seat for seat, name in enumerate(game.players) if name in own), None)
        if seat is not None and (result := (await with_result(store, game)).result):
            opponents = [name for other, name in enumerate(seen.players) if other != seat]
            results[game.id] = OwnResult(result.seats[seat], opponents)
    return results


async def find_log(
    transaction: Transaction, sender: str, typed: str | None, log_id: str
) -> LogFound:
    store, known, file = transaction.store, await _assignments(transaction, sender, typed), None
    if (trial := _TRIAL.fullmatch(log_id)) and trial[1] in known:
        work = (await subject_in(transaction, known[trial[1]], typed)).work
        holder, number = work.place(int(trial[2]))
        file = holder.trial_log(number)
    elif not trial:
        [(game, is_sealed)] = await load_summaries(store, [log_id])
        found = known.get(game.assignment_id or game.game) if game else None
        if found and (found.access.is_staff or not is_sealed):
            file = log_file(await _owner(transaction, sender, typed), log_id)
    if file is None or (stored := await load_file(store, file)) is None:
        message = f"{printable(typed or sender)} has no open log of '{printable(log_id)}'"
        raise ParlourError(ErrorCode.UNKNOWN_RECORD, message)
    return LogFound(text=zlib.decompress(stored).decode())


async def _assignments(
    transaction: Transaction, sender: str, typed: str | None
) -> dict[str, Found]:
    """Return, by id, the assignments for which the sender may see this account's logs."""
    courses = await own_courses(transaction, sender)
    if not is_own(sender, typed) and not (courses := [each for each in courses if each.is_staff]):
        raise ParlourError(ErrorCode.FORBIDDEN, "only the course's staff may do that")
    return {found.stored.id: found for found in await assignments_in(transaction, courses)}


async def _owner(transaction: Transaction, sender: str, typed: str | None) -> str:
    if typed is None or is_own(sender, typed):
        return await own_account(transaction, sender)
    students: dict[str, Student] = {}
    for access in await own_courses(transaction, sender):
        if access.is_staff:
            class_list = await load_class(transaction, access.course)
            students |= class_list.students | class_list.left
    return find_student(Students(students), typed)
