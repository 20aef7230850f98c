"""The forms with which staff change one student's deadline, hand-in or mark."""

from datetime import datetime

from aiohttp import web

from parlour import ErrorCode, ParlourError
from parlour._parsing.moments import moment_text, parse_moment
from parlour.messages import submissions
from parlour.messages.submissions import RUNNER, Assignment
from parlour_web.gateway.account_connection import AccountConnection
from parlour_web.gateway.viewers import Viewers
from parlour_web.pages.addresses import which_of
from parlour_web.pages.form_pages import Answer
from parlour_web.pages.forms import Fields, number, required, send_form


class StudentChanges:
    """Taking something back has a button of its own, so an empty field never does that."""

    def __init__(self, viewers: Viewers) -> None:
        self._viewers = viewers

    async def extend(self, request: web.Request, fields: Fields) -> Answer:
        viewer, deadline, text = await self._viewers.signed_in(request), None, "is taken back"
        if "undo" not in fields:
            terms = await terms_of(viewer, request)
            deadline = _later_deadline(terms, required(fields, "deadline", "the new deadline"))
            text = f"runs until {moment_text(deadline, terms.timezone)}"
        owner = request.query.get("student")
        await _send(
            viewer, submissions.ExtendDeadline(owner=owner, deadline=deadline, **which_of(request))
        )
        return Answer(f"The extension {text}.")

    async def set_time(self, request: web.Request, fields: Fields) -> Answer:
        viewer, time, text = await self._viewers.signed_in(request), None, "on time"
        version, owner = number(fields, "version", "the version", int), request.query.get("student")
        if "on_time" not in fields:
            zone = (await terms_of(viewer, request)).timezone
            time = parse_moment(required(fields, "time", "the time"), zone=zone)
            text = f"at {moment_text(time, zone)}"
        order = submissions.SetHandInTime(
            owner=owner, version=version, time=time, **which_of(request)
        )
        await _send(viewer, order)
        return Answer(f"Version {version} counts as handed in {text}.")

    async def override(self, request: web.Request, fields: Fields) -> Answer:
        viewer, override = await self._viewers.signed_in(request), None
        if "undo" not in fields:
            mark = None if "excuse" in fields else number(fields, "mark", "the mark", float)
            override = submissions.Override(
                mark=mark, reason=required(fields, "reason", "a reason")
            )
        owner = request.query.get("student")
        await _send(
            viewer, submissions.OverrideMark(owner=owner, override=override, **which_of(request))
        )
        return Answer("Saved. The student sees it once the marks are published again.")


async def terms_of(viewer: AccountConnection, request: web.Request) -> Assignment:
    asked = submissions.GetAssignment(**which_of(request))
    return (await viewer.request(asked, submissions.AssignmentFound, RUNNER)).assignment


async def _send(viewer: AccountConnection, order: submissions.StudentRequest) -> None:
    await send_form(viewer, order, submissions.HandInsFound, RUNNER)


def _later_deadline(terms: Assignment, typed: str) -> datetime:
    """The hall would keep an earlier one, but it would change nothing."""
    deadline = parse_moment(typed, zone=terms.timezone)
    if terms.deadline is None:
        raise ParlourError(ErrorCode.MALFORMED, "the class has no deadline to extend")
    if deadline <= terms.deadline:
        due = moment_text(terms.deadline, terms.timezone)
        raise ParlourError(ErrorCode.MALFORMED, f"give a time after the class's deadline, {due}")
    return deadline
