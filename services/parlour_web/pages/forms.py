"""What happens when a form is sent. It is carried out once, and answered on its own page."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from math import isfinite
from secrets import token_hex
from typing import Final, TypeAlias, TypeVar

import msgspec
from aiohttp import web

from parlour import ErrorCode, ParlourError
from parlour._text import printable
from parlour.messages import Reply, Request
from parlour_web.gateway.account_connection import AccountConnection
from parlour_web.gateway.auth import cookie_name
from parlour_web.gateway.form_faults import request_fault
from parlour_web.gateway.once import Once
from parlour_web.gateway.viewers import Viewers
from parlour_web.pages.form_pages import Answer, form_page, own_address, status_of, wants_page

PAGE_SECONDS: Final = 8
"""An answer waits this long for the rest of its page, and is then shown without it."""
_PASSWORDS: Final = "old_password", "new_password"
"""These fields are never sent back."""

Fields: TypeAlias = dict[str, str]
Show: TypeAlias = Callable[[web.Request, Answer | None], Awaitable[web.Response]]
Act: TypeAlias = Callable[[web.Request, Fields], Awaitable[Answer]]
NumberT = TypeVar("NumberT", int, float)
ReplyT = TypeVar("ReplyT", bound=Reply)


class Forms:
    """A form goes to its page's own address, with its name in `form` and a token in `once`.

    If it works, the browser is redirected, so that a reload only shows the answer again.
    """

    def __init__(self, viewers: Viewers) -> None:
        self._viewers = viewers
        self._answers: Once[Answer] = Once()

    def routes(self, path: str, show: Show, **forms: Act) -> list[web.RouteDef]:
        """A request that names no form means the first."""

        async def get(request: web.Request) -> web.Response:
            answer = self._answers.result((_browser_of(request), request.query.get("answer")))
            return await (
                self._show_answer(request, show, answer) if answer else show(request, None)
            )

        async def post(request: web.Request) -> web.Response:
            return await self._take(request, show, forms)

        return [web.get(path, get), web.post(path, post)]

    async def _take(
        self, request: web.Request, show: Show, forms: Mapping[str, Act]
    ) -> web.Response:
        if (name := request.query.get("form", next(iter(forms)))) not in forms:
            raise web.HTTPNotFound
        fields = await _fields_of(request)
        key = _fingerprint(request, fields)

        async def act() -> Answer:
            return replace(await forms[name](request, fields), form=name)

        try:
            await self._answers.run((_browser_of(request), key), act)
        except ParlourError as error:
            if not wants_page(request):
                raise
            typed = {field: text for field, text in fields.items() if field not in _PASSWORDS}
            refusal = Answer(error.message, form=name, status=status_of(error), typed=typed)
            return await self._show_answer(request, show, refusal)
        raise web.HTTPSeeOther(own_address(request).update_query(answer=key))

    async def _show_answer(self, request: web.Request, show: Show, answer: Answer) -> web.Response:
        """The page's own error must not hide the answer: it would look like a lost hand-in."""
        with suppress(ParlourError, TimeoutError):
            async with asyncio.timeout(PAGE_SECONDS):
                return await show(request, answer)
        title = "That was not done" if answer.is_refusal else "Done"
        masthead = await self._viewers.masthead(request)
        return form_page(request, masthead, "answer.html", title, answer)


def _browser_of(request: web.Request) -> str | None:
    return request.cookies.get(cookie_name(request))


def _is_upload(request: web.Request) -> bool:
    return request.content_type == "multipart/form-data"


async def _fields_of(request: web.Request) -> Fields:
    posted = {} if _is_upload(request) else await request.post()
    return {key: value.strip() for key, value in posted.items() if isinstance(value, str)}


def _fingerprint(request: web.Request, fields: Fields) -> str:
    """Return a key that only a repeat shares. `Uploads` finds an upload's repeats by its files."""
    if _is_upload(request) or "once" not in request.query:
        return token_hex(8)
    return sha256(msgspec.json.encode([request.path_qs, fields])).hexdigest()[:16]


async def send_form(
    viewer: AccountConnection, request: Request, reply: type[ReplyT], to: str
) -> ReplyT:
    """Send a request that was made from a form, unless one of its fields is past a limit."""
    if fault := request_fault(request):
        raise ParlourError(ErrorCode.MALFORMED, fault)
    return await viewer.request(request, reply, to)


def required(fields: Fields, key: str, label: str) -> str:
    if not fields.get(key):
        raise ParlourError(ErrorCode.MALFORMED, f"give {label}")
    return fields[key]


def number(fields: Fields, key: str, label: str, kind: type[NumberT]) -> NumberT:
    typed = required(fields, key, label)
    with suppress(ValueError):
        if isfinite(value := float(typed)) and kind(value) == value:
            return kind(value)
    wanted = "a whole number" if kind is int else "a number"
    raise ParlourError(
        ErrorCode.MALFORMED, f"{label} must be {wanted}, and '{printable(typed, 20)}' is not"
    )
