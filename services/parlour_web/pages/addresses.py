"""The addresses of an assignment's pages."""

from urllib.parse import quote

from aiohttp import web
from yarl import URL

from parlour._remote.submitting import Which
from parlour.messages.submissions import Assignment


def which_of(request: web.Request) -> Which:
    """An address names an assignment, or the game of one."""
    return Which(assignment=request.match_info["name"], course=request.query.get("course", ""))


def page_address(root: str, terms: Assignment, ending: str = "", **query: str | None) -> str:
    """Return an address such as `/submissions/final/2.zip?course=main&student=Ann`."""
    given = {key: value for key, value in {"course": terms.course, **query}.items() if value}
    return f"/{root}/{quote(terms.title, safe='')}{ending}{URL().with_query(given)}"
