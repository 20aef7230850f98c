"""Writing a whole course to a folder, in files that need no Parlour to read.

course.json, students.csv      the course with its staff; the students, also those who have left
games.jsonl                    the record of every game of its ladders and contests
tournaments/ID/                standings.json, the marks.csv that were published, and for a
                               marking its own games.jsonl
assignments/NAME/              terms.json and history.csv
assignments/NAME/STUDENT/      hand-ins.json, and VERSION.zip and VERSION.log for each version
logs/STUDENT/GAME.log          what their bot printed in its latest games and faults
"""

from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from parlour import ParlourError
from parlour._remote.event_loop import run_client
from parlour._remote.marked_games import tournament_games
from parlour._remote.records import download_records
from parlour._remote.submitting import Which, download_zip, hand_ins_of
from parlour._system.batches import in_batches
from parlour._text.spreadsheet import to_csv
from parlour.client import Session
from parlour.messages import arena, submissions
from parlour.messages.arena import ARENA
from parlour.messages.courses import ClassFound, GetClass
from parlour.messages.marks import GetMarks, MarksFound
from parlour.messages.submissions import RUNNER
from parlour_course.marks.text import marks_csv
from parlour_ops.files.outputs import file_stem


def export_course(url: str, name: str, folder: Path) -> None:
    async def export() -> None:
        async with Session(url, inbox=False) as session:
            found = await session.request(GetClass(course=name), ClassFound, to=RUNNER)
            await _Export(session, found, folder).write_all()

    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    run_client(export())


class _Export:
    def __init__(self, session: Session, found: ClassFound, folder: Path) -> None:
        self._session, self._found, self._folder = session, found, folder
        self._everyone = found.students | found.left

    async def write_all(self) -> None:
        found, session = self._found, self._session
        self._write("course.json", found.course)
        rows = (
            [account, who.name, who.id, who.email, who.section, account in found.left]
            for account, who in self._everyone.items()
        )
        headings = ["account", "name", "id", "email", "section", "has_left"]
        self._write("students.csv", to_csv([headings, *rows]))
        asked = submissions.ListAssignments(course=found.course.name)
        listed = await session.request(asked, submissions.AssignmentsListed, to=RUNNER)
        for terms, _ in listed.assignments:
            await self._write_assignment(terms)
        request = arena.ListTournaments(course=found.course.name)
        for each in (await session.request(request, arena.TournamentsListed, to=ARENA)).tournaments:
            await self._write_tournament(each)
        await self._write_games()

    async def _write_assignment(self, terms: submissions.Assignment) -> None:
        session, folder = self._session, f"assignments/{file_stem(terms.title)}"
        which = Which(course=terms.course, assignment=terms.title)
        self._write(f"{folder}/terms.json", terms)
        asked = submissions.GetHistory(**which)
        entries = (await session.request(asked, submissions.HistoryFound, to=RUNNER)).entries
        rows = ([each.time.isoformat(), each.by, each.student, each.text] for each in entries)
        self._write(f"{folder}/history.csv", to_csv([["time", "by", "student", "what"], *rows]))

        async def write_hand_ins(account: str) -> None:
            own, path = await hand_ins_of(session, which, account), f"{folder}/{file_stem(account)}"
            self._write(f"{path}/hand-ins.json", own)
            for number in (each.version for each in own.versions):
                data = await download_zip(session, which, number, account)
                self._write(f"{path}/{number}.zip", data)
                await self._write_log(f"{path}/{number}.log", account, f"{own.trial_log}{number}")

        await in_batches(write_hand_ins, list(self._everyone))

    async def _write_tournament(self, tournament: arena.Tournament) -> None:
        folder, asked = f"tournaments/{tournament.id}", arena.GetStandings(tournament=tournament.id)
        found = await self._session.request(asked, arena.StandingsFound, to=ARENA, timeout=120)
        self._write(f"{folder}/standings.json", found.standings)
        if tournament.terms.method == "alone":
            ids = [game.summary.id async for game in tournament_games(self._session, tournament.id)]
            await self._write_records(f"{folder}/games.jsonl", ids)
        if tournament.has_marks:
            request = GetMarks(tournament=tournament.id)
            marks = await self._session.request(request, MarksFound, to=ARENA, timeout=120)
            self._write(f"{folder}/marks.csv", marks_csv(marks.published, self._everyone))

    async def _write_games(self) -> None:
        course_id = self._found.course.id
        ids = [game.id async for game in self._session.games() if game.course_id == course_id]
        await self._write_records("games.jsonl", ids)
        await in_batches(partial(self._write_game_logs, set(ids)), list(self._everyone))

    async def _write_game_logs(self, game_ids: set[str], account: str) -> None:
        asked = submissions.ListLogs(owner=account, limit=submissions.MAX_KEPT_LOGS)
        listed = await self._session.request(asked, submissions.LogsListed, to=RUNNER)
        for game_id in game_ids & {game.game_id for game in listed.games}:
            await self._write_log(f"logs/{file_stem(account)}/{game_id}.log", account, game_id)

    async def _write_records(self, name: str, game_ids: list[str]) -> None:
        with (self._folder / name).open("wb") as file:
            async for record in download_records(self._session, game_ids):
                file.write(record.to_json() + b"\n")

    async def _write_log(self, name: str, account: str, log_id: str) -> None:
        with suppress(ParlourError):  # only the latest logs are kept, and only of handed-in bots
            asked = submissions.GetLog(game_id=log_id, owner=account)
            self._write(
                name, (await self._session.request(asked, submissions.LogFound, to=RUNNER)).text
            )

    def _write(self, name: str, content: str | bytes | msgspec.Struct) -> None:
        path = self._folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, msgspec.Struct):
            content = msgspec.json.format(msgspec.json.encode(content))
        path.write_bytes(content.encode() if isinstance(content, str) else content)
