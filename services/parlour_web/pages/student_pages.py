"""A student's own pages: hand-ins, logs and marks. Staff may see any student's."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Final
from urllib.parse import quote

from aiohttp import web
from yarl import URL

from parlour import ErrorCode, ParlourError, game_names
from parlour._parsing.moments import time_zone
from parlour._protocol.names import OPERATOR, house_bot_of
from parlour._remote.marked_games import marked_games
from parlour._remote.submitting import await_trial, download_zip
from parlour.messages import arena, submissions
from parlour.messages.arena import ARENA
from parlour.messages.courses import Course, CoursesListed, ListCourses
from parlour.messages.marks import GetMarks, MarksFound
from parlour.messages.submissions import HAND_INS, RUNNER
from parlour_course.hand_ins.stored import trial_prefix
from parlour_web.gateway.uploads import Arrival, Uploads
from parlour_web.gateway.viewers import Viewers
from parlour_web.pages.addresses import which_of
from parlour_web.pages.form_pages import Answer, form_page
from parlour_web.pages.forms import Fields, Forms, number, send_form
from parlour_web.pages.student_changes import StudentChanges

TRIAL_SECONDS: Final = 20
"""How long an upload waits for its verdict, before the page shows it as waiting."""
HOME_SECONDS: Final = 2
CHART_SIZE: Final = 600, 120


class StudentPages:
    def __init__(self, viewers: Viewers) -> None:
        self._viewers = viewers
        self._uploads = Uploads()

    def routes(self, forms: Forms) -> list[web.RouteDef]:
        changes = StudentChanges(self._viewers)
        return [
            web.get("/home", self._home),
            web.get("/submissions", self._assignments),
            *forms.routes(
                "/submissions/{name}",
                self._hand_ins,
                upload=self._upload,
                activate=self._activate,
                extension=changes.extend,
                time=changes.set_time,
                override=changes.override,
            ),
            web.get(r"/submissions/{name}/{version:\d{1,6}}.zip", self._download),
            web.get(r"/logs/{id:[\w-]{1,64}}", self._log),
            web.get(r"/marks/{id:\w{1,64}}", self._mark),
        ]

    async def _home(self, request: web.Request) -> web.Response:
        """Send someone who has just signed in to their assignments if they are in a class."""
        viewer, courses = await self._viewers.signed_in(request), list[Course]()
        with suppress(ParlourError, TimeoutError):
            async with asyncio.timeout(HOME_SECONDS):
                courses = (await viewer.request(ListCourses(), CoursesListed, RUNNER)).courses
        is_in_class = any(not (each.is_for_everyone or each.is_archived) for each in courses)
        otherwise = "/accounts" if viewer.name == OPERATOR else "/"
        raise web.HTTPSeeOther("/submissions" if is_in_class else otherwise)

    async def _assignments(self, request: web.Request) -> web.Response:
        viewer = await self._viewers.signed_in(request)
        if viewer.name == OPERATOR:
            raise web.HTTPSeeOther("/operator")
        courses = (await viewer.request(ListCourses(), CoursesListed, RUNNER)).courses
        asked = submissions.ListAssignments()
        listed = (await viewer.request(asked, submissions.AssignmentsListed, RUNNER)).assignments
        staffed = {course.name for course in courses if viewer.name in course.staff}
        is_open = len(courses) == 1 and (courses[0].is_for_everyone or not listed)
        taken = {terms.game for terms, _ in listed}
        return form_page(
            request,
            viewer.masthead,
            "assignments.html",
            "Hand-ins",
            own=[(terms, own) for terms, own in listed if terms.course not in staffed],
            staffed=[terms for terms, _ in listed if terms.course in staffed],
            games=[game for game in game_names() if is_open and game not in taken],
        )

    async def _hand_ins(self, request: web.Request, answer: Answer | None) -> web.Response:
        viewer, which = await self._viewers.signed_in(request), which_of(request)
        asked = submissions.GetHandIns(owner=request.query.get("student"), **which)
        found = await viewer.request(asked, submissions.HandInsFound, RUNNER)
        own, terms = found.hand_ins, found.assignment
        student, history = None if own.owner == viewer.name else own.owner, []
        if student:
            changes = submissions.GetHistory(owner=student, **which)
            history = (await viewer.request(changes, submissions.HistoryFound, RUNNER)).entries
        logs = submissions.ListLogs(owner=student)
        logged = await viewer.request(logs, submissions.LogsListed, RUNNER)
        return form_page(
            request,
            viewer.masthead,
            "hand_ins.html",
            f"{terms.title}: {own.owner}",
            answer,
            own=own,
            terms=terms,
            student=student,
            history=history,
            zone=time_zone(terms.timezone),
            played=[
                each for each in logged.games if trial_prefix(each.of_assignment) == own.trial_log
            ],
            results=logged.results,
            result_text=_result_text,
            opponents_text=_opponents_text,
            chart=_chart(own.ratings),
            query=URL().with_query({"student": student} if student else {}),
        )

    async def _upload(self, request: web.Request, _: Fields) -> Answer:
        arrival, owner = Arrival(request), request.query.get("student")
        viewer, which = await self._viewers.signed_in(request), which_of(request)
        async with viewer.held():
            try:
                version = await self._uploads.hand_in(request, arrival, viewer, which)
            except ParlourError as error:
                if error.code != ErrorCode.LATE:
                    raise
                message = f"{error.message}. To hand it in all the same, choose it again"
                raise ParlourError(error.code, message) from None
            with suppress(TimeoutError, ParlourError):  # it is handed in, whatever happens here
                await asyncio.wait_for(await_trial(viewer, which, version, owner), TRIAL_SECONDS)
        return Answer(
            f"The hall has stored your hand-in as version {version}, "
            "with the time at which it arrived."
        )

    async def _activate(self, request: web.Request, fields: Fields) -> Answer:
        viewer, owner = await self._viewers.signed_in(request), request.query.get("student")
        version = number(fields, "version", "the version", int)
        order = submissions.ActivateSubmission(version=version, owner=owner, **which_of(request))
        await send_form(viewer, order, submissions.HandInsFound, HAND_INS)
        return Answer(f"Version {version} is active.")

    async def _download(self, request: web.Request) -> web.Response:
        viewer, version = await self._viewers.signed_in(request), int(request.match_info["version"])
        data = await download_zip(viewer, which_of(request), version, request.query.get("student"))
        file_name = quote(f"{request.match_info['name']}-{version}.zip", safe="")
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{file_name}"}
        return web.Response(body=data, content_type="application/zip", headers=headers)

    async def _log(self, request: web.Request) -> web.Response:
        viewer, owner = await self._viewers.signed_in(request), request.query.get("student")
        asked = submissions.GetLog(game_id=request.match_info["id"], owner=owner)
        found = await viewer.request(asked, submissions.LogFound, RUNNER)
        return web.Response(text=found.text or "The bot printed nothing.")

    async def _mark(self, request: web.Request) -> web.Response:
        viewer, tournament = await self._viewers.signed_in(request), request.match_info["id"]
        found = await viewer.request(GetMarks(tournament=tournament), MarksFound, ARENA)
        wanted = request.query.get("student", viewer.name)
        if (mark := next((entry for entry in found.marks if entry.player == wanted), None)) is None:
            raise ParlourError(ErrorCode.UNKNOWN_RECORD, "you have no such mark")
        asked = arena.GetTournament(tournament=tournament)
        named = await viewer.request(asked, arena.TournamentFound, ARENA)
        title, games = named.tournament.terms.name, await marked_games(viewer, mark)
        return form_page(
            request, viewer.masthead, "mark.html", title, mark=mark, games=games, address=""
        )


def _result_text(result: submissions.OwnResult) -> str:
    seat = result.seat
    if seat.outcome is None or seat.score is None:
        return "Forfeited" if seat.outcome else "Not counted"
    outcome = {"win": "Won", "tie": "Tied"}.get(seat.outcome, "Lost")
    return f"{outcome}: place {seat.place} of {len(result.opponents) + 1}, score {seat.score:g}"


def _opponents_text(result: submissions.OwnResult) -> str:
    names = Counter(
        f"the house's {bot}" if (bot := house_bot_of(name)) else name for name in result.opponents
    )
    return ", ".join(
        f"{name} ({count} seats)" if count > 1 else name for name, count in names.items()
    )


def _chart(points: Sequence[submissions.RatingPoint]) -> dict[int, str]:
    """Return the points of an SVG line for each version's ratings."""
    (width, height), lines = CHART_SIZE, dict[int, str]()
    ratings = [point.rating for point in points]
    low, high = min(ratings, default=0), max(ratings, default=0)
    for at, point in enumerate(points):
        x, y = at / max(1, len(points) - 1), (high - point.rating) / (high - low or 1)
        lines[point.version] = f"{lines.get(point.version, '')} {x * width:.1f},{y * height:.1f}"
    return lines
