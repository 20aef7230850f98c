"""Answers the requests about courses, their students and their staff."""

from datetime import UTC, datetime
from typing import Final

from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._store.privacy import close_unless_decided
from parlour._store.stored_accounts import account_field, find_account, require_operator
from parlour._store.transaction import Transaction
from parlour.messages import courses
from parlour.messages.courses import MAX_STUDENTS, ClassFound, Course
from parlour_course.assignments.stored import assignments_of
from parlour_course.courses.access import (
    Access,
    Rank,
    checked_name,
    find_course,
    is_same_name,
    own_courses,
)
from parlour_course.courses.stored import (
    Member,
    load_class,
    members_key,
    new_course,
    new_nickname,
    save_course,
    stored_courses,
)
from parlour_course.erasing import erase_course, in_no_other_course

MAX_COURSES: Final = 100
MAX_STAFF: Final = 200


async def answer(
    transaction: Transaction, sender: str, request: courses.CourseCommand
) -> courses.CourseNotice:
    if isinstance(request, courses.ListCourses):
        own = await own_courses(transaction, sender)
        return courses.CoursesListed(courses=[access.course for access in own])
    if isinstance(request, courses.AddCourse):
        require_operator(sender)
        return ClassFound(course=await _add(transaction, request.name))
    access = await find_course(transaction, sender, request.course)
    match request:
        case courses.GetClass():
            access.require(Rank.ASSISTANT)
            return await _class_of(transaction, access.course)
        case courses.ChangeCourse():
            return ClassFound(course=await _change(transaction, access, request))
        case courses.SetStaff():
            return ClassFound(course=await _set_staff(transaction, access, request))
        case courses.ChangeClass():
            return await _change_class(transaction, access, request)
        case courses.EraseCourse():
            access.require(Rank.OPERATOR)
            alone = await in_no_other_course(transaction, access.course)
            if not request.is_dry_run:
                await erase_course(transaction, access.course)
            return ClassFound(course=access.course, students=alone)


async def _class_of(transaction: Transaction, course: Course) -> ClassFound:
    found, now = await load_class(transaction, course), datetime.now(UTC)
    assignments = await assignments_of(transaction, [course.id])
    members = await transaction.store.fields(members_key(course.id))
    return ClassFound(
        course=course,
        students=found.students,
        left=found.left,
        removed=[name for name in members if name not in found.nicknames],
        nicknames=found.nicknames,
        is_past_a_deadline=any((each.terms.deadline or now) < now for each in assignments),
    )


async def _add(transaction: Transaction, typed: str) -> Course:
    if len(await stored_courses(transaction)) >= MAX_COURSES:
        raise ParlourError(ErrorCode.TOO_MANY, f"a hall has at most {MAX_COURSES} courses")
    course = await new_course(transaction, await _free_name(transaction, typed))
    await save_course(transaction, course)
    return course


async def _free_name(transaction: Transaction, typed: str, own_id: str = "") -> str:
    name = checked_name(typed)
    for course in await stored_courses(transaction):
        if course.id != own_id and is_same_name(course.name, name):
            raise ParlourError(ErrorCode.NAME_TAKEN, f"there is already a course '{course.name}'")
    return name


async def _change(transaction: Transaction, access: Access, order: courses.ChangeCourse) -> Course:
    course = access.course
    access.require(Rank.TEACHER)
    if order.name is not None or order.shows_names is not None:
        access.require_to_change(Rank.TEACHER)
    if order.name is not None:
        course = replace(course, name=await _free_name(transaction, order.name, course.id))
    if order.shows_names is not None:
        course = replace(course, shows_names=order.shows_names)
    if order.is_archived is not None:
        course = replace(course, is_archived=order.is_archived)
    await save_course(transaction, course)
    return course


async def _set_staff(transaction: Transaction, access: Access, order: courses.SetStaff) -> Course:
    access.require_to_change(Rank.TEACHER)
    account = await find_account(transaction, order.account)
    member = await transaction.get(members_key(access.course.id), account, Member)
    if order.role and member and not member.has_left:
        raise ParlourError(
            ErrorCode.FORBIDDEN,
            f"{account} is a student of {access.course.name}; `parlour course leave` ends that",
        )
    staff = {name: role for name, role in access.course.staff.items() if name != account}
    if order.role:
        staff[account] = order.role
    if len(staff) > MAX_STAFF:
        raise ParlourError(ErrorCode.TOO_MANY, f"a course has at most {MAX_STAFF} staff")
    await save_course(transaction, course := replace(access.course, staff=staff))
    return course


async def _change_class(
    transaction: Transaction, access: Access, order: courses.ChangeClass
) -> ClassFound:
    access.require_to_change(Rank.TEACHER)
    course, key = replace(access.course, is_for_everyone=False), members_key(access.course.id)
    members = await transaction.store.decoded(key, Member)
    nicknames = {member.nickname for member in members.values()}
    await transaction.prefetch(map(account_field, [*order.sections, *order.left]))
    changed: dict[str, Member] = {}
    for typed, section in order.sections.items():
        account = await find_account(transaction, typed)
        if account in course.staff:
            message = f"{account} is among the staff of {course.name}, and so cannot be a student"
            raise ParlourError(ErrorCode.FORBIDDEN, message)
        if account not in members:
            access.require(Rank.OPERATOR)
        old = members.get(account) or Member(new_nickname(nicknames))
        changed[account] = Member(old.nickname, section or old.section)
    for typed in order.left:
        if (account := await find_account(transaction, typed)) not in members:
            message = f"{account} is on no class list of {course.name}"
            raise ParlourError(ErrorCode.UNKNOWN_ACCOUNT, message)
        changed[account] = replace(members[account], has_left=True)
    if sum(not member.has_left for member in (members | changed).values()) > MAX_STUDENTS:
        raise ParlourError(ErrorCode.TOO_MANY, f"a course has at most {MAX_STUDENTS:,} students")
    for account, member in changed.items():
        transaction.put(key, account, member)
    await save_course(transaction, course)
    return ClassFound(course=course, has_closed_hall=await close_unless_decided(transaction))
