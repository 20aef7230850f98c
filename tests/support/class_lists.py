"""Class lists written in a test, and the sample files of learning platforms."""

import pytest

from parlour_course.class_lists.enrolment import enrol
from parlour_course.class_lists.roster import read_roster
from tests.support.data import DATA

CASES = DATA.parent / "cases"
needs_cases = pytest.mark.skipif(not DATA.exists(), reason=f"there is no outside data at {DATA}")

CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section,Bot (502)\n"


def roster_of(folder, content):
    path = folder / "class.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_roster(path)


def accounts_of(roster, known=None, classmates=None):
    """Enrol a list. All the known accounts are classmates, unless the test says which are."""
    known = known or {}
    enrolled = enrol(roster, known, known if classmates is None else classmates)
    return {one.account: one.student for one in enrolled}
