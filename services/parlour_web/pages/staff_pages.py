"""The pages of a course's staff, for the weekly work of running a course."""

from typing import Final

from aiohttp import web
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError, find_game, game_names
from parlour._house.bots import default_bot
from parlour._parsing.moments import parse_moment, time_zone
from parlour._protocol.names import OPERATOR, house_player
from parlour._remote.submitting import Which
from parlour.messages import arena, submissions
from parlour.messages.arena import ARENA
from parlour.messages.courses import ClassFound, CoursesListed, GetClass, ListCourses
from parlour.messages.marks import Band, GetMarks, MarksFound, Scheme, SetScheme
from parlour.messages.submissions import RUNNER
from parlour_course.courses.students import in_section, sections_of
from parlour_course.marks.text import change_text, changed_marks, marks_csv
from parlour_web.gateway.account_connection import AccountConnection
from parlour_web.gateway.viewers import Viewers
from parlour_web.pages.addresses import page_address, which_of
from parlour_web.pages.form_pages import Answer, form_page
from parlour_web.pages.forms import Fields, Forms, number, required, send_form
from parlour_web.pages.student_changes import terms_of

_MARK_FIELDS: Final = ("played", "above_random", "level", "above")


class StaffPages:
    """The hall decides what each viewer may do, so these pages only leave out what would fail."""

    def __init__(self, viewers: Viewers) -> None:
        self._viewers = viewers

    def routes(self, forms: Forms) -> list[web.RouteDef]:
        marks = r"/operator/marks/{id:[0-9a-f]{8}}{csv:(\.csv)?}"
        return [
            web.get("/operator", self._assignments),
            *forms.routes(marks, self._marks, publish=self._publish),
            *forms.routes(
                "/operator/{name}", self._class, terms=self._set_terms, tournament=self._start
            ),
        ]

    async def _assignments(self, request: web.Request) -> web.Response:
        viewer = await self._viewers.signed_in(request)
        if not (courses := await staffed_courses(viewer)):
            raise ParlourError(ErrorCode.FORBIDDEN, "this page is for a course's staff")
        asked = submissions.ListAssignments()
        listed = await viewer.request(asked, submissions.AssignmentsListed, RUNNER)
        own = [terms for terms, _ in listed.assignments if terms.course in courses]
        if len(own) == 1:
            raise web.HTTPSeeOther(page_address("operator", own[0]))
        games = [] if own else game_names()
        return form_page(
            request,
            viewer.masthead,
            "assignments.html",
            "Hand-ins",
            own=None,
            staffed=own,
            games=games,
        )

    async def _class(self, request: web.Request, answer: Answer | None) -> web.Response:
        viewer = await self._viewers.signed_in(request)
        listed = await _hand_ins(viewer, which_of(request))
        terms = listed.assignment
        asked = arena.ListTournaments(course=terms.course)
        held = (await viewer.request(asked, arena.TournamentsListed, ARENA)).tournaments
        return form_page(
            request,
            viewer.masthead,
            "class.html",
            terms.title,
            answer,
            terms=terms,
            is_teacher=(await staffed_courses(viewer))[terms.course] != "assistant",
            house_bot=default_bot(find_game(terms.game)),
            students=listed.students,
            sections=sorted(
                {name for who in listed.students.values() for name in sections_of(who)}
            ),
            hand_ins=listed.hand_ins,
            tournaments=[each for each in held if each.assignment in ("", terms.title)],
            zone=time_zone(terms.timezone),
        )

    async def _set_terms(self, request: web.Request, fields: Fields) -> Answer:
        viewer = await self._viewers.signed_in(request)
        terms, deadline = await terms_of(viewer, request), None
        if "remove" not in fields and (terms.deadline or fields.get("deadline")):
            typed = required(fields, "deadline", "the deadline, or press Remove the deadline")
            deadline = parse_moment(typed, zone=terms.timezone)
        wanted = replace(terms, deadline=deadline, ladder="ladder" in fields)
        setting = submissions.SetAssignment(assignment=wanted)
        await viewer.request(setting, submissions.AssignmentFound, RUNNER)
        return Answer("Saved.")

    async def _start(self, request: web.Request, fields: Fields) -> Answer:
        viewer = await self._viewers.signed_in(request)
        opening = _tournament(await _hand_ins(viewer, which_of(request)), fields)
        await send_form(viewer, opening, arena.TournamentFound, ARENA)
        return Answer("The tournament is open. Its marks are here once it has ended.")

    async def _marks(self, request: web.Request, answer: Answer | None) -> web.Response:
        viewer, asked = await self._viewers.signed_in(request), request.match_info["id"]
        held = await viewer.request(
            arena.GetTournament(tournament=asked), arena.TournamentFound, ARENA
        )
        students = {}
        if course := held.tournament.course:
            students = (await viewer.request(GetClass(course=course), ClassFound, RUNNER)).students
        elif viewer.name != OPERATOR:
            raise ParlourError(ErrorCode.FORBIDDEN, "this page is for a course's staff")
        found = await viewer.request(GetMarks(tournament=asked), MarksFound, ARENA)
        if request.match_info["csv"]:
            data = marks_csv(found.marks, students).encode("utf-8-sig")
            return web.Response(body=data, content_type="text/csv")
        changes = changed_marks(found.published, found.marks) if found.is_published else {}
        return form_page(
            request,
            viewer.masthead,
            "marks.html",
            f"Marks for {held.tournament.terms.name}",
            answer,
            found=found,
            students=students,
            tournament=asked,
            changes={account: change_text(*marks) for account, marks in changes.items()},
        )

    async def _publish(self, request: web.Request, fields: Fields) -> Answer:
        viewer, is_published = await self._viewers.signed_in(request), "withdraw" not in fields
        order = SetScheme(tournament=request.match_info["id"], is_published=is_published)
        await viewer.request(order, arena.TournamentFound, ARENA)
        return Answer(
            "Each student sees their mark." if is_published else "The marks are withdrawn."
        )


