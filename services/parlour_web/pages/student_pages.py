"""A student's own pages: hand-ins, logs, marks and the password. Staff may see any student's."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Final
from urllib.parse import quote

from aiohttp import web
from yarl import URL

from parlour import ErrorCode, ParlourError, game_names
from parlour._parsing.moments import time_zone
from parlour._protocol.names import OPERATOR
from parlour._remote.marked_games import marked_games
from parlour._remote.submitting import await_trial, download_zip, hand_ins_of
from parlour.messages import Done, arena, submissions
from parlour.messages.accounts import SetPassword
from parlour.messages.arena import ARENA
from parlour.messages.courses import Course, CoursesListed, ListCourses
from parlour.messages.marks import GetMarks, MarksFound
from parlour.messages.submissions import HAND_INS, RUNNER
from parlour_course.hand_ins.stored import trial_prefix
from parlour_web.gateway.connections import Credentials
from parlour_web.gateway.uploads import Arrival, Uploads
from parlour_web.gateway.viewers import Viewers
from parlour_web.pages.addresses import page_address, which_of
from parlour_web.pages.form_pages import form_fields, form_page

TRIAL_SECONDS: Final = 20
"""How long an upload waits for its verdict, before the page shows it as waiting."""
RUNNER_SECONDS: Final = 5
"""A runner that takes longer than this to answer is taken to be away."""
HOME_SECONDS: Final = 2
CHART_SIZE: Final = 600, 120


class StudentPages:
    def __init__(self, viewers: Viewers) -> None:
        self._viewers = viewers
        self._uploads = Uploads()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/home", self._home),
            web.get("/submissions", self._assignments),
            web.get("/submissions/{name}", self._hand_ins),
            web.post("/submissions/{name}", self._upload),
            web.post(r"/submissions/{name}/{version:\d{1,6}}", self._activate),
            web.get(r"/submissions/{name}/{version:\d{1,6}}.zip", self._download),
            web.get(r"/logs/{id:[\w-]{1,64}}", self._log),
            web.get(r"/marks/{id:\w{1,64}}", self._mark),
            web.get("/password", self._password_form),
            web.post("/password", self._change_password),
        ]

    async def _home(self, request: web.Request) -> web.Response:
        """Send someone who has just signed in to their assignments if they are in a class."""
        viewer, courses = await self._viewers.signed_in(request), list[Course]()
        with suppress(ParlourError, TimeoutError):
            async with asyncio.timeout(HOME_SECONDS):
                courses = (await viewer.request(ListCourses(), CoursesListed, RUNNER)).courses
        is_in_class = any(not (each.is_for_everyone or each.is_archived) for each in courses)
        raise web.HTTPSeeOther("/submissions" if is_in_class else "/")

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
            "assignments.html",
            "Assignments",
            viewer.name,
            own=[(terms, own) for terms, own in listed if terms.course not in staffed],
            staffed=[terms for terms, _ in listed if terms.course in staffed],
            games=[game for game in game_names() if is_open and game not in taken],
        )

    async def _hand_ins(self, request: web.Request) -> web.Response:
        viewer, which = await self._viewers.signed_in(request), which_of(request)
        asked = submissions.GetHandIns(owner=request.query.get("student"), **which)
        found = await viewer.request(asked, submissions.HandInsFound, RUNNER)
        own, terms = found.hand_ins, found.assignment
        student, history = None if own.owner == viewer.name else own.owner, []
        if student:
            changes = submissions.GetHistory(owner=student, **which)
            history = (await viewer.request(changes, submissions.HistoryFound, RUNNER)).entries
        logs = submissions.ListLogs(owner=student)
        logged = (await viewer.request(logs, submissions.LogsListed, RUNNER)).games
        return form_page(
            "hand_ins.html",
            f"{terms.title}: {own.owner}",
            viewer.name,
            own=own,
            terms=terms,
            student=student,
            history=history,
            zone=time_zone(terms.timezone),
            played=[each for each in logged if trial_prefix(each.of_assignment) == own.trial_log],
            chart=_chart(own.ratings),
            query=URL().with_query({"student": student} if student else {}),
        )

    async def _upload(self, request: web.Request) -> web.Response:
        arrival, owner = Arrival(request), request.query.get("student")
        viewer, which = await self._viewers.signed_in(request), which_of(request)
        address = request.rel_url.without_query_params("late")
        async with viewer.held():
            try:
                version = await self._uploads.hand_in(request, arrival, viewer, which)
            except ParlourError as error:
                if error.code != ErrorCode.LATE:
                    raise
                message = f"{error.message}. Open the page again to hand it in all the same"
                raise ParlourError(error.code, message) from None
            with suppress(TimeoutError):
                await asyncio.wait_for(await_trial(viewer, which, version, owner), TRIAL_SECONDS)
            with suppress(TimeoutError):
                await asyncio.wait_for(hand_ins_of(viewer, which, owner), RUNNER_SECONDS)
                raise web.HTTPSeeOther(address)
        # The list of versions needs the runner, and its error would look like a lost hand-in.
        return form_page(
            "handed_in.html", "Handed in", viewer.name, version=version, address=address
        )

    async def _activate(self, request: web.Request) -> web.Response:
        viewer, owner = await self._viewers.signed_in(request), request.query.get("student")
        version = int(request.match_info["version"])
        order = submissions.ActivateSubmission(version=version, owner=owner, **which_of(request))
        found = await viewer.request(order, submissions.HandInsFound, HAND_INS)
        raise web.HTTPSeeOther(page_address("submissions", found.assignment, student=owner))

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
        return form_page("mark.html", title, viewer.name, mark=mark, games=games, address="")

    async def _password_form(self, request: web.Request) -> web.Response:
        viewer = await self._viewers.signed_in(request)
        return form_page("password.html", "Password", viewer.name, is_changed=False)

    async def _change_password(self, request: web.Request) -> web.Response:
        name, fields = (await self._viewers.signed_in(request)).name, await form_fields(request)
        if not 16 <= len(fields.get("new", "")) <= 128:
            raise ParlourError(ErrorCode.MALFORMED, "a password has 16 to 128 characters")
        who = Credentials(name, fields.get("old", ""))
        async with self._viewers.client(request, who) as client:
            await client.request(SetPassword(name=name, password=fields["new"]), Done)
        return form_page("password.html", "Password", name, is_changed=True)


def _chart(points: Sequence[submissions.RatingPoint]) -> dict[int, str]:
    """Return the points of an SVG line for each version's ratings."""
    (width, height), lines = CHART_SIZE, dict[int, str]()
    ratings = [point.rating for point in points]
    low, high = min(ratings, default=0), max(ratings, default=0)
    for number, point in enumerate(points):
        x, y = number / max(1, len(points) - 1), (high - point.rating) / (high - low or 1)
        lines[point.version] = f"{lines.get(point.version, '')} {x * width:.1f},{y * height:.1f}"
    return lines
