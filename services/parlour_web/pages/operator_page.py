"""The pages of a course's staff and of the operator, for the weekly work of running a course."""

from datetime import datetime
from typing import Final, TypeVar

import msgspec
from aiohttp import web
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError, find_game, game_names
from parlour._house.bots import default_bot
from parlour._parsing.moments import parse_moment, time_zone
from parlour._protocol.credentials import new_password
from parlour._protocol.names import OPERATOR, house_player
from parlour._remote.submitting import Which
from parlour._text import printable
from parlour.messages import Done, accounts, arena, submissions
from parlour.messages.arena import ARENA
from parlour.messages.courses import ClassFound, CoursesListed, GetClass, ListCourses
from parlour.messages.marks import Band, GetMarks, MarksFound, Scheme, SetScheme
from parlour.messages.submissions import RUNNER
from parlour_course.courses.students import in_section, sections_of
from parlour_course.marks.text import change_text, changed_marks, marks_csv
from parlour_web.gateway.account_connection import AccountConnection
from parlour_web.gateway.viewers import Viewers
from parlour_web.pages.addresses import page_address, which_of
from parlour_web.pages.form_pages import form_fields, form_page

T = TypeVar("T")

_MARK_FIELDS: Final = ("played", "above_random", "level", "above")


class OperatorPage:
    """The hall decides what each of them may do, so these pages only leave out what would fail."""

    def __init__(self, viewers: Viewers) -> None:
        self._viewers = viewers

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/operator", self._enter),
            web.post("/operator", self._sign_in),
            web.post("/operator/tickets", self._viewers.issue_ticket),
            web.post("/operator/sign-out", self._viewers.sign_out),
            web.get(r"/operator/marks/{id:[0-9a-f]{8}}{csv:(\.csv)?}", self._marks),
            web.post(r"/operator/marks/{id:[0-9a-f]{8}}", self._publish),
            web.get("/operator/{name}", self._class),
            web.post("/operator/{name}/{action}", self._act),
        ]

    async def _enter(self, request: web.Request) -> web.Response:
        """A sign-in link only shows a button, so that a preview of the link does not use it up."""
        if ticket := request.query.get("ticket"):
            return form_page("enter.html", "Operator", "", ticket=ticket)
        viewer = await self._viewers.staff(request)
        if not (courses := await staffed_courses(viewer)):
            raise ParlourError(ErrorCode.FORBIDDEN, "this page is for a course's staff")
        asked = submissions.ListAssignments()
        listed = await viewer.request(asked, submissions.AssignmentsListed, RUNNER)
        own = [terms for terms, _ in listed.assignments if terms.course in courses]
        if len(own) == 1:
            raise web.HTTPSeeOther(page_address("operator", own[0]))
        games = [] if own else game_names()
        return form_page(
            "assignments.html", "Assignments", viewer.name, own=None, staffed=own, games=games
        )

    async def _sign_in(self, request: web.Request) -> web.Response:
        return self._viewers.redeem(request, (await form_fields(request)).get("ticket", ""))

    async def _class(self, request: web.Request, notice: str = "") -> web.Response:
        viewer = await self._viewers.staff(request)
        listed = await _hand_ins(viewer, which_of(request))
        terms = listed.assignment
        asked = arena.ListTournaments(course=terms.course)
        held = (await viewer.request(asked, arena.TournamentsListed, ARENA)).tournaments
        return form_page(
            "operator.html",
            terms.title,
            viewer.name,
            notice=notice,
            terms=terms,
            is_teacher=(await staffed_courses(viewer))[terms.course] != "assistant",
            house_bot=default_bot(find_game(terms.game)),
            students=listed.students,
            sections=sorted(
                {name for who in listed.students.values() for name in sections_of(who)}
            ),
            hand_ins=listed.hand_ins,
            tournaments=[each for each in held if each.assignment in ("", terms.title)],
            privacy=(await viewer.request(accounts.GetPrivacy(), accounts.PrivacyFound)).privacy,
            zone=time_zone(terms.timezone),
        )

    async def _act(self, request: web.Request) -> web.Response:
        viewer, fields = await self._viewers.staff(request), await form_fields(request)
        which, action = which_of(request), request.match_info["action"]
        asked = submissions.GetAssignment(**which)
        terms = (await viewer.request(asked, submissions.AssignmentFound, RUNNER)).assignment
        time = parse_moment(fields["time"], zone=terms.timezone) if fields.get("time") else None
        student = fields.get("student", "")
        match action:
            case "terms":
                wanted = replace(terms, deadline=time, ladder="ladder" in fields)
                setting = submissions.SetAssignment(assignment=wanted)
                await viewer.request(setting, submissions.AssignmentFound, RUNNER)
            case "extension" | "time" | "override":
                order = _change_for_student(action, which, fields, time)
                await viewer.request(order, submissions.HandInsFound, RUNNER)
                raise web.HTTPSeeOther(page_address("submissions", terms, student=student))
            case "privacy":
                wanted_privacy = accounts.Privacy(
                    visitors="visitors" in fields, results="results" in fields
                )
                await viewer.request(accounts.SetPrivacy(privacy=wanted_privacy), Done)
            case "tournament":
                opening = _tournament(await _hand_ins(viewer, which), fields)
                await viewer.request(opening, arena.TournamentFound, ARENA)
            case "password":
                new = new_password()
                await viewer.request(accounts.SetPassword(name=student, password=new), Done)
                return await self._class(request, f"The new password of {student} is {new}")
            case _:
                raise web.HTTPNotFound
        raise web.HTTPSeeOther(page_address("operator", terms))

    async def _marks(self, request: web.Request) -> web.Response:
        viewer, asked = await self._viewers.staff(request), request.match_info["id"]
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
            "marks.html",
            f"Marks for {held.tournament.terms.name}",
            viewer.name,
            found=found,
            students=students,
            tournament=asked,
            changes={account: change_text(*marks) for account, marks in changes.items()},
        )

    async def _publish(self, request: web.Request) -> web.Response:
        viewer, fields = await self._viewers.staff(request), await form_fields(request)
        order = SetScheme(tournament=request.match_info["id"], is_published="publish" in fields)
        await viewer.request(order, arena.TournamentFound, ARENA)
        raise web.HTTPSeeOther(request.path)


