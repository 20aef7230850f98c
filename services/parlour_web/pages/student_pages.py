"""A student's own pages: hand-ins, logs, marks and the password. The operator may see anybody's."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from aiohttp import web
from yarl import URL

from parlour import ErrorCode, ParlourError, find_game, game_names
from parlour._protocol.names import OPERATOR
from parlour._remote.marked_games import marked_games
from parlour._remote.submitting import await_trial, download_zip, hand_ins_of
from parlour.messages import Done, arena, submissions
from parlour.messages.accounts import SetPassword
from parlour.messages.arena import ARENA
from parlour.messages.marks import GetMarks, MarksFound
from parlour.messages.submissions import HAND_INS, RUNNER
from parlour_web.gateway.connections import Credentials
from parlour_web.gateway.uploads import Arrival, Uploads
from parlour_web.gateway.viewers import Viewers
from parlour_web.pages.form_pages import form_fields, form_page

TRIAL_SECONDS: Final = 20
"""How long an upload waits for its verdict, before the page shows it as waiting."""
RUNNER_SECONDS: Final = 5
"""A runner that takes longer than this to answer is taken to be away."""
CHART_SIZE: Final = 600, 120


class StudentPages:
    def __init__(self, viewers: Viewers) -> None:
        self._viewers = viewers
        self._uploads = Uploads()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/submissions", self._first_game),
            web.get("/submissions/{game}", self._hand_ins),
            web.post("/submissions/{game}", self._upload),
            web.post(r"/submissions/{game}/{version:\d{1,6}}", self._activate),
            web.get(r"/submissions/{game}/{version:\d{1,6}}.zip", self._download),
            web.get(r"/logs/{id:[\w-]{1,64}}", self._log),
            web.get(r"/marks/{id:\w{1,64}}", self._mark),
            web.get("/password", self._password_form),
            web.post("/password", self._change_password),
        ]

    async def _first_game(self, request: web.Request) -> web.Response:
        viewer = await self._viewers.signed_in(request)
        if viewer.name == OPERATOR:
            raise web.HTTPSeeOther("/operator")
        found = await asyncio.gather(*(hand_ins_of(viewer, game) for game in game_names()))
        first = max(found, key=lambda own: (own.deadline is not None, len(own.versions)))
        raise web.HTTPSeeOther(f"/submissions/{first.game}")

    async def _hand_ins(self, request: web.Request) -> web.Response:
        viewer, owner = await self._viewers.signed_in(request), request.query.get("student")
        own = await hand_ins_of(viewer, find_game(request.match_info["game"]).name, owner)
        asked = submissions.ListLogs(owner=owner)
        logged = await viewer.request(asked, submissions.LogsListed, RUNNER)
        listed = await viewer.request(arena.ListTournaments(), arena.TournamentsListed, ARENA)
        marked = [
            tournament
            for tournament in listed.tournaments
            if tournament.has_marks
            and any(entrant.player == own.owner for entrant in tournament.terms.entrants)
        ]
        return form_page(
            "hand_ins.html",
            f"Hand-ins of {own.owner}",
            viewer.name,
            own=own,
            games=game_names(),
            played=[entry for entry in logged.games if entry.game == own.game],
            marked=marked,
            chart=_chart(own.ratings),
            query=_query(request),
        )

    async def _upload(self, request: web.Request) -> web.Response:
        arrival, owner = Arrival(request), request.query.get("student")
        viewer = await self._viewers.signed_in(request)
        game = find_game(request.match_info["game"]).name
        address = f"/submissions/{game}{_query(request)}"
        async with viewer.held():
            version = await self._uploads.hand_in(request, arrival, viewer, game)
            with suppress(TimeoutError):
                await asyncio.wait_for(await_trial(viewer, game, version, owner), TRIAL_SECONDS)
            with suppress(TimeoutError):
                await asyncio.wait_for(hand_ins_of(viewer, game, owner), RUNNER_SECONDS)
                raise web.HTTPSeeOther(address)
        # The list of versions needs the runner, and its error would look like a lost hand-in.
        return form_page(
            "handed_in.html", "Handed in", viewer.name, version=version, address=address
        )

    async def _activate(self, request: web.Request) -> web.Response:
        viewer, game = await self._viewers.signed_in(request), find_game(request.match_info["game"])
        version, owner = int(request.match_info["version"]), request.query.get("student")
        order = submissions.ActivateSubmission(game=game.name, version=version, owner=owner)
        await viewer.request(order, submissions.HandInsFound, HAND_INS)
        raise web.HTTPSeeOther(f"/submissions/{game.name}{_query(request)}")

    async def _download(self, request: web.Request) -> web.Response:
        viewer, game = await self._viewers.signed_in(request), find_game(request.match_info["game"])
        version = int(request.match_info["version"])
        data = await download_zip(viewer, game.name, version, request.query.get("student"))
        name = {"Content-Disposition": f'attachment; filename="{game.name}-{version}.zip"'}
        return web.Response(body=data, content_type="application/zip", headers=name)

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


def _query(request: web.Request) -> str:
    student = request.query.get("student")
    return "" if student is None else str(URL().with_query(student=student))


def _chart(points: Sequence[submissions.RatingPoint]) -> dict[int, str]:
    """Return the points of an SVG line for each version's ratings."""
    (width, height), lines = CHART_SIZE, dict[int, str]()
    ratings = [point.rating for point in points]
    low, high = min(ratings, default=0), max(ratings, default=0)
    for number, point in enumerate(points):
        x, y = number / max(1, len(points) - 1), (high - point.rating) / (high - low or 1)
        lines[point.version] = f"{lines.get(point.version, '')} {x * width:.1f},{y * height:.1f}"
    return lines
