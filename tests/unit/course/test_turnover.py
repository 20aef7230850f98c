"""Who joins and who leaves when a course gets another class list."""

import pytest

from parlour import ParlourError
from parlour.messages.accounts import Student
from parlour.messages.courses import ClassFound, Course
from parlour_course.courses.turnover import turnover

CLASS = "a1 a2 a3 a4 b1 b2"


def students(names, *, has_sections=True):
    return {name: Student(section=name[0] if has_sections else "") for name in names.split()}


def change(names, is_whole=None, *, has_sections=True, is_past_a_deadline=False):
    before = ClassFound(
        course=Course(id="1", name="main"),
        students=students(CLASS),
        is_past_a_deadline=is_past_a_deadline,
    )
    found = turnover(before, students(names, has_sections=has_sections), is_whole)
    return " ".join(found.joined), " ".join(found.left)


def test_whoever_a_whole_list_lacks_has_left():
    assert change("a1 a2 a3 a5 b1 b2") == ("a5", "a4")


def test_one_sections_list_says_nothing_of_another_section():
    assert change("a1 a2 a3") == ("", "a4")


def test_a_few_late_students_take_nobody_out():
    assert change("a5") == change("a5", has_sections=False) == ("a5", "")
    assert change("a1 a5", is_past_a_deadline=True) == ("a5", "")


def test_the_teacher_may_say_outright_what_a_list_is():
    assert change("a1", is_whole=True) == ("", "a2 a3 a4 b1 b2")
    assert change("a1 a2 a3 b1 b2", is_whole=False) == ("", "")


def test_another_terms_class_is_not_mixed_into_this_one():
    with pytest.raises(ParlourError, match="looks like another class"):
        change("a1 a5 a6 a7 b3 b4", is_past_a_deadline=True)
