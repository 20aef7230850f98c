"""Which version counts, and with what penalty."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from parlour.messages.submissions import Assignment, LatePolicy, Submission
from parlour_course.assignments.stored import StoredAssignment
from parlour_course.assignments.teams import Team
from parlour_course.hand_ins.counting import Choice, Deadline, counted_version, timed_by_staff
from parlour_course.hand_ins.stored import StoredHandIns
from parlour_course.hand_ins.work import Work

DUE = datetime(2027, 3, 19, 17, tzinfo=UTC)
LONG_AFTER = DUE + timedelta(days=365)
STRICT = Assignment(game="dominoes", deadline=DUE)


def at(hours):
    return DUE + timedelta(hours=hours)


def lenient(**policy):
    return replace(STRICT, late=LatePolicy(**{"penalty": 10} | policy))


def version(number, hours, **fields):
    fields = {"state": "accepted", "digest": f"files {number}"} | fields
    return Submission(version=number, submitted=at(hours), size=1, **fields)


def count(terms, *versions, extension=None, choices=(), now=LONG_AFTER):
    return counted_version(Deadline(terms, extension), versions, choices, now)


@pytest.mark.parametrize(
    ("hours", "policy", "penalty"),
    [
        (0, {}, 0),
        (0.001, {}, 10),
        (24, {}, 10),
        (24.001, {}, 20),
        (2.5, {"per": "hour"}, 30),
        (500, {"most": 35}, 35),
        (500, {"is_percent": True}, 100),
    ],
)
def test_each_day_or_hour_that_has_begun_costs(hours, policy, penalty):
    assert count(lenient(**policy), version(1, hours))[:2] == (1, penalty)


def test_a_version_after_the_last_moment_gives_way_to_the_one_before():
    versions = version(1, -1), version(2, 5), version(3, 50)
    assert count(STRICT, *versions)[:2] == (1, 0)
    assert count(lenient(until=at(48)), *versions)[:2] == (2, 10)
    assert count(STRICT, *versions, extension=at(60))[:2] == (3, 0)


def test_an_extension_never_shortens():
    assert Deadline(replace(STRICT, deadline=at(48)), at(24)).time == at(48)
    assert Deadline(replace(STRICT, deadline=None), at(24)).takes(LONG_AFTER)


def test_what_staff_hand_in_is_on_time_unless_they_say_otherwise():
    sent = version(2, 100)
    for time, expected in ((None, (2, 0)), (at(30), (2, 20)), (at(-5), (1, 0))):
        assert (
            count(lenient(), version(1, -1), timed_by_staff(sent, time, is_late=False))[:2]
            == expected
        )


def test_an_import_with_no_time_does_not_replace_what_the_student_handed_in():
    imported = timed_by_staff(version(2, 100, is_imported=True), None, is_late=False)
    assert count(STRICT, version(1, -1), imported).version == 1
    assert count(STRICT, version(1, -1, state="failed"), imported).version == 2
    assert count(STRICT, version(1, -1), imported, choices=[Choice(at(101), 2, True)]).version == 2


def test_a_version_that_is_flagged_late_lacks_a_time_only_where_there_is_a_penalty():
    flagged = timed_by_staff(version(1, 100, is_imported=True), None, is_late=True)
    assert count(lenient(), flagged).lacks_time
    assert not count(lenient(), flagged, extension=at(101)).lacks_time
    assert count(STRICT, flagged)[:4] == (1, 0, True, False)


def test_a_student_may_go_back_to_an_earlier_version_until_the_last_moment():
    versions, terms = (version(1, -1), version(2, 5)), lenient(until=at(48))
    assert count(terms, *versions, choices=[Choice(at(6), 1)])[:2] == (1, 0)
    assert count(terms, *versions, choices=[Choice(at(49), 1)])[:2] == (2, 10)


def test_not_yet_is_told_from_nothing_and_from_failed():
    assert count(STRICT, now=at(-1)).has_time
    assert count(STRICT, extension=at(9), now=at(1)).has_time
    assert count(lenient(until=at(48)), now=at(1)).has_time
    assert not count(lenient(), now=at(1)).has_time
    assert count(STRICT, version(1, -1, state="failed")).has_failed
    assert not count(STRICT, version(1, 1, state="failed")).has_failed


@pytest.mark.parametrize(
    "fields", [{"state": "waiting"}, {"state": "failed", "is_halls_fault": True}]
)
def test_a_version_with_no_trial_is_awaited_only_if_it_would_count(fields):
    assert count(STRICT, version(1, -2), version(2, -1, **fields)).untried == 2
    assert count(STRICT, version(1, -2, **fields), version(2, -1)).untried is None


hours = st.integers(-100, 200)
terms = st.one_of(
    st.just(STRICT),
    st.builds(
        lenient,
        penalty=st.integers(0, 40),
        per=st.sampled_from(["day", "hour"]),
        most=st.none() | st.integers(0, 100),
        until=st.none() | hours.map(at),
    ),
)


@st.composite
def histories(draw):
    """Versions of every kind, and choices among them."""
    kinds = st.fixed_dictionaries(
        {
            "state": st.sampled_from(["accepted", "accepted", "failed", "waiting"]),
            "timing": st.sampled_from(["timed", "timed", "on-time", "late"]),
            "is_imported": st.booleans(),
        }
    )
    drawn = draw(st.lists(st.tuples(hours, kinds), min_size=1, max_size=6))
    versions = [version(number, time, **kind) for number, (time, kind) in enumerate(drawn, 1)]
    choices = st.builds(Choice, hours.map(at), st.integers(1, len(versions)), st.booleans())
    return versions, draw(st.lists(choices, max_size=3))


@given(terms, histories(), hours, st.integers(0, 200), st.booleans())
def test_more_time_never_raises_a_penalty_nor_leaves_a_student_with_nothing(
    terms, history, extension, more, is_for_the_class
):
    versions, choices = history
    before, after = Deadline(terms, at(extension)), Deadline(terms, at(extension + more))
    if is_for_the_class:
        after = Deadline(replace(terms, deadline=at(more)), at(extension))
    for each in versions:
        assert after.penalty(each.submitted) <= before.penalty(each.submitted)
    old, new = (counted_version(due, versions, choices, LONG_AFTER) for due in (before, after))
    assert new.version or not old.version
    if new.version == old.version and not old.lacks_time:
        assert (new.penalty <= old.penalty, new.lacks_time) == (True, False)


@given(terms, histories(), st.randoms())
def test_the_order_in_which_things_were_entered_does_not_matter(terms, history, rng):
    """Nor does it matter which member of a team holds a version."""
    versions, choices = history

    def counted_files():
        members = [StoredHandIns("dominoes", name) for name in ("ann", "bob")]
        for each in rng.sample(versions, len(versions)):
            holder = rng.choice(members)
            holder.versions.append(replace(each, version=len(holder.versions) + 1))
            for choice in rng.sample(choices, len(choices)):
                if choice.version == each.version:
                    made = holder.staff_choices if choice.is_by_staff else holder.choices
                    made.append((choice.time, len(holder.versions)))
        work = Work(StoredAssignment(terms=terms), Team("owls", ["ann", "bob"]), members)
        found = work.counted()
        numbers = found.version, found.untried
        return [number and work.place(number).submission.digest for number in numbers], found[1:4]

    assert counted_files() == counted_files()
