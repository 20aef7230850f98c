"""Rendering and reading the pages that are plain HTML forms, and run no script."""

from typing import Final

from aiohttp import web

from parlour._parsing.moments import moment_text
from parlour._protocol.names import OPERATOR
from parlour._text.templates import render_template
from parlour_course.assignments.text import cost_now_text, late_policy_text
from parlour_web.pages.addresses import page_address

_POLICY: Final = (
    "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)


def form_page(template: str, title: str, viewer: str, **values: object) -> web.Response:
    text = render_template(
        "parlour_web",
        template,
        title=title,
        viewer=viewer,
        is_operator=viewer == OPERATOR,
        when=moment_text,
        address_of=page_address,
        cost_now_text=cost_now_text,
        late_policy_text=late_policy_text,
        **values,
    )
    headers = {"Content-Security-Policy": _POLICY, "Cache-Control": "no-store"}
    return web.Response(text=text, content_type="text/html", headers=headers)


async def form_fields(request: web.Request) -> dict[str, str]:
    posted = await request.post()
    return {key: value.strip() for key, value in posted.items() if isinstance(value, str)}