async def staffed_courses(viewer: AccountConnection) -> dict[str, str]:
    """Return the viewer's role in each course whose staff they are among, by the course's name."""
    courses = (await viewer.request(ListCourses(), CoursesListed, RUNNER)).courses
    if viewer.name == OPERATOR:
        return {course.name: "operator" for course in courses}
    return {each.name: each.staff[viewer.name] for each in courses if viewer.name in each.staff}


async def _hand_ins(viewer: AccountConnection, which: Which) -> submissions.HandInsListed:
    return await viewer.request(submissions.ListHandIns(**which), submissions.HandInsListed, RUNNER)


def _tournament(listed: submissions.HandInsListed, fields: Fields) -> arena.OpenTournament:
    terms, section = listed.assignment, fields.get("section")
    game, entrants = find_game(terms.game), dict[str, arena.Entrant]()
    names = set(in_section(listed.students, section) if section else listed.students)
    for own in (each for each in listed.hand_ins if each.owner in names):
        entrants.setdefault(own.team or own.owner, arena.Entrant(own.team or own.owner, own.owner))
    best = default_bot(game)
    house = [arena.Entrant(bot, house_player(bot)) for bot in dict.fromkeys((best, "random"))]
    played, above_random, level, above = (
        number(fields, key, "each mark", float) for key in _MARK_FIELDS
    )
    bands = [Band(mark=played), Band(mark=above_random, above="random")]
    bands += Band(mark=level, level=best), Band(mark=above, above=best)
    return arena.OpenTournament(
        terms=arena.Terms(
            name=required(fields, "name", "the tournament a name"),
            game=game.name,
            players=game.read_players(terms.players),
            options=terms.options,
            entrants=[*entrants.values(), *house],
            field=house_player(best),
            method="alone",
            deals=number(fields, "deals", "the number of deals", int),
            time=terms.time,
        ),
        submitted=list(entrants),
        assignment=terms.name,
        course=terms.course,
        scheme=Scheme(bands=bands),
    )
