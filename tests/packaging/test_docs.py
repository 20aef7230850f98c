import doctest
import re
from typing import get_args

import pytest

from docs.generate.pages import generated_files
from docs.generate.requests import BY_KEY, reply_to
from parlour.messages import Request
from parlour.messages.catalogue import Command, Notice
from tests.support.shell import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_sessions_run_and_its_links_lead_somewhere(page):
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
        assert not anchor or anchor in anchors_of(page.parent / target if target else page), anchor


def test_the_generated_pages_and_schemas_are_those_of_the_source():
    generated = generated_files()
    on_disk = [
        *(ROOT / "docs/schema").iterdir(),
        *(ROOT / "docs/reference/api").iterdir(),
        *(ROOT / f"docs/reference/{name}.md" for name in ("commands", "errors", "requests")),
    ]
    found = {str(it.relative_to(ROOT / "docs")): it.read_text("utf-8") for it in on_disk}
    assert found == generated, "run `make docs`"


def test_the_reference_has_every_request_with_a_reply_that_exists():
    listed = {request for union in BY_KEY.values() for request in get_args(union)}
    assert listed == {each for each in get_args(Command) if issubclass(each, Request)}
    replies = {reply_to(request.__struct_config__.tag) for request in listed}
    assert replies <= {notice.__struct_config__.tag for notice in get_args(Notice)}


def test_the_manual_s_index_lists_every_page():
    index = ROOT / "docs/README.md"
    listed = {
        index.parent / link for link in re.findall(r"\]\(([^)]*)\)", index.read_text("utf-8"))
    }
    pages = {page for page in PAGES if page.name != "README.md" and page.parent.name != "api"}
    assert pages - listed == set()