async def staffed_courses(viewer: AccountConnection) -> dict[str, str]:
    """Return the viewer's role in each course whose staff they are among, by the course's name."""
    courses = (await viewer.request(ListCourses(), CoursesListed, RUNNER)).courses
    if viewer.name == OPERATOR:
        return {course.name: "operator" for course in courses}
    return {each.name: each.staff[viewer.name] for each in courses if viewer.name in each.staff}


async def _hand_ins(viewer: AccountConnection, which: Which) -> submissions.HandInsListed:
    return await viewer.request(submissions.ListHandIns(**which), submissions.HandInsListed, RUNNER)


def _change_for_student(
    action: str, which: Which, fields: dict[str, str], time: datetime | None
) -> submissions.StudentRequest:
    student = fields.get("student", "")
    if action == "extension":
        return submissions.ExtendDeadline(owner=student, deadline=time, **which)
    if action == "time":
        version = _number(fields, "version", int)
        return submissions.SetHandInTime(owner=student, version=version, time=time, **which)
    override = None
    if "undo" not in fields:
        if not fields.get("reason"):
            raise ParlourError(ErrorCode.MALFORMED, "an override needs a reason")
        mark = None if "excuse" in fields else _number(fields, "mark", float)
        override = submissions.Override(mark=mark, reason=fields["reason"])
    return submissions.OverrideMark(owner=student, override=override, **which)


def _tournament(listed: submissions.HandInsListed, fields: dict[str, str]) -> arena.OpenTournament:
    terms, section = listed.assignment, fields.get("section")
    game, entrants = find_game(terms.game), dict[str, arena.Entrant]()
    names = set(in_section(listed.students, section) if section else listed.students)
    for own in (each for each in listed.hand_ins if each.owner in names):
        entrants.setdefault(own.team or own.owner, arena.Entrant(own.team or own.owner, own.owner))
    best = default_bot(game)
    house = [arena.Entrant(bot, house_player(bot)) for bot in dict.fromkeys((best, "random"))]
    played, above_random, level, above = (_number(fields, key, float) for key in _MARK_FIELDS)
    bands = [Band(mark=played), Band(mark=above_random, above="random")]
    bands += Band(mark=level, level=best), Band(mark=above, above=best)
    return arena.OpenTournament(
        terms=arena.Terms(
            name=fields.get("name", ""),
            game=game.name,
            players=game.read_players(terms.players),
            options=terms.options,
            entrants=[*entrants.values(), *house],
            field=house_player(best),
            method="alone",
            deals=_number(fields, "deals", int),
            time=terms.time,
        ),
        submitted=list(entrants),
        assignment=terms.name,
        course=terms.course,
        scheme=Scheme(bands=bands),
    )


def _number(fields: dict[str, str], key: str, kind: type[T]) -> T:
    try:
        return msgspec.convert(fields.get(key, ""), kind, strict=False)
    except msgspec.ValidationError:
        typed = printable(fields.get(key, ""), 20)
        raise ParlourError(ErrorCode.MALFORMED, f"{key}: '{typed}' is not a number") from None
