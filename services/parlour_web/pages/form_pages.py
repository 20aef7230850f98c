"""Rendering the pages that are plain HTML, and the page for a refusal."""

from dataclasses import dataclass, field
from functools import partial
from secrets import token_urlsafe
from typing import Final

from aiohttp import web
from yarl import URL

from parlour import ErrorCode, ParlourError
from parlour._parsing.moments import moment_text
from parlour._text.templates import render_template
from parlour_course.assignments.text import cost_now_text, late_policy_text
from parlour_web.gateway.masthead import Masthead
from parlour_web.gateway.viewers import sign_in_address
from parlour_web.pages.addresses import page_address

_POLICY: Final = (
    "default-src 'none'; style-src 'self'; img-src 'self'; script-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_STATUSES: Final[dict[str, int]] = {
    ErrorCode.REFUSED: 401,
    ErrorCode.FORBIDDEN: 403,
    ErrorCode.UNKNOWN_RECORD: 404,
    ErrorCode.UNKNOWN_TABLE: 404,
    ErrorCode.UNKNOWN_COURSE: 404,
    ErrorCode.UNKNOWN_ASSIGNMENT: 404,
    ErrorCode.TOO_FAST: 429,
    ErrorCode.BUSY: 429,
    ErrorCode.NO_ANSWER: 503,
    ErrorCode.NO_STORE: 503,
    ErrorCode.UNREACHABLE: 503,
}
_TITLES: Final = {
    403: "This page is closed to you",
    404: "Not found",
    429: "Too many requests",
    503: "The hall is not answering",
}
_SECTIONS: Final = {"operator": "submissions", "marks": "submissions"}
"""By the start of its address, the entry of the menu that a page is under."""


@dataclass(frozen=True)
class Answer:
    """What a form is told. The page shows it beside that form."""

    text: str
    secret: str = field(default="", repr=False)
    """A password or a link, to be copied."""
    form: str = ""
    status: int = 200
    typed: dict[str, str] = field(default_factory=dict)
    """The fields of a form that was refused, with which it is filled in again."""

    @property
    def is_refusal(self) -> bool:
        return self.status != 200


def status_of(error: ParlourError) -> int:
    return _STATUSES.get(error.code, 400)


def wants_page(request: web.Request) -> bool:
    return "text/html" in request.headers.get("Accept", "")


def own_address(request: web.Request) -> URL:
    """Return the address of the page, without what its forms add to that."""
    return request.rel_url.without_query_params("form", "once", "late", "answer")


def form_page(
    request: web.Request,
    masthead: Masthead,
    template: str,
    title: str,
    answer: Answer | None = None,
    **values: object,
) -> web.Response:
    section = request.path.split("/")[1]
    text = render_template(
        "parlour_web",
        template,
        title=title,
        masthead=masthead,
        section=f"/{_SECTIONS.get(section, section)}",
        here=own_address(request),
        sign_in=sign_in_address(request),
        action=partial(own_address(request).update_query, once=token_urlsafe(12)),
        answer=answer,
        typed=answer.typed if answer else {},
        sentence=_sentence,
        when=moment_text,
        address_of=page_address,
        cost_now_text=cost_now_text,
        late_policy_text=late_policy_text,
        **values,
    )
    headers = {"Content-Security-Policy": _POLICY, "Cache-Control": "no-store"}
    status = answer.status if answer else 200
    return web.Response(text=text, status=status, content_type="text/html", headers=headers)


def refusal_page(
    request: web.Request, masthead: Masthead, status: int, message: str
) -> web.Response:
    title = _TITLES.get(status, "This page cannot be shown")
    return form_page(request, masthead, "refusal.html", title, Answer(message, status=status))


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!", ":")) else ".")
