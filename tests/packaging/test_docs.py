import doctest
import re

import pytest

from docs.generate.pages import generated_files
from tests.support.shell import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_sessions_run_and_its_links_lead_somewhere(page):
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


def test_the_generated_pages_and_schemas_are_those_of_the_source():
    generated = generated_files()
    on_disk = [
        *(ROOT / "docs/schema").iterdir(),
        *(ROOT / "docs/reference/api").iterdir(),
        ROOT / "docs/reference/errors.md",
    ]
    found = {str(it.relative_to(ROOT / "docs")): it.read_text("utf-8") for it in on_disk}
    assert found == generated, "run `make docs`"
