"""The operator's page, for the weekly work of running a course."""

from datetime import datetime
from typing import Final, TypeVar

import msgspec
from aiohttp import web
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError, find_game, game_names
from parlour._house.bots import default_bot
from parlour._parsing.moments import parse_moment
from parlour._protocol.credentials import new_password
from parlour._protocol.names import house_player
from parlour._remote.accounts import is_in_section, students_of
from parlour._text import printable
from parlour.messages import Done, accounts, arena, submissions
from parlour.messages.arena import ARENA
from parlour.messages.marks import Band, GetMarks, MarksFound, Scheme, SetScheme
from parlour.messages.submissions import RUNNER
from parlour_course.marks.text import marks_csv
from parlour_web.gateway.account_connection import AccountConnection
from parlour_web.gateway.viewers import Viewers
from parlour_web.pages.form_pages import form_fields, form_page

T = TypeVar("T")

_MARK_FIELDS: Final = ("played", "above_random", "level", "above")


class OperatorPage:
    def __init__(self, viewers: Viewers) -> None:
        self._viewers = viewers

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/operator", self._enter),
            web.post("/operator", self._sign_in),
            web.post("/operator/tickets", self._viewers.issue_ticket),
            web.post("/operator/sign-out", self._viewers.sign_out),
            web.get(r"/operator/marks/{id:\w{1,64}}{csv:(\.csv)?}", self._marks),
            web.post(r"/operator/marks/{id:\w{1,64}}", self._publish),
            web.get("/operator/{game}", self._course),
            web.post("/operator/{game}/{action}", self._act),
        ]

    async def _enter(self, request: web.Request) -> web.Response:
        """A sign-in link only shows a button, so that a preview of the link does not use it up."""
        if ticket := request.query.get("ticket"):
            return form_page("enter.html", "Operator", "", ticket=ticket)
        operator = await self._viewers.operator(request)
        terms = [await _assignment(operator, game) for game in game_names()]
        # Open on a game whose assignment has been set, if there is one.
        first = max(terms, key=lambda found: found != submissions.Assignment(game=found.game))
        raise web.HTTPSeeOther(f"/operator/{first.game}")

    async def _sign_in(self, request: web.Request) -> web.Response:
        return self._viewers.redeem(request, (await form_fields(request)).get("ticket", ""))

    async def _course(self, request: web.Request, notice: str = "") -> web.Response:
        operator = await self._viewers.operator(request)
        game = find_game(request.match_info["game"])
        students = await _students(operator)
        asked = submissions.ListHandIns(game=game.name)
        listed = await operator.request(asked, submissions.HandInsListed, RUNNER)
        held = await operator.request(arena.ListTournaments(), arena.TournamentsListed, ARENA)
        return form_page(
            "operator.html",
            "Operator",
            operator.name,
            notice=notice,
            games=game_names(),
            terms=await _assignment(operator, game.name),
            house_bot=default_bot(game),
            students=students,
            hand_ins=[entry for entry in listed.hand_ins if entry.owner in students],
            tournaments=[entry for entry in held.tournaments if entry.terms.game == game.name],
            privacy=(await operator.request(accounts.GetPrivacy(), accounts.PrivacyFound)).privacy,
            zone=datetime.now().astimezone().tzname(),
        )

    async def _act(self, request: web.Request) -> web.Response:
        operator, fields = await self._viewers.operator(request), await form_fields(request)
        terms = await _assignment(operator, find_game(request.match_info["game"]).name)
        deadline = parse_moment(fields["deadline"]) if fields.get("deadline") else None
        student = fields.get("student", "")
        match request.match_info["action"]:
            case "terms":
                terms = replace(terms, deadline=deadline, ladder="ladder" in fields)
                setting = submissions.SetAssignment(assignment=terms)
                await operator.request(setting, submissions.AssignmentFound, RUNNER)
            case "extension":
                order = submissions.ExtendDeadline(
                    game=terms.game, owner=student, deadline=deadline
                )
                await operator.request(order, submissions.HandInsFound, RUNNER)
            case "privacy":
                privacy = accounts.Privacy(
                    visitors="visitors" in fields, results="results" in fields
                )
                await operator.request(accounts.SetPrivacy(privacy=privacy), Done)
            case "tournament":
                opening = _tournament(terms, await _students(operator), fields)
                await operator.request(opening, arena.TournamentFound, ARENA)
            case "password":
                new = new_password()
                await operator.request(accounts.SetPassword(name=student, password=new), Done)
                return await self._course(request, f"The new password of {student} is {new}")
            case _:
                raise web.HTTPNotFound
        raise web.HTTPSeeOther(f"/operator/{terms.game}")

    async def _marks(self, request: web.Request) -> web.Response:
        operator, tournament = await self._viewers.operator(request), request.match_info["id"]
        found = await operator.request(GetMarks(tournament=tournament), MarksFound, ARENA)
        students = await _students(operator)
        if request.match_info["csv"]:
            data = marks_csv(found.marks, students).encode("utf-8-sig")
            return web.Response(body=data, content_type="text/csv")
        values = {"found": found, "students": students, "tournament": tournament}
        return form_page("marks.html", "Marks", operator.name, **values)

    async def _publish(self, request: web.Request) -> web.Response:
        operator, fields = await self._viewers.operator(request), await form_fields(request)
        order = SetScheme(tournament=request.match_info["id"], is_published="publish" in fields)
        await operator.request(order, arena.TournamentFound, ARENA)
        raise web.HTTPSeeOther(request.path)


async def _assignment(operator: AccountConnection, game: str) -> submissions.Assignment:
    asked = submissions.GetAssignment(game=game)
    return (await operator.request(asked, submissions.AssignmentFound, RUNNER)).assignment


async def _students(operator: AccountConnection) -> dict[str, accounts.Student]:
    return students_of(await operator.request(accounts.ListAccounts(), accounts.AccountsListed))


def _tournament(
    terms: submissions.Assignment, students: dict[str, accounts.Student], fields: dict[str, str]
) -> arena.OpenTournament:
    game, section = find_game(terms.game), fields.get("section")
    names = [name for name, who in students.items() if not section or is_in_section(who, section)]
    if not names:
        raise ParlourError(ErrorCode.BAD_TOURNAMENT, "no student is in that section")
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
            entrants=[*(arena.Entrant(name, name) for name in names), *house],
            field=house_player(best),
            method="rotation" if fields.get("method") == "rotation" else "duplicate",
            deals=_number(fields, "deals", int),
            time=terms.time,
        ),
        submitted=names,
        as_of="deadline" if fields.get("as_of") == "deadline" else "start",
        scheme=Scheme(bands=bands),
    )


def _number(fields: dict[str, str], key: str, kind: type[T]) -> T:
    try:
        return msgspec.convert(fields.get(key, ""), kind, strict=False)
    except msgspec.ValidationError:
        typed = printable(fields.get(key, ""), 20)
        raise ParlourError(ErrorCode.MALFORMED, f"{key}: '{typed}' is not a number") from None
